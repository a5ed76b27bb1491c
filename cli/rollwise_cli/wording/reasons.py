"""Why the best move beats another: a sentence on each of the two, and one that weighs them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rollwise.advice.advise import Advice, outlook_on
from rollwise.advice.why import Ending, Parts, Why, explain
from rollwise.base.text import counted, listed
from rollwise.cards.card import filled
from rollwise.cards.moves import Keep, Move, Score
from rollwise.model.turn import CHANCE_TIE, Moment
from rollwise.rules.dice import show_dice
from rollwise.rules.rules import Rules
from rollwise_cli.wording.figures import percent, points
from rollwise_cli.wording.words import box_name, box_of, first_roll_gain, is_scratch

if TYPE_CHECKING:
    from rollwise import HandAdvice, Match, Ranked
    from rollwise.coach.review import Decision

#: The most boxes that a sentence names, and the least chance that is worth a mention.
_MOST_BOXES = 3
_RARE = 0.02
_RARE_TIE = 0.0005
#: In points: less than the first rounds to nothing, and the second is worth a clause of its own.
_SLIGHT = 0.05
_NOTABLE = 1.0


def reasons(
    advice: Advice | HandAdvice, against: Move | None = None, poker: bool = False
) -> list[str]:
    """The best move against this legal one, or else against the runner-up."""
    best, *others = advice.moves
    pair = [best, *([move for move in others if move.move == against] or others[:1])]
    if not isinstance(advice, Advice):
        found = [_on_hand(advice, move, poker) for move in pair]
        if others and any((move.tie or 0) >= _RARE_TIE for move in pair):
            shares = " against ".join(percent(move.value) for move in pair)
            found.append(f"With splits shared, that is a pot share of {shares}")
    elif advice.played_for.needs_card:
        found = _on_card(advice, pair, poker)
    else:
        found = [_on_making(advice, move, poker) for move in pair]
    found += [] if others else ["There is no other move"]
    return [f"{sentence[0].upper()}{sentence[1:]}." for sentence in found]


def reasons_for(decision: Decision, match: Match) -> list[str]:
    """The reasons behind the verdict on a move of this match."""
    from rollwise.coach.review import position_of

    steps = [step._replace(card=None, move=None) for step in (*match.steps, decision.step)]
    advice = position_of(match, steps.index(steps[-1])).advice(to_win=bool(decision.to_win))
    other = decision.best if decision.to_win else decision.played
    return reasons(advice, other.move, match.poker)


def _subject(move: Move, game: Rules | None, poker: bool) -> str:
    if isinstance(move, Keep):
        dice = "one " * (len(move.dice) == 1) + show_dice(move.dice, poker)
        return f"keeping {dice}" if dice else "rerolling everything"
    if isinstance(move, Score) and game:
        return "scratching " * is_scratch(move, game) + box_name(game, move.box, poker)
    return "standing"


def _often(chance: float) -> str:
    return percent(chance, 0 if 0.095 <= chance <= 0.99 or percent(chance) == "100.00%" else 1)


def _on_card(advice: Advice, pair: list[Ranked], poker: bool) -> list[str]:
    whys = explain(advice, [move.move for move in pair])
    # Where both moves end in the same box for certain, what that box is worth decides nothing.
    has_choice = len({end.box for why in whys for end in why.ends}) > 1
    found = [
        _on_score(advice, move.move, why, has_choice, poker)
        if isinstance(move.move, Score)
        else _on_keep(advice.card.game, move.move, why, other, poker)
        for move, why, other in zip(pair, whys, whys[::-1], strict=True)
    ]
    if not pair[1:]:
        return found
    weigh = _weigh_chances if advice.played_for.is_chance else _weigh_points
    return [*found, weigh(advice, pair, whys, _subject(advice.best, advice.card.game, poker))]


def _on_score(advice: Advice, score: Score, why: Why, has_choice: bool, poker: bool) -> str:
    opening = f"{_subject(score, advice.card.game, poker)} {_pays(advice, score)}"
    if why.parts is None:
        after = filled(advice.card, score, advice.rolls_left)
        standing = advice.played_for.standing(after)
        to_go = f"with {counted(len(after.open), 'turn')} to go" if after.open else "at the end"
        return f"{opening}, which leaves you {standing} {to_go}" if standing else opening
    effects = _side_effects(advice, score, why.parts)
    if has_choice and why.parts.box >= _SLIGHT:
        box = f"a box that is worth {points(why.parts.box, 1)} later"
        if score.points > 0 and not effects:
            return f"{opening}, {'for' if (why.now or 0) >= why.parts.box else 'but uses up'} {box}"
        effects.insert(0, f"uses up {box}")
    return ", ".join([opening, *effects[:-1], f"and {effects[-1]}"]) if effects else opening


def _pays(advice: Advice, score: Score) -> str:
    text = f"pays {score.points} now" if score.points >= 0 else f"costs {-score.points} now"
    if is_scratch(score, advice.card.game):
        text = "pays nothing now"
    if score.joker:
        text += " as a joker"
    if first_roll_gain(advice, score):
        text += " as a first roll"
    if bonus := score.upper_bonus + score.extra_bonus:
        text += f" with a {'bonus' if bonus > 0 else 'penalty'} of {abs(bonus)}"
    return text


def _side_effects(advice: Advice, score: Score, parts: Parts) -> list[str]:
    game, found = advice.card.game, []
    is_upper = box_of(game, score.box).kind == "face"
    if is_upper and not score.upper_bonus and abs(parts.upper_bonus) >= _SLIGHT:
        is_gain, size = parts.upper_bonus > 0, points(abs(parts.upper_bonus), 1)
        if game.bonus_points:
            way = "raises" if is_gain else "lowers"
            found.append(f"{way} your upper bonus prospects by {size}")
        else:
            way = "lowers" if is_gain else "raises"
            found.append(f"{way} the expected cost of the upper penalty by {size}")
    if parts.unlocked >= _SLIGHT:
        found.append(f"unlocks {points(parts.unlocked, 1)} more from rolling it again")
    if parts.rerolls >= _SLIGHT:
        saved = counted(advice.rolls_left, "reroll")
        found.append(f"saves {saved} worth {points(parts.rerolls, 1)}")
    return found


def _on_keep(game: Rules, keep: Move, why: Why, other: Why, poker: bool) -> str:
    text = f"{_subject(keep, game, poker)} {_leads_to(game, why, other, poker)}"
    in_boxes = sum(end.chance * end.points for end in why.ends)
    bonuses = 0 if why.now is None else why.now - in_boxes
    if abs(bonuses) < _NOTABLE:
        return text
    what = "bonuses add" if bonuses > 0 else "the penalty takes"
    return f"{text}; {what} {points(abs(bonuses), 1)} on average"


def _leads_to(game: Rules, why: Why, other: Why, poker: bool) -> str:
    def name(end: Ending) -> str:
        return box_name(game, end.box or "", poker)

    def made(end: Ending) -> float:
        return end.chance - end.scratched

    def earned(end: Ending) -> float:
        return end.chance * end.points - end.scratched * box_of(game, end.box).miss

    def is_fixed(end: Ending) -> bool:
        return isinstance(box_of(game, end.box).points, int)

    def phrase(end: Ending, is_first: bool) -> str:
        joker = "a joker in " * (end.joker > made(end) - CHANCE_TIE)
        text = f"{joker}{name(end)} {_often(made(end))}{' of the time' * is_first}"
        mean = f" (for {points(earned(end) / made(end), 1)}{' on average' * is_first})"
        return text if is_fixed(end) else text + mean

    scored = sorted((end for end in why.ends if made(end) > CHANCE_TIE), key=made, reverse=True)
    scratch = "a miss" if any(box.miss for box in game.boxes) else "a scratch"
    if not scored:
        return f"always leads to {scratch}"
    missed = sum(end.scratched for end in why.ends)
    misses = [f"{scratch} {_often(missed)}"] if missed >= _RARE else []
    if len(why.ends) == 1 and not is_fixed(scored[0]):
        text = f"averages {points(scored[0].points, 1)} in {name(scored[0])}"
        return f"{text}, with {misses[0]} of the time" if misses else text
    # Beside the likeliest boxes, name the one in which this keep gains most on the other move.
    theirs = {end.box: earned(end) for end in other.ends}
    edge = max(scored, key=lambda end: earned(end) - theirs.get(end.box, 0))
    likely = [end for end in scored if made(end) >= _RARE and end != edge]
    named = sorted([edge, *likely][:_MOST_BOXES], key=made, reverse=True)
    return f"leads to {listed([*(phrase(end, end == named[0]) for end in named), *misses])}"


def _weigh_points(advice: Advice, pair: list[Ranked], whys: list[Why], subject: str) -> str:
    (best, other), loss = whys, pair[1].loss
    if not loss:
        return "The two are worth exactly the same"
    now, later = (best.now or 0) - (other.now or 0), (best.later or 0) - (other.later or 0)
    # Enough digits to show which of the two outweighs the other.
    digits = 1 if loss >= 0.15 else 2 if loss >= 0.015 else 3
    if loss < 0.0015:
        return f"In all, {subject} is ahead by less than 0.002 points"

    def amount(change: float) -> str:
        return f"{points(abs(change), digits)} {'more' if change > 0 else 'less'}"

    verb = "averages" if any(isinstance(move.move, Keep) for move in pair) else "scores"
    this_turn = f"{verb} {amount(now)} this turn"
    rest = f"leaves {'only ' * (later < 0)}{amount(later)} for the rest of the game"
    if not round(later, digits):
        text = this_turn
    elif not round(now, digits):
        text = f"{verb} as much this turn, and {rest}"
    else:
        text = f"{this_turn}, {'but' if now < 0 else 'and'} {rest}"
    upper = "bonus" if advice.card.game.bonus_points else "penalty"
    gains = Parts(*np.subtract(best.parts or (), other.parts or ()).tolist())
    size, cause = max(
        (gains.upper_bonus, f"the upper {upper} counts"),
        (gains.rerolls, "saved rerolls count"),
        (gains.extra_bonus, "the extra bonus counts"),
    )
    is_decisive = size >= loss / 2 and round(size, digits) > 0
    return (
        f"In all, {subject} {text}"
        + f" ({cause} {points(size, digits)} in its favour)" * is_decisive
    )


def _weigh_chances(advice: Advice, pair: list[Ranked], whys: list[Why], subject: str) -> str:
    best, other = pair
    chance = f"{'' if advice.exact else 'estimated '}chance {advice.aim}"
    ahead = (best.expected or 0) - (other.expected or 0)
    by = f"{points(abs(ahead))} points {'more' if ahead > 0 else 'less'}" if round(ahead, 2) else ""
    if not other.loss:
        text = f"Either way the {chance} is {percent(best.value)}"
        return text + (by and f", and {subject} averages {by}")
    digits = next((n for n in (2, 4) if percent(best.value, n) != percent(other.value, n)), None)
    if digits is None:
        return f"{subject} has the better {chance}, by less than 0.0001%"
    text = f"After {subject} the {chance} is {percent(best.value, digits)}"
    text += f", against {percent(other.value, digits)}"
    return text + (f", though it averages {by}" if by and ahead < 0 else "")


def _on_making(advice: Advice, move: Ranked, poker: bool) -> str:
    subject, wanted = _subject(move.move, None, poker), advice.aim.removeprefix("to make ")
    if not isinstance(move.move, Keep):
        return f"These dice {'already make' if move.value else 'do not make'} {wanted}"
    if not move.value:
        return f"{subject} cannot make {wanted}"
    if move.value > 1 - CHANCE_TIE:
        return f"{subject} makes {wanted} for certain"
    turn = outlook_on(advice.played_for, advice.card, Moment(0)).turn
    at_once = turn.keeps.chances[turn.keeps.index[move.move.dice]] @ turn.stop(Moment(0))
    within = f"{percent(move.value, 1)} of the time within {advice.rolls_left} rolls"
    if not at_once:
        return f"{subject} cannot make {wanted} at once, and makes it {within}"
    throws = 6 ** (len(advice.dice) - len(move.move.dice))
    text = f"{subject} makes {wanted} with {round(at_once * throws):,} of {throws:,} throws"
    if advice.rolls_left == 1:
        return f"{text}, which is {percent(move.value, 1)}"
    return f"{text}, and {within}"


def _on_hand(advice: HandAdvice, move: Ranked, poker: bool) -> str:
    from rollwise.goals.showdown import turn_of
    from rollwise.rules.hands import hands

    result = f"wins {percent(move.win or 0, 1)} of the time"
    if (move.tie or 0) >= _RARE_TIE:
        result += f" and splits the pot {percent(move.tie or 0, 1)}"
    if not isinstance(move.move, Keep):
        return f"Standing on {advice.hand.split(',')[0]} {result}"
    assert advice.facing is not None
    seat, beat = advice.facing
    turn, (known, strengths) = turn_of(seat, slice(beat, beat + 1)), hands(seat.house)
    thrown = turn.keeps.chances[turn.keeps.index[move.move.dice]]
    final = sum(rolls[:, 0] for _, rolls in turn.endings(Moment(advice.rolls_left - 1), thrown))
    levels = np.array([hand.level for hand in known])[strengths]
    own = known[strengths[turn.keeps.roll_number(advice.dice)]]
    changes = {"better": final @ (levels > own.level), "worse": final @ (levels < own.level)}
    ends = [
        f"{way} {_often(float(chance))}" for way, chance in changes.items() if chance > CHANCE_TIE
    ]
    text = f"{_subject(move.move, None, poker)} {result}"
    rank = advice.hand.split(",")[0]
    if not ends:
        return f"{text}, and ends as {rank}"
    ends[0] = ends[0].replace(" ", f" than {rank} ", 1) + " of the time"
    return f"{text}; it ends {listed(ends)}"
