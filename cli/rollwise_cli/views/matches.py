"""Matches and reviews as the page draws them. The record is the only state of a game."""

from __future__ import annotations

from dataclasses import replace

import rollwise
from rollwise import HouseRules, Match, Review
from rollwise.coach.match import Step, before, game_name, id_of
from rollwise.coach.review import Decision, PlayerReview, judge
from rollwise.progress import Progress
from rollwise.rules.hands import hand_name
from rollwise.text import counted, listed
from rollwise_cli.figures import figure
from rollwise_cli.views.cards import advice_view, card_view, game_view, score_view
from rollwise_cli.views.request import Json, Request
from rollwise_cli.words import move_name, verdict


def play(match: Match, request: Request, progress: Progress | None) -> Json:
    """Do what the player asks, and go on until a person has to decide again."""
    # The page always throws the dice itself, and shows poker faces only in poker dice.
    match, said = replace(match, own_dice=False, poker=not match.cards), {}
    if request.flag("undo"):
        match = match.undo()
    elif (move := request.get("move", str, list)) is not None:
        position, match = match, match.play(move)
        if request.flag("coach"):
            decision = judge(position, match.steps[-1], 0, progress)
            said["coach"] = {"words": verdict(decision, match.poker), "good": not decision.kind}
    match = advanced(match, progress)
    if request.flag("hint"):
        said["hint"] = advice_view(match.advice(progress=progress), match.poker)["moves"][0]
    return match_view(match) | said


def advanced(match: Match, progress: Progress | None) -> Match:
    while not match.is_over and not (match.pending and match.bots[match.seat] is None):
        match = match.play(rollwise.bot_move(match, progress)) if match.pending else match.roll()
    return match


def match_view(match: Match) -> Json:
    view = {
        "record": rollwise.write_record(match),
        "game": game_view(_game(match)),
        "players": [_seat_view(match, seat) for seat in range(len(match.players))],
        "can_undo": _can_undo(match),
    }
    step = match.pending
    if step is None:
        return view | {"result": _result(match)}
    scores = rollwise.score(step.dice, card=step.card) if step.card else ()
    return view | {
        "seat": step.seat,
        "dice": sorted(step.dice),
        "kept": before(match, len(match.steps) - 1).kept,
        "rolls_left": step.rolls_left,
        "scores": {score.box: score_view(score) for score in scores},
        "position": _position(match, step),
    }


def _game(match: Match) -> rollwise.Game | HouseRules:
    return match.game if isinstance(match.game, HouseRules) else rollwise.game(match.game)


def _can_undo(match: Match) -> bool:
    try:
        match.undo()
    except rollwise.InputError:
        return False
    return True


def _seat_view(match: Match, seat: int) -> Json:
    steps = [step for step in match.steps if step.seat == seat and step.move]
    last_turn = [
        {
            "dice": sorted(step.dice),
            "move": step.move.to_json(),
            "words": _move_words(step, step.move),
        }
        for step in steps
        if step.turn == steps[-1].turn and step.move
    ]
    view: Json = {"name": match.players[seat], "bot": match.bots[seat], "last_turn": last_turn}
    if not isinstance(match.game, HouseRules):
        return view | {"card": card_view(match.cards[seat])}
    has_stood = seat < len(match.hands)
    return view | {"hand": hand_name(match.game, match.hands[seat]) if has_stood else None}


def _move_words(step: Step, move: rollwise.Move) -> str:
    return move_name(move, step.card.game if step.card else None, step.card is None)


def _result(match: Match) -> str:
    points = f" with {match.cards[match.leaders[0]].total} points" if match.cards else ""
    winners = [match.players[seat] for seat in match.leaders]
    if winners[1:]:
        return f"A tie between {listed(winners)}{points}."
    return f"Winner: {winners[0]}{points}." if match.players[1:] else f"Game over{points}."


def _position(match: Match, step: Step) -> Json:
    """The keys of a link to the advice for this step."""
    dice = "".join(map(str, sorted(step.dice)))
    link: Json = {"game": id_of(match.game), "dice": dice, "left": step.rolls_left}
    house = match.game
    if not isinstance(house, HouseRules):
        return link | {"card": str(step.card)}
    link |= {
        "after": len(match.players) - 1 - step.seat,
        "straights": house.straights,
        "no_kickers": not house.kickers,
        "leader_sets_rolls": house.leader_sets_rolls,
        "wild": house.wild,
    }
    if step.seat:
        then = before(match, [other.seat for other in match.steps].index(step.seat))
        link |= {
            "beat": "".join(map(str, sorted(then.hands[then.leaders[0]]))),
            "tied": len(then.leaders),
            "took": sum(other.seat == 0 for other in then.steps),
        }
    return link


def review_view(review: Review) -> Json:
    match = review.match
    unfinished = "" if match.is_over else ", unfinished"
    return {
        "title": game_name(match.game) + unfinished,
        "finished": match.is_over,
        "game": game_view(_game(match)),
        "players": [_player_view(match, *pair) for pair in enumerate(review.players)],
    }


def _player_view(match: Match, seat: int, player: PlayerReview) -> Json:
    show, mistakes = figure(bool(match.cards)), player.mistakes
    unforced = sum(not decision.forced for decision in player.decisions)
    return player.to_json() | {
        "bot": match.bots[seat],
        "figures": {
            "start": show(player.start, digits=1),
            "luck": show(player.luck, digits=1, sign="+"),
            "errors": show(-player.errors, digits=1),
            "score": show(player.score, digits=1),
        },
        "summary": f"{counted(len(mistakes), 'mistake')} in "
        f"{counted(unforced, 'unforced decision')}.",
        "decisions": [_decision_view(match, decision) for decision in player.decisions],
    }


def _decision_view(match: Match, decision: Decision) -> Json:
    step = decision.step
    if not decision.loss:
        return decision.to_json()
    return decision.to_json() | {
        "played_words": _move_words(step, decision.played.move),
        "best_words": _move_words(step, decision.best.move),
        "cost": figure(bool(match.cards))(decision.loss),
        "verdict": verdict(decision, step.card is None),
        "sheet": card_view(step.card) if step.card else None,
        "position": _position(match, step),
    }
