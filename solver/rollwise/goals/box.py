"""The goal `box`: the best chance of meeting a box's need, or of some dice, in this turn."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from rollwise.base.errors import InputError
from rollwise.base.progress import Progress
from rollwise.base.text import counted, quoted
from rollwise.cards.card import Card, could_hold
from rollwise.cards.moves import Move, Stand
from rollwise.goals.goal import Goal, Outlook
from rollwise.model.turn import CHANCE_TIE, Moment, Turn
from rollwise.rules.boxes import Box, meets_need
from rollwise.rules.dice import MAX_TYPED, DiceLike, read_dice, show_dice
from rollwise.rules.lattice import Dice, Floats
from rollwise.rules.names import find_box, own_box
from rollwise.rules.rules import Rules


class MakeBox(Goal):
    name = "box"
    needs_card = False

    def __init__(self, rules: Rules, wanted: DiceLike, poker: bool) -> None:
        self.box = _box_for(rules, wanted, poker)

    @property
    def aim(self) -> str:
        return f"to make {self.box.name}"

    def outlook(self, card: Card, state: int, progress: Progress | None) -> Outlook:
        rules = card.game
        if self.box.after and max(could_hold(card)[alike := find_box(rules, self.box.after)]) <= 0:
            raise InputError(
                f"{self.box.name} can be made only while {rules.boxes[alike].name} holds points: "
                "give a `card=` on which it does."
            )
        is_met = meets_need(self.box, rules.dice, rules.wild).astype(float)
        return Outlook(Turn(rules.dice, lambda now: is_met, CHANCE_TIE))

    def stops(
        self, card: Card, roll: Dice, now: Moment, turn: Turn
    ) -> tuple[Sequence[Move], Floats]:
        return [Stand()], turn.stop(now)[[turn.keeps.roll_number(roll)]]


def _box_for(rules: Rules, wanted: DiceLike, poker: bool) -> Box:
    """The box that is named, or else a box that needs these dice and pays nothing."""
    if isinstance(wanted, str) and (own_box(rules, wanted) is not None or not _is_dice(wanted)):
        box = rules.boxes[find_box(rules, wanted[:MAX_TYPED], poker)]
        if box.kind == "face":
            return box._replace(name=f"at least one {show_dice([box.needs], poker)}")
        return box
    if isinstance(wanted, bool | float | dict):
        raise InputError(f"`for_=` takes a box, dice or upper-bonus, not {quoted(wanted)}.")
    dice, poker = read_dice(wanted)
    if not 1 <= len(dice) <= rules.dice:
        raise InputError(
            f"`for_=` takes a box, upper-bonus, or up to {counted(rules.dice, 'die', 'dice')} "
            f"in {rules.name}, but {len(dice)} were given."
        )
    dice = tuple(sorted(dice))
    return Box(show_dice(dice, between=""), show_dice(dice, poker), "faces", dice, 0)


def _is_dice(text: str) -> bool:
    with suppress(InputError):
        read_dice(text)
        return True
    return not any(character.isalpha() for character in text)
