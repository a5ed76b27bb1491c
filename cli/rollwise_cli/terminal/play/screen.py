"""Drawing the cards and the dice."""

from __future__ import annotations

from collections.abc import Sequence

from rollwise import Card, Match, Score
from rollwise.base.sentences import say
from rollwise.cards.card import upper_bonus
from rollwise.cards.columns import ColumnSums, column_sums
from rollwise.rules.dice import show_dice
from rollwise.rules.lattice import Dice
from rollwise.rules.rules import Rules, one_column, upper_count
from rollwise_cli.terminal.output import symbol, table, tell, width, write
from rollwise_cli.wording.words import box_name

_PIPS = ("   | o |   ", "o  |   |  o", "o  | o |  o", "o o|   |o o", "o o| o |o o", "o o|o o|o o")


def draw_table(match: Match) -> None:
    """The cards with what the roll would score, or the hands that stand."""
    if match.cards and match.cards[0].game.columns:
        _draw_in_columns(match)
    elif match.cards:
        _draw_cards(match, match.cards[0].game)
    rows = [
        [
            match.players[hand.seat],
            show_dice(sorted(hand.dice), match.poker),
            hand.name if hand.stands else say("first roll"),
        ]
        for hand in match.variant.hands_on_show(match.situation, match.poker)
    ]
    if rows:
        table([say("Player"), say("Dice"), say("Hand")], rows, left=3)


def _draw_cards(match: Match, game: Rules) -> None:
    step = match.pending
    offers = {offer.box: offer for offer in match.variant.offers(step)} if step else {}
    # Where all the cards do not fit, the mover's matters most.
    names = max(len("Upper bonus"), *(len(box.name) for box in game.boxes))
    fits = names + sum(max(len(name), 5) + 1 for name in (*match.players, "This roll")) <= width()
    seats = range(len(match.players)) if fits or match.is_over else [match.seat]
    cards = [match.cards[seat] for seat in seats]

    def row(name: object, cells: Sequence[object], this_roll: object = "") -> list[object]:
        return [name, *cells, *([this_roll] if step else [])]

    rows = []
    for number, box in enumerate(game.boxes):
        # A card that was joined in short form has filled boxes whose points nobody gave.
        blanks = ["." if box.id in card.open else "?" for card in cards]
        held = [card.points[number] for card in cards]
        cells = [
            blank if points is None else points for points, blank in zip(held, blanks, strict=True)
        ]
        rows.append(row(box_name(game, box.id, match.poker), cells, _offer(offers.get(box.id))))
    if game.bonus.tiers:
        rows.insert(upper_count(game), row(say("Upper bonus"), list(map(_bonus_cell, cards))))
    if game.difference:
        rows.append(row(say("Difference"), [_difference(column_sums(card)[0]) for card in cards]))
    if game.save_rerolls:
        rows.append(
            row(say("Saved rolls"), [card.saved for card in cards], step and step.rolls_left)
        )
    if game.bonus_rolls:
        in_hand = [card.bonus_rolls for card in cards]
        rows.append(row(say("Bonus rolls"), in_hand, step and step.moment.bonus))
    if game.extra_bonus:
        rows.append(row(say("Extra bonus"), [card.extra_bonus for card in cards]))
    rows.append(row(say("Total"), [card.total for card in cards]))
    table(row(say("Box"), [match.players[seat] for seat in seats], say("This roll")), rows)


def _draw_in_columns(match: Match) -> None:
    """The mover's card with the offers in brackets, or at the end everyone's. Then the totals."""
    offers = match.variant.offers(match.pending) if match.pending else ()
    for seat in range(len(match.players)) if match.is_over else [match.seat]:
        card = match.cards[seat]
        header = [match.players[seat], *(column.name for column in card.game.columns)]
        table(header, _rows_in_columns(card, offers, match.poker))
    totals = zip(match.players, match.cards, strict=True)
    tell("  " + ", ".join(f"{player} {card.total}" for player, card in totals))


def _rows_in_columns(card: Card, offers: Sequence[Score], poker: bool) -> list[list[object]]:
    game, sums = card.game, column_sums(card)
    cells = {
        box.id: "?" if held is None else held
        for box, held in zip(game.boxes, card.points, strict=True)
    }
    cells |= dict.fromkeys(card.open, ".")
    cells |= {offer.box: f"({_offer(offer)})" for offer in offers}
    in_order, boxes = list(cells.values()), game.column_boxes
    rows: list[list[object]] = [
        [box_name(one_column(game), box.id, poker), *in_order[number :: len(boxes)]]
        for number, box in enumerate(boxes)
    ]
    if game.bonus.tiers:
        upper: list[list[object]] = [
            [say("Sum"), *(each.upper for each in sums)],
            [say("Upper bonus"), *(each.upper_bonus for each in sums)],
        ]
        rows[upper_count(game) : upper_count(game)] = upper
    if game.difference:
        rows.append([say("Difference"), *map(_difference, sums)])
    rows.append([say("Total"), *(each.total for each in sums)])
    if card.extra_bonus:
        rows.append([say("Extra bonus"), card.extra_bonus, *[""] * (len(sums) - 1)])
    return rows


def _difference(sums: ColumnSums) -> object:
    return "." if sums.difference is None else sums.difference


def _offer(score: Score | None) -> str:
    if score is None:
        return ""
    bonus = score.upper_bonus + score.extra_bonus
    return f"{score.points}{bonus:+}" if bonus else str(score.points)


def _bonus_cell(card: Card) -> str:
    """The bonus so far, and the way to the next one."""
    bonus = upper_bonus(card)
    if not bonus and card.upper is not None and card.game.bonus.tiers[0].threshold <= 0:
        return f"sum {card.upper}"  # "-1/0" would read as a division.
    higher = [tier for tier in card.game.bonus.tiers if tier.threshold > (card.upper or 0)]
    if card.upper is None or not higher or bonus < 0:
        return str(bonus)
    progress = f"{card.upper}/{higher[0].threshold}"
    return f"{bonus} ({progress})" if bonus else progress


def draw_dice(dice: Dice, poker: bool) -> None:
    write()
    if width() < 10 * len(dice) + 2:
        write("  " + " ".join(f"[{show_dice([die], poker)}]" for die in dice))
        return
    frame, pip = symbol("┌┐└┘─│", "++++-|"), symbol("●", "o")
    faces = [
        ["", show_dice([die], True), ""]
        if poker
        else [" ".join(r) for r in _PIPS[die - 1].split("|")]
        for die in dice
    ]
    lines = [
        [f"{frame[5]}{face[n].replace('o', pip):^7}{frame[5]}" for face in faces] for n in range(3)
    ]
    top, bottom = ([f"{frame[n]}{frame[4] * 7}{frame[n + 1]}"] * len(dice) for n in (0, 2))
    for line in [top, *lines, bottom]:
        write("  " + " ".join(line))
