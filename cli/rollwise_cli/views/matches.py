"""A match at the table. Its record is its only state, and each request may bring one action."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import rollwise
from rollwise import HouseRules, InputError, Keep, Match, Move, RollwiseError, Stand, TooLargeError
from rollwise.base.sentences import Sentence, say
from rollwise.coach.review import judge, position_of
from rollwise.match.history import at_time, before, roll_time
from rollwise.match.steps import Step
from rollwise.rules.hands import hand_name
from rollwise_cli.views.actions import acted
from rollwise_cli.views.cards import card_view
from rollwise_cli.views.positions import ending_of, position_in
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
    known, match = len(match.steps) - bool(match.pending), acted(match, request)
    said = _coach(match, known, request) if request.has("move") and request.flag("coach") else {}
    try:
        while not _waits_for_a_person(match):
            match = match.play(_bot_move(match, request, said)) if match.pending else match.roll()
    except RollwiseError as error:
        said["setback"] = refusal(error, request)
        said["note"] = f"{match.players[match.seat]} cannot play yet."
    match, turn = _without_open_turn(match)
    return (
        _view(match, "note" in said) | said | {"game": request.catalog.id_of(match), "turn": turn}
    )


def _bot_move(match: Match, request: Request, said: Json) -> Move:
    try:
        return rollwise.bot_move(match, request.progress)
    except TooLargeError:
        move = match.advice(progress=request.progress).best
        bot = match.players[match.seat]
        said["remark"] = f"{bot} played for points: the odds of winning are too much work here."
        return move


def _waits_for_a_person(match: Match) -> bool:
    return match.is_over or match.wants_dice or bool(match.pending and not match.bots[match.seat])


def _without_open_turn(match: Match) -> tuple[Match, Json | None]:
    """A turn with real dice stays with the page until it ends, so hand it one that has begun."""
    first = len(match.steps)
    while first and not match.steps[first - 1].ends_turn:
        first -= 1
    steps = match.steps[first:]
    if not (steps and match.own_dice) or match.bots[match.seat]:
        return match, None
    rolls = [{"dice": step.dice, "keep": getattr(step.move, "dice", None)} for step in steps[:-1]]
    last = steps[-1]
    turn = {"dice": last.dice, "rolls": rolls, "left": last.rolls_left, "held": None}
    if isinstance(last.move, Keep):
        rolls.append({"dice": last.dice, "keep": last.move.dice})
        turn |= {"dice": last.move.dice, "left": last.rolls_left - 1}
    earlier = at_time(match, roll_time(first))
    # Corrections made during the turn would otherwise be taken back with it.
    for late in match.corrections[len(earlier.corrections) :]:
        earlier = earlier.correct(late.seat, late.box, late.points, instead_of=late.instead_of)
    return earlier, turn


def _coach(match: Match, first: int, request: Request) -> Json:
    """The verdict on the costliest move from this step on."""
    numbers = [n for n in range(first, len(match.steps)) if match.steps[n].dice]
    # A game whose table is not built is played without a coach.
    with suppress(RollwiseError):
        decisions = [
            judge(position_of(match, n), match.steps[n], 0, request.progress) for n in numbers
        ]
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
    return {}


def _view(match: Match, is_stuck: bool) -> Json:
    view = {
        "record": rollwise.write_record(match),
        "players": [_seat_view(match, seat) for seat in range(len(match.players))],
        "seat": match.seat,
        "can_undo": _can_undo(match),
        "rules": None if match.cards else match.variant.sentences(),
    }
    if match.is_over or is_stuck:
        return view | (ending_of(match) if match.is_over else {})
    view |= {
        "position": position_in(match),
        "rerolls": match.variant.rerolls(match),
        "needs_rolls": match.variant.needs_rolls_left(match),
        "shows_first": match.variant.is_open and not match.shown,
    }
    if step := match.pending:
        number = len(match.steps) - 1
        thrown = {"dice": sorted(step.dice), "left": step.rolls_left, "number": number}
        view["thrown"] = thrown | {"kept": before(match, number).kept}
    return view


def _can_undo(match: Match) -> bool:
    with suppress(InputError):
        return bool(match.undo())
    return False


def _seat_view(match: Match, seat: int) -> Json:
    steps = [step for step in match.steps if step.seat == seat]
    ended = [step.turn for step in steps if step.ends_turn]
    turn = [
        {
            "dice": sorted(step.dice),
            "move": step.move.to_json(),
            "words": step_words(step, step.move),
        }
        for step in steps
        if step.move and [step.turn] == ended[-1:]
    ]
    view: Json = {"name": match.players[seat], "bot": match.bots[seat], "turn": turn}
    if not isinstance(match.game, HouseRules):
        return view | {"card": card_view(match.cards[seat])}
    stands = any(isinstance(step.move, Stand) for step in steps)
    dice = match.hands[seat] if stands else match.shown if seat else ()
    if not dice:
        return view
    name = hand_name(match.game, dice, poker=True)
    return view | {"hand": {"dice": sorted(dice), "name": name, "stands": stands}}


def step_words(step: Step, move: Move) -> Sentence:
    return move_name(move, step.card.game if step.card else None, step.card is None)
