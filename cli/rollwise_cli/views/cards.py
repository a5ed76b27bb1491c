"""Games and cards as the page draws them."""

from __future__ import annotations

from rollwise import Card, Game, HouseRules
from rollwise.cards.card import box_points, upper_bonus
from rollwise.cards.corrections import EXTRA_BONUS, SAVED, rows
from rollwise.match.variants import variant
from rollwise.rules import describe
from rollwise.rules.dice import POKER_FACES
from rollwise.rules.rules import upper_count
from rollwise_cli.views.request import Json, Request


def games(request: Request) -> Json:
    """Every game, with the default first."""
    default = request.catalog.default
    views = [_game_view(HouseRules()), *map(_game_view, request.catalog.games.values())]
    views.sort(key=lambda view: (view["id"] != default, view["name"].casefold()))
    return {"default": default, "games": views}


def _game_view(game: Game | HouseRules) -> Json:
    kind = variant(game)
    view = {key: getattr(kind, key) for key in ("id", "name", "dice", "rolls")}
    sheet = _sheet_view(kind.scorecard) if kind.scorecard else {"faces": POKER_FACES}
    return view | sheet | {"rules": kind.sentences()}


def _sheet_view(game: Game) -> Json:
    boxes = [
        {
            "id": box.id,
            "name": box.name,
            "face": box.needs if box.kind == "face" else None,
            "words": "Needs {}. Scores {}.".format(*describe.box_words(box)),
            "holds": box_points(game, number),
        }
        for number, box in enumerate(game.boxes)
    ]
    extras = [game.extra_bonus * count for count in range(1, len(boxes))]
    other_rows = [{"id": EXTRA_BONUS, "name": "Extra bonus", "holds": extras}] * bool(
        game.extra_bonus
    )
    if game.save_rerolls:
        counts = list(range((game.rolls - 1) * len(boxes)))
        other_rows.append({"id": SAVED, "name": "Rerolls saved", "holds": counts})
    return {
        "boxes": boxes,
        "uppers": upper_count(game),
        "bonus": _bonus_label(game),
        "has_first_roll_scores": any(box.first_roll for box in game.boxes),
        "other_rows": other_rows,
    }


def _bonus_label(game: Game) -> str | None:
    tiers, otherwise = game.bonus
    if otherwise:
        return "Bonus or penalty" if game.bonus_points else f"Penalty below {game.bonus_threshold}"
    if tiers[1:]:
        return f"Bonus from {game.bonus_threshold}"
    return f"Bonus of {game.bonus_points} at {game.bonus_threshold}" if tiers else None


def card_view(card: Card) -> Json:
    return {
        "turn": card.turn,
        "open": card.open,
        "points": {box: points for box, points in rows(card).items() if points is not None},
        "upper": card.upper,
        "bonus": None if card.upper is None else upper_bonus(card),
        "total": card.total,
    }
