"""Boxes and moves in words, the same in every front end.

A box's name is never inflected, and a move's never starts a sentence. So a translation can put
either wherever its own grammar wants it.
"""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from rollwise.base.sentences import BoxName, Sentence, paragraph, say, say_counted
from rollwise.cards.moves import Announce, Keep, Move, Score
from rollwise.rules.dice import show_dice
from rollwise_cli.wording.figures import figure, least

if TYPE_CHECKING:
    from rollwise.coach.review import Decision
    from rollwise.rules.boxes import Box
    from rollwise.rules.lattice import Dice
    from rollwise.rules.rules import Rules


def box_of(game: Rules, id: str | None) -> Box:
    return next(box for box in game.boxes if box.id == id)


def box_name(game: Rules, id: str, poker: bool = False) -> BoxName:
    """Beside poker faces, "Aces" would read as the box for sixes."""
    name = box_of(game, id).name
    return BoxName(id, id.capitalize() if poker and name.lower() == "aces" else name)


def is_scratch(score: Score, game: Rules) -> bool:
    """Whether the box holds 0 for a miss. Three of a face may score 0 too, where fewer cost."""
    return score.points == 0 == box_of(game, score.box).miss


def roll_words(dice: str, rolls_left: int) -> Sentence:
    if not rolls_left:
        return say("{dice} with no rerolls left", dice=dice)
    return say_counted(
        "{dice} with {count} reroll left", "{dice} with {count} rerolls left", rolls_left, dice=dice
    )


def move_name(move: Move, game: Rules | None, poker: bool = False) -> Sentence:
    """A move within a line: "keep 4 4", or "Fours for 12"."""
    if isinstance(move, Keep) and move.bonus_roll:
        return say("{keep} (bonus roll)", keep=move_name(Keep(move.dice), game, poker))
    if isinstance(move, Keep):
        if not move.dice:
            return say("keep none")
        return say("keep {dice}", dice=show_dice(move.dice, poker))
    if isinstance(move, Announce) and game:
        return say("announce {box}", box=box_name(game, move.box, poker))
    if not (isinstance(move, Score) and game):
        return say("stand")
    box, points = box_name(game, move.box, poker), move.points
    bonus = move.upper_bonus + move.extra_bonus
    if bonus > 0:
        return say("{box} for {points}+{bonus}", box=box, points=points, bonus=bonus)
    if bonus < 0:
        return say("{box} for {points} and {penalty}", box=box, points=points, penalty=bonus)
    return say("{box} for {points}", box=box, points=points)


def move_label(move: Move, game: Rules | None, poker: bool = False) -> Sentence:
    """A move that stands alone, as on a button."""
    if isinstance(move, Keep):
        if not move.dice:
            return say("Keep none")
        return say("Keep {dice}", dice=show_dice(move.dice, poker))
    if isinstance(move, Announce) and game:
        return say("Announce {box}", box=box_name(game, move.box, poker))
    return move_name(move, game, poker) if isinstance(move, Score) else say("Stand")


def doing(move: Move, game: Rules | None, poker: bool = False) -> Sentence:
    """A move as the subject of a clause, or after a preposition."""
    if isinstance(move, Keep):
        if not move.dice:
            return say("rerolling everything")
        if len(move.dice) == 1:
            return say("keeping one {die}", die=show_dice(move.dice, poker))
        return say("keeping {dice}", dice=show_dice(move.dice, poker))
    if isinstance(move, Announce) and game:
        return say("announcing {box}", box=box_name(game, move.box, poker))
    if not (isinstance(move, Score) and game):
        return say("standing")
    box = box_name(game, move.box, poker)
    if is_scratch(move, game):
        return say("scratching {box}", box=box)
    return say("taking {box}", box=box)


def move_in_short(move: Move, game: Rules | None, poker: bool = False) -> Sentence:
    """What to do, with no figures."""
    if isinstance(move, Keep) and move.bonus_roll:
        return paragraph([say("Spend a bonus roll."), move_in_short(Keep(move.dice), game, poker)])
    if isinstance(move, Keep):
        if not move.dice:
            return say("Reroll everything.")
        if len(move.dice) == 1:
            return say("Keep one {die}.", die=show_dice(move.dice, poker))
        return say("Keep {dice}.", dice=show_dice(move.dice, poker))
    if isinstance(move, Announce) and game:
        return say("Announce {box}.", box=box_name(game, move.box, poker))
    if not (isinstance(move, Score) and game):
        return say("Stand.")
    box = box_name(game, move.box, poker)
    if is_scratch(move, game):
        return say("Scratch {box}.", box=box)
    return say("Take {box}.", box=box)


def move_sentence(move: Move, roll: Dice, game: Rules | None, poker: bool = False) -> Sentence:
    """What to do, in full."""
    if isinstance(move, Keep) and move.bonus_roll:
        return paragraph([say("Spend a bonus roll."), _keep_sentence(move, roll, poker)])
    if isinstance(move, Keep):
        return _keep_sentence(move, roll, poker)
    if isinstance(move, Score) and game:
        return _score_sentence(move, game, poker)
    return move_in_short(move, game, poker)


def _keep_sentence(keep: Keep, roll: Dice, poker: bool) -> Sentence:
    if not keep.dice:
        return say("Reroll all the dice.") if len(roll) > 1 else say("Reroll the die.")
    others = list((Counter(roll) - Counter(keep.dice)).elements())
    kept, thrown = show_dice(keep.dice, poker), show_dice(others, poker)
    if len(others) == 1 and others[0] in keep.dice:
        return say("Keep {kept} and reroll the other {thrown}.", kept=kept, thrown=thrown)
    return say("Keep {kept} and reroll the {thrown}.", kept=kept, thrown=thrown)


def _score_sentence(score: Score, game: Rules, poker: bool) -> Sentence:
    box, points = box_name(game, score.box, poker), score.points
    if score.joker:
        found = [say("Score {points} in {box} as a joker.", points=points, box=box)]
    else:
        found = [say("Score {points} in {box}.", points=points, box=box)]
    if score.upper_bonus < 0:
        found.append(say("That brings the upper penalty of {points}.", points=-score.upper_bonus))
    elif score.upper_bonus and len(game.bonus.tiers) > 1:
        # A higher tier pays only what it adds to the one before.
        found.append(say("That earns {points} of upper bonus.", points=score.upper_bonus))
    elif score.upper_bonus:
        found.append(say("That earns the upper bonus of {points}.", points=score.upper_bonus))
    if score.extra_bonus:
        found.append(say("This roll earns the extra bonus of {points}.", points=score.extra_bonus))
    if score.difference:
        found.append(say("That earns a difference of {points}.", points=score.difference))
    if score.times != 1 and score.gain:
        found.append(say("In this column that comes to {points}.", points=score.gain))
    return paragraph(found)


def verdict(decision: Decision, poker: bool) -> Sentence:
    """What the coach says at once about a move."""
    if not decision.loss:
        if not decision.exact:
            return say("By the estimate, that was the best move.")
        return say("That was the best move.")
    card = decision.step.card
    show = figure(card is not None)
    loss = show(decision.loss)
    best = move_name(decision.best.move, card.game if card else None, poker)
    if card is None:
        if not loss.amount:
            return say(
                "That is as good as the best move, to within {loss} of the pot.", loss=least(show)
            )
        return say("That costs {loss} of the pot. Best was {best}.", loss=loss, best=best)
    if not loss.amount and decision.exact:
        return say("That is as good as the best move, to within {loss} points.", loss=least(show))
    if decision.to_win == "estimate":
        return say(
            "That gives up {loss} points on average, but it is the best move to win (estimate).",
            loss=loss,
        )
    if decision.to_win:
        return say(
            "That gives up {loss} points on average, but it is the best move to win.", loss=loss
        )
    if not decision.exact:
        return say(
            "By the estimate, that costs {loss} points. Best was {best}.", loss=loss, best=best
        )
    return say("That costs {loss} points. Best was {best}.", loss=loss, best=best)
