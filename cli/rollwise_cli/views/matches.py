"""A match at the table. Its record is its only state, and each request may bring one action."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import rollwise
from rollwise import InputError, Keep, Match, Move, RollwiseError, TooLargeError
from rollwise.base.sentences import Sentence, say
from rollwise.coach.review import judge, position_of
from rollwise.match.situation import Step
from rollwise_cli.views.actions import acted
from rollwise_cli.views.cards import card_view
from rollwise_cli.views.positions import ending_of, house_of, position_in, rolls_in_hand
from rollwise_cli.views.refusals import refusal
from rollwise_cli.views.request import Json, Request
from rollwise_cli.wording.reasons import reasons_for
from rollwise_cli.wording.words import move_label, move_name, verdict


def start(request: Request) -> Json:
    game = request.part("house").house() if request.is_poker() else request.game()
    players, bots = request.each("players", str), request.get("bots", list)
    match = Match.start(game, players, bots=bots, own_dice=request.flag("own_dice"))
    return {"record": rollwise.write_record(match)}


def table(request: Request) -> Json:
    """The table after the action, once a person has to act again."""
    match = request.catalog.match(request.need("record", str), request.get("game", str))
    # The page shows poker faces in poker dice, and only there.
    match = replace(match, poker=match.variant.poker)
    known = match.situation.moves_made
    match = acted(match, request)
    said = _coach(match, known, request) if request.has("move") and request.flag("coach") else {}
    try:
        while not _waits_for_a_person(match):
            match = match.play(_bot_move(match, request, said)) if match.pending else match.roll()
    except RollwiseError as error:
        said["setback"] = refusal(error, request)
        said["note"] = say("{player} cannot play yet.", player=match.players[match.seat])
    match, turn = _without_open_turn(match)
    view = _view(match, request, is_stuck="note" in said)
    return view | said | {"game": request.catalog.id_of(match), "turn": turn}


def _bot_move(match: Match, request: Request, said: Json) -> Move:
    try:
        return rollwise.bot_move(match, request.progress)
    except TooLargeError:
        move = match.advice(progress=request.progress).best
        said["remark"] = say(
            "{player} played for points: the odds of winning are too much work here.",
            player=match.players[match.seat],
        )
        return move


def _waits_for_a_person(match: Match) -> bool:
    return match.is_over or match.wants_dice or bool(match.pending and not match.bots[match.seat])


def _without_open_turn(match: Match) -> tuple[Match, Json | None]:
    """A turn with real dice stays with the page until it ends, so hand it one that has begun."""
    steps = match.situation.open_turn
    if not (steps and match.own_dice) or match.bots[match.seat]:
        return match, None
    rolls = [
        {"dice": step.dice, "keep": step.move.dice} for step in steps if isinstance(step.move, Keep)
    ]
    if step := match.pending:
        dice, now = step.dice, step.moment
    else:
        dice, now = match.kept, match.referee.next_moment()
    spent = steps[0].moment.bonus - now.bonus
    turn: Json = {
        "dice": dice,
        "rolls": rolls,
        "left": now.rolls_left,
        "spent": spent,
        "held": None,
    }
    turn["announced"] = steps[-1].card.announced if steps[-1].card else None
    return match.without_steps_from(len(match.steps) - len(steps)), turn


def _coach(match: Match, first: int, request: Request) -> Json:
    """The verdict on the costliest move from this step on."""
    numbers = [n for n in range(first, match.situation.moves_made) if match.steps[n].dice]
    try:
        decisions = [
            judge(position_of(match, n), match.steps[n], 0, request.progress) for n in numbers
        ]
    except RollwiseError as error:
        return {"setback": refusal(error, request, say("Meanwhile, there is no coach."))}
    worst = max(decisions, key=lambda decision: decision.loss)
    words = verdict(worst, match.poker)
    if worst.loss and match.own_dice:
        game = worst.step.card.game if worst.step.card else None
        move = move_label(worst.played.move, game, match.poker)
        words = say("{move}? {verdict}", move=move, verdict=words)
    if match.bots.count(None) > 1:
        words = say("{player}: {verdict}", player=match.players[worst.step.seat], verdict=words)
    why = reasons_for(worst, match) if worst.loss else []
    return {"coach": {"words": words, "good": not worst.kind, "reasons": why}}


def _view(match: Match, request: Request, is_stuck: bool) -> Json:
    kind, now = match.variant, match.situation
    view = {
        "record": rollwise.write_record(match),
        "players": [_seat_view(match, seat) for seat in range(len(match.players))],
        "seat": match.seat,
        "own_dice": match.own_dice,
        "can_undo": _can_undo(match),
        "house": house_of(kind),
        "rules": None if match.cards else kind.sentences(),
    }
    if match.is_over:
        return view | ending_of(match, request)
    if is_stuck:
        return view
    first, step = kind.first_moment(now), match.pending
    view |= rolls_in_hand(first, step.moment if step else first)
    view["position"] = position_in(match)
    view["needs_rolls"] = kind.needs_rolls_left(now)
    view["shows_first"] = kind.must_show(now)
    if step:
        number = len(match.steps) - 1 - now.has_just_announced
        view["thrown"] = {
            "dice": sorted(step.dice),
            "left": step.rolls_left,
            "number": number,
            "kept": match.before_roll(number).kept,
        }
    return view


def _can_undo(match: Match) -> bool:
    with suppress(InputError):
        return bool(match.undo())
    return False


def _seat_view(match: Match, seat: int) -> Json:
    steps = [step for step in match.steps if step.seat == seat]
    last_turn = next((step.turn for step in reversed(steps) if step.ends_turn), None)
    turn = [
        {
            "dice": sorted(step.dice),
            "move": step.move.to_json(),
            "words": step_words(step, step.move),
        }
        for step in steps
        if step.move and step.turn == last_turn
    ]
    view: Json = {"name": match.players[seat], "bot": match.bots[seat], "turn": turn}
    if match.cards:
        view["card"] = card_view(match.cards[seat])
    for hand in match.variant.hands_on_show(match.situation, poker=True):
        if hand.seat == seat:
            view["hand"] = {"dice": sorted(hand.dice), "name": hand.name, "stands": hand.stands}
    return view


def step_words(step: Step, move: Move) -> Sentence:
    return move_name(move, step.card.game if step.card else None, step.card is None)
