"""Moves and advice in words, the same in every front end."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from rollwise.base.text import counted, listed
from rollwise.cards.card import scorings
from rollwise.cards.moves import Keep, Move, Score, show_move
from rollwise.rules.describe import ORDER_WORDS
from rollwise.rules.dice import show_dice
from rollwise.rules.rules import boxes_before
from rollwise_cli.wording.figures import figure, percent, points

if TYPE_CHECKING:
    from rollwise import Advice, HandAdvice, Odds, Ranked
    from rollwise.coach.review import Decision
    from rollwise.rules.boxes import Box
    from rollwise.rules.lattice import Dice
    from rollwise.rules.rules import Rules

POKER_READING = "Poker faces are read as pips: 9 is 1, 10 is 2, J is 3, Q is 4, K is 5 and A is 6."
BOX_ALONE = "This plays for nothing else, and jokers don't count."
TO_COME = "Without total=N (or --total N), these are the points still to come."


def box_name(game: Rules, id: str, poker: bool = False) -> str:
    name = box_of(game, id).name
    return id.capitalize() if poker and name.lower() == "aces" else name


def move_name(move: Move, game: Rules | None, poker: bool = False) -> str:
    if isinstance(move, Score) and game:
        bonus = move.upper_bonus + move.extra_bonus
        added = f"+{bonus}" if bonus > 0 else f" and {bonus}" if bonus else ""
        return f"{box_name(game, move.box, poker)} for {move.points}{added}"
    return show_move(move, poker)


def move_sentence(move: Move, roll: Dice, game: Rules | None, poker: bool = False) -> str:
    if isinstance(move, Keep):
        if not move.dice:
            return "reroll all the dice" if roll[1:] else "reroll the die"
        thrown = list((Counter(roll) - Counter(move.dice)).elements())
        other = "the other " if len(thrown) == 1 and thrown[0] in move.dice else "the "
        return f"keep {show_dice(move.dice, poker)} and reroll {other}{show_dice(thrown, poker)}"
    if not isinstance(move, Score) or game is None:
        return "stand"
    text = f"score {move.points} in {box_name(game, move.box, poker)}"
    text += " as a joker" if move.joker else ""
    bonuses = {"upper": move.upper_bonus, "extra": move.extra_bonus}
    earned = [f"the {name} bonus of {amount}" for name, amount in bonuses.items() if amount > 0]
    if move.upper_bonus > 0 and game.bonus.tiers[1:]:
        # A higher tier pays only what it adds to the one before.
        earned[0] = f"{move.upper_bonus} of upper bonus"
    text += f", which earns {listed(earned)}" if earned else ""
    return text + (
        f", with the upper penalty of {-move.upper_bonus}" if move.upper_bonus < 0 else ""
    )


def box_of(game: Rules, id: str | None) -> Box:
    return next(box for box in game.boxes if box.id == id)


def is_scratch(score: Score, game: Rules) -> bool:
    """Whether the box holds 0 for a miss. Three of a face may score 0 too, where fewer cost."""
    return score.points == 0 == box_of(game, score.box).miss


def first_roll_gain(advice: Advice, score: Score) -> int:
    """What the score owes to being made with the turn's first roll."""
    card = advice.card
    if not (box_of(card.game, score.box).first_roll and advice.rolls_left):
        return 0
    later = {other.box: other.points for other in scorings(card, advice.dice, 0).values()}
    return score.points - later[score.box]


def rerolls_in_hand(rolls_left: int) -> str:
    return f"{counted(rolls_left, 'reroll') if rolls_left else 'no rerolls'} left"


def heading(answer: Advice | Odds) -> str:
    """The game and the turn. What one turn can make does not depend on which turn it is."""
    card = answer.card
    return card.game.name + ("" if answer.goal == "box" else f", turn {card.turn}")


def remarks(advice: Advice, poker: bool = False) -> list[str]:
    """What a player should know beside the best move."""
    found = [POKER_READING] if poker else []
    if not advice.played_for.needs_card:
        return [*found, f"You have {rerolls_in_hand(advice.rolls_left)}. {BOX_ALONE}"]
    found += _on_the_rules(advice, poker)
    if advice.goal == "points":
        return found + ([TO_COME] if advice.card.total is None else [])
    return found + _on_playing_for_points(advice, poker) + estimate_remarks(advice)


def _on_the_rules(advice: Advice, poker: bool) -> list[str]:
    card, game, found = advice.card, advice.card.game, []
    scores = list(scorings(card, advice.dice, advice.rolls_left).values())
    is_open = [box.id in card.open for box in game.boxes]
    in_order = [
        n
        for n, free in enumerate(is_open)
        if free and not any(is_open[: len(boxes_before(game, n))])
    ]
    if len(scores) < len(in_order):
        boxes = listed((box_name(game, score.box, poker) for score in scores), "or")
        found.append(f"By the joker rule, this roll can only go in {boxes}.")
    elif len(in_order) < len(card.open):
        found.append(f"In {game.name}, {ORDER_WORDS[game.order]}.")
    for score in scores:
        if score == advice.best and (gain := first_roll_gain(advice, score)) > 0:
            found.append(f"As the turn's first roll, that is {gain} more than after a reroll.")
    if game.save_rerolls and card.open[1:]:
        saved = counted(advice.rolls_left, "reroll") if advice.rolls_left else "no rerolls"
        use = ", and those that you don't use are saved" if advice.rolls_left else ""
        found.append(f"You have {saved} in hand{use}.")
    return found


def _on_playing_for_points(advice: Advice, poker: bool) -> list[str]:
    best = advice.moves[0]
    usual = max(advice.moves, key=lambda move: round(move.expected or 0, 9))
    if not advice.moves[-1].loss:
        is_certain = advice.exact and min(best.value, 1 - best.value) < 1e-12
        why = "The result is already certain" if is_certain else "Every move has the same chance"
        return [f"{why}, so this plays for points."]
    if not usual.loss:
        return []
    name = move_name(usual.move, advice.card.game, poker)
    gain = points((usual.expected or 0) - (best.expected or 0))
    return [
        f"The best move for points is another: {name} averages {gain} more, "
        f"but its chance is {percent(usual.value)}, not {percent(best.value)}."
    ]


def estimate_remarks(answer: Advice | Odds) -> list[str]:
    if answer.exact:
        return []
    fix = f" For an exact answer, run: {answer.exact_with}" if answer.exact_with else ""
    return [f"This is an estimate, not an exact answer.{fix}"]


def advice_table(
    advice: Advice, moves: tuple[Ranked, ...], poker: bool = False
) -> tuple[list[str], list[list[str]]]:
    value = "Points to come" if advice.card.total is None else "Expected final"
    columns = {"Move": [move_name(move.move, advice.card.game, poker) for move in moves]}
    show: Callable[[float], str] = points
    if advice.played_for.is_chance:
        columns["Chance" if advice.exact else "Est. chance"] = [percent(m.value) for m in moves]
        show = percent
    else:
        if whys := [move.why for move in moves if move.why]:
            columns["This turn"] = [points(why.now or 0, 1) for why in whys]
            columns["Rest of game"] = [points(why.later or 0, 1) for why in whys]
        columns[value] = [points(move.value) for move in moves]
    columns["Loss"] = [show_loss(m.loss, show) if n else "" for n, m in enumerate(moves)]
    if moves[0].expected is not None:
        columns[value] = [points(move.expected or 0) for move in moves]
    return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]


def show_loss(loss: float, show: Callable[[float], str]) -> str:
    """Never as nothing unless it is so."""
    return f"<{show(0).replace('.00', '.01')}" if loss and show(loss) == show(0) else show(loss)


def hand_situation(advice: HandAdvice) -> list[str]:
    facing = [f"The hand to beat is {advice.beat}."] if advice.beat else []
    after = advice.players_after
    seat = f"{counted(after, 'player')} to roll after you" if after else "you roll last"
    left = counted(advice.rolls_left, "roll") if advice.rolls_left else "no rolls"
    if advice.vs:
        facing.append(f"The other player shows {advice.vs}, and rerolls after you.")
    return [
        f"You have {advice.hand}.",
        *facing,
        f"{left.capitalize()} left, and {seat}.",
        f"Each player has up to {counted(advice.rolls, 'roll')}.",
    ]


def hand_table(moves: tuple[Ranked, ...], poker: bool) -> tuple[list[str], list[list[str]]]:
    return ["Move", "Pot share", "Loss", "Win", "Tie", "Lose"], [
        [
            move_name(move.move, None, poker),
            percent(move.value),
            percent(move.loss) if n else "",
            *(percent(chance or 0, 1) for chance in (move.win, move.tie, move.lose)),
        ]
        for n, move in enumerate(moves)
    ]


def verdict(decision: Decision, poker: bool) -> str:
    """What the coach says at once about a move."""
    card = decision.step.card
    if not decision.loss:
        return "That was the best move."
    show, unit = figure(card is not None), "points" if card else "of the pot"
    loss = f"{show_loss(decision.loss, show)} {unit}"
    if loss.startswith("<"):
        return f"That is as good as the best move, to within {loss[1:]}."
    if decision.to_win:
        return (
            f"That gives up {loss} on average, but it is the best move to win{how_sure(decision)}."
        )
    best = move_name(decision.best.move, card.game if card else None, poker)
    return f"That costs {loss}. Best was {best}."


def how_sure(decision: Decision) -> str:
    return " (estimate)" if decision.to_win == "estimate" else ""
