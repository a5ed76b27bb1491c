"""Games, cards and advice as the page draws them: worked out and in words."""

from __future__ import annotations

from dataclasses import replace

from rollwise import Advice, Card, Game, HandAdvice, HouseRules, InputError, Ranked, Score
from rollwise.cards.card import upper_bonus
from rollwise.model.options import options
from rollwise.rules import describe, hands
from rollwise.rules.dice import POKER_FACES
from rollwise.rules.files import CLASSIC_POKER
from rollwise.rules.rules import upper_count
from rollwise.text import quoted
from rollwise_cli import words
from rollwise_cli.views.request import Json

_EXTRA = "extra-bonus"


def game_view(game: Game | HouseRules) -> Json:
    if isinstance(game, HouseRules):
        return {
            "id": CLASSIC_POKER,
            "name": hands.NAME,
            "dice": hands.DICE,
            "rolls": hands.ROLLS,
            "rules": hands.sentences(game),
            "faces": POKER_FACES,
            "seats": hands.MAX_PLAYERS,
        }
    boxes = [
        {
            "id": box.id,
            "name": box.name,
            "face": box.needs if box.kind == "face" else None,
            "words": "Needs {}. Scores {}.".format(*describe.box_words(box)),
            "holds": holds,
        }
        for box, holds in zip(game.boxes, options(game).box_points, strict=True)
    ]
    extras = [game.extra_bonus * count for count in range(1, len(boxes))]
    return {
        "id": game.id,
        "name": game.name,
        "dice": game.dice,
        "rolls": game.rolls,
        "rules": describe.sentences(game),
        "boxes": boxes,
        "uppers": upper_count(game),
        "bonus": game.bonus_points and {"at": game.bonus_threshold, "points": game.bonus_points},
        "extra": game.extra_bonus and {"id": _EXTRA, "name": "Extra bonus", "holds": extras},
    }


def card_view(card: Card) -> Json:
    return {
        "text": str(card),
        "turn": card.turn,
        "open": card.open,
        "points": _entries(card),
        "upper": card.upper,
        "bonus": None if card.upper is None else upper_bonus(card),
        "total": card.total,
    }


def _entries(card: Card) -> dict[str, int | None]:
    points = {box.id: held for box, held in zip(card.game.boxes, card.points, strict=True)}
    return points | {_EXTRA: card.extra_bonus or None}


def corrected(game: Game, card: Card, box: str, points: int | None) -> Card:
    """The card with these points in the box, or with the box open."""
    entries = _entries(card)
    if box not in entries:
        raise InputError(f"{game.name} has no box {quoted(box)}: use an id from its card.")
    was, entries[box] = entries[box], points
    if card.points.count(None) == len(card.open):
        return game.card(entries)
    # A card in short form cannot be added up again, so its sums move by the change.
    ids = [box.id for box in game.boxes]
    is_open = [id for id in ids if (points is None if id == box else id in card.open)]
    if was is None and box in ids and box not in card.open:
        return game.card({**entries, "open": is_open})
    gain, upper = (points or 0) - (was or 0), card.upper
    if upper is not None and box in ids[: upper_count(game)]:
        upper += gain
        gain += upper_bonus(replace(card, upper=upper)) - upper_bonus(card)
    total = None if card.total is None else card.total + gain
    return game.card({**entries, "open": is_open, "upper": upper, "total": total})


def score_view(score: Score) -> Json:
    return {"points": score.points, "bonus": score.upper_bonus + score.extra_bonus}


def advice_view(advice: Advice | HandAdvice, poker: bool = False) -> Json:
    game = advice.card.game if isinstance(advice, Advice) else None
    if isinstance(advice, Advice):
        header, rows = words.advice_table(advice, advice.moves)
        remarks = words.remarks(advice)
    else:
        header, rows = words.hand_table(advice.moves, poker)
        remarks = [" ".join(words.hand_situation(advice))]

    def row(ranked: Ranked, cells: list[str]) -> Json:
        sentence = words.move_sentence(ranked.move, advice.dice, game, poker)
        return ranked.to_json() | {"cells": cells, "sentence": sentence}

    moves = [ranked.move for ranked in advice.moves]
    return {
        "header": header,
        "moves": list(map(row, advice.moves, rows)),
        "scores": {move.box: score_view(move) for move in moves if isinstance(move, Score)},
        "remarks": remarks,
    }
