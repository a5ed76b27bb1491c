"""Games and cards as the page draws them."""

from __future__ import annotations

from contextlib import suppress

import rollwise
from rollwise import Card, Game, HouseRules, InputError
from rollwise.base.sentences import Sentence, say
from rollwise.cards.card import box_points, upper_bonus
from rollwise.cards.columns import column_sums
from rollwise.cards.corrections import BONUS_ROLLS, EXTRA_BONUS, SAVED, rows
from rollwise.match.variants import variant
from rollwise.model.budget import budget_of
from rollwise.rules import describe
from rollwise.rules.checks import impossible_rules
from rollwise.rules.dice import POKER_FACES
from rollwise.rules.rules import Rules, column_boxes, columns_of, has_columns, upper_count
from rollwise.rules.schema import data_of
from rollwise_cli.views.names import Name, full_name
from rollwise_cli.views.request import Json, Request


def games(request: Request) -> Json:
    """Every game, with the default first."""
    default = request.catalog.default
    views = [_game_view(HouseRules()), *map(_game_view, request.catalog.games.values())]
    views.sort(key=lambda view: (view["id"] != default, view["name"].text.casefold()))
    return {"default": default, "games": views}


def game(request: Request) -> Json:
    """The game that is named, or that of a `record`, which may hold rules that are not offered."""
    catalog, name = request.catalog, request.get("game", str)
    if not request.has("record"):
        return _game_view(catalog.any_game(name))
    named = None
    # The name is only for a record that gives none itself.
    with suppress(InputError):
        named = catalog.any_game(name)
    match = rollwise.read_record(request.need("record", str), named, games=catalog.games.values())
    view = _game_view(match.game)
    with suppress(InputError):
        view["id"] = catalog.id_of(match)
    return view


def rules(request: Request) -> Json:
    """House rules as the page shows them and as a rule file, with what can never happen in them."""
    game = request.game()
    return {
        "game": _game_view(game),
        "file": game.to_toml(),
        "doubts": list(impossible_rules(game)),
    }


def _game_view(game: Rules | HouseRules) -> Json:
    kind = variant(game)
    view = {"id": kind.id, "name": Name("game", kind.name), "dice": kind.dice, "rolls": kind.rolls}
    sheet = _sheet_view(kind.scorecard) if kind.scorecard else {"faces": POKER_FACES}
    data = data_of(kind.scorecard) if kind.scorecard else None
    return view | sheet | {"rules": kind.sentences(), "data": data}


def _sheet_view(game: Game) -> Json:
    boxes = [
        {
            "id": box.id,
            "name": full_name(game, number),
            "face": box.needs if box.kind == "face" else None,
            "words": say(
                "Needs {needs}. Scores {pays}.",
                needs=describe.box_needs(game, box),
                pays=describe.box_pays(box),
            ),
            "holds": box_points(game, number),
        }
        for number, box in enumerate(game.boxes)
    ]
    other_rows = []
    if game.extra_bonus:
        most = len(column_boxes(game)) * sum(column.times for column in columns_of(game))
        extras = [game.extra_bonus * count for count in range(1, most)]
        other_rows.append({"id": EXTRA_BONUS, "name": say("Extra bonus"), "holds": extras})
    if game.save_rerolls:
        counts = list(range(budget_of(game).most_saved(len(boxes), len(boxes) - 1) + 1))
        other_rows.append({"id": SAVED, "name": say("Rerolls saved"), "holds": counts})
    if game.bonus_rolls:
        counts = list(range(game.bonus_rolls + 1))
        other_rows.append({"id": BONUS_ROLLS, "name": say("Bonus rolls left"), "holds": counts})
    return {
        "boxes": boxes,
        "rows": [
            {"id": box.id, "name": describe.box_name(box), "face": shown["face"]}
            for box, shown in zip(column_boxes(game), boxes, strict=False)
        ],
        "columns": [Name("column", column.name) for column in game.columns],
        "has_difference": game.difference is not None,
        "uppers": upper_count(game),
        "bonus": _bonus_label(game),
        "has_first_roll_scores": any(box.first_roll for box in game.boxes),
        "other_rows": other_rows,
    }


def _bonus_label(game: Game) -> Sentence | None:
    (tiers, otherwise), points, threshold = game.bonus, game.bonus_points, game.bonus_threshold
    if not tiers:
        return None
    if otherwise and points:
        return say("Bonus or penalty")
    if otherwise:
        return say("Penalty below {threshold}", threshold=threshold)
    if len(tiers) > 1:
        return say("Bonus from {threshold}", threshold=threshold)
    return say("Bonus of {points} at {threshold}", points=points, threshold=threshold)


def card_view(card: Card) -> Json:
    sums = column_sums(card) if has_columns(card.game) else []
    return {
        "columns": [each._asdict() for each in sums],
        "announced": card.announced,
        "turn": card.turn,
        "open": card.open,
        "points": {box: points for box, points in rows(card).items() if points is not None},
        "upper": card.upper,
        "bonus": None if card.upper is None else upper_bonus(card),
        "total": card.total,
    }
