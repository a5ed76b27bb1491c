"""From a grid to the cards that are written on it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import groupby

from rollwise.base.errors import InputError
from rollwise.base.sentences import say
from rollwise.base.text import quoted
from rollwise.reading.sheets.cells import Cell, Fate, Grid, account_for, refusal, settle
from rollwise.reading.sheets.flags import check_state_headings, check_zeros, flagged
from rollwise.reading.sheets.headings import (
    line_name,
    line_style,
    read_headings,
    set_aside,
)
from rollwise.reading.sheets.labels import Label, column_named, read_label
from rollwise.reading.sheets.marks import unexplained
from rollwise.reading.sheets.rows import Row, table_of
from rollwise.reading.sheets.stacks import REASONS, Stack, give_roles, having
from rollwise.rules.rules import Rules, column_boxes

#: The kinds of row that do not rename the players on the way down.
_NO_NAMES = ("aside", "remark", "date", "counter", "used", "struck")
_SOMEONE_ELSE = re.compile(
    r"(?i)['’]s (turn|card|score|sheet)|opponent|^(and )?now (for|my) |^vs\b"
)


@dataclass(eq=False)
class Written:
    """One player's card in one game, as it stands on the sheet."""

    #: Blank if the sheet gives none.
    name: str = ""
    seat: int = 1
    game: str = ""
    date: str = ""
    number: str = ""
    #: A line above the card, which may be its player's name.
    title: str = ""
    marks: list[tuple[Label, Cell]] = field(default_factory=list)

    @property
    def player(self) -> str:
        return self.name or str(self.seat)

    @property
    def turns(self) -> int:
        entries = [cell for label, cell in self.marks if label.kind in ("box", "open")]
        return sum(cell.mark.kind != "blank" for cell in entries)


def cards_on(rules: Rules, grid: Grid) -> list[Written]:
    cards = _Reader(rules, grid).cards()
    account_for(rules, (cell for row in grid for cell in row))
    return cards


class _Reader:
    """Goes down the rows, and keeps the headings that hold for the next boxes."""

    def __init__(self, rules: Rules, grid: Grid) -> None:
        self.rules = rules
        self.rows, before, self.is_turned = table_of(rules, grid)
        entries = [n for n, row in enumerate(self.rows) if row.is_entry]
        self.first, self.last = entries[0], entries[-1]
        body = [row for row in self.rows if row.is_entry and row.label.kind != "bonus"]
        boxes = sorted(row.label.box for row in body if row.label.box)
        self.is_whole = boxes == sorted(box.id for box in column_boxes(rules))
        self.has_repeats = len(set(boxes)) < len(boxes)

        top = self.rows[: self.first]
        signed = [row for row in self.rows[self.last :] if row.label.kind == "player"]
        self.width = len(self.rows[0].cells)
        self.headings = read_headings(rules, signed + top, self.width, self.is_turned)
        self.stacks = [
            Stack(n, heading, [(row.label, row.cells[n]) for row in body], n < before)
            for n, heading in enumerate(self.headings)
        ]
        for stack in self.stacks:
            # A row of totals under many games says so in any of its cells.
            over = [row.cells[stack.number] for row in top]
            sums = [cell.text for cell in over if cell.label.kind in ("sum", "remark")]
            if sums and not stack.heading.title:
                stack.heading.name = stack.heading.title = sums[0]
        give_roles(rules, self.stacks, self.is_whole, self.is_turned)
        check_zeros(self.stacks)
        self.points = having(self.stacks, "points")
        self.owners = having(self.stacks, "owner")
        for heading in self.headings:
            if read_label(rules, heading.name).kind in ("points", "remark"):
                heading.name = ""

        # A game may go on past midnight, so dates part a log only where a box is filled twice.
        turns = [(row.label.column, row.label.box, self._owner(row).casefold()) for row in body]
        is_parted = len(set(turns)) < len(turns) and not having(self.stacks, "game")
        self.dates = having(self.stacks, "date") if is_parted else []
        self.titles = [row for row in top if line_style(row) and not self.is_turned]
        self.title = line_name(self.titles[-1]) if self.titles else ""
        self.lines_name = (
            "game" if any(self.headings[s.number].name for s in self.points) else "name"
        )
        self.found: dict[tuple[object, ...], Written] = {}

    def cards(self) -> list[Written]:
        for row in self.rows[: self.first]:
            if row.is_sum and any(cell.mark.points for cell in row.cells) and not self.owners:
                self._read(row)
            set_aside(self.rules, row, is_above=True)
        check_state_headings(self.rows, self.points)
        runs = groupby(
            self.rows[self.first : self.last + 1], lambda row: row.is_entry or row.is_sum
        )
        for is_card, run in runs:
            rows = list(run)
            if not is_card:
                self._read_between(rows)
            for row in rows:
                self._read(row)
        for row in self.rows[self.last + 1 :]:
            self._read(row)
        for stack in self.stacks:
            cells = [cell for _, cell in stack.marks]
            if stack.role in REASONS:
                settle(cells, REASONS[stack.role])
            elif stack.role == "words":
                settle([cell for cell in cells if not re.match(r"\W*\d", cell.text)], Fate.REMARK)
        cards = list(self.found.values())
        if self.owners:
            _check_owners(cards)
        if self.is_turned:
            return cards
        # A printed card has room for games that are not begun.
        begun = {(card.game, card.date) for card in cards if card.turns}
        return [card for card in cards if (card.game, card.date) in begun] or cards

    def _read(self, row: Row) -> None:
        """Put the row's points on their cards, or else set it aside."""
        if not row.is_entry and not (row.is_sum and not self.owners):
            set_aside(self.rules, row, is_above=False)
            return
        seen: list[tuple[object, ...]] = []
        for stack in self.points:
            heading = self.headings[stack.number]
            name = self._owner(row) if self.owners else heading.name
            game = _texts(row, having(self.stacks, "game")) or heading.game
            date = re.sub(r"[ T]\d+:\d\d.*", "", _texts(row, self.dates)) or heading.date
            column = column_named(self.rules, _texts(row, having(self.stacks, "column")))
            column = column or heading.column or row.label.column
            # Two stacks under the same headings are two cards.
            whose = (name.casefold(), game, date)
            seen.append((*whose, column))
            seat = seen.count(seen[-1])
            new = Written(name, seat, game, date, heading.number, self.title)
            card = self.found.setdefault((*whose, seat), new)
            card.marks.append((row.label._replace(column=column), flagged(row, stack, self.stacks)))
        used = having(self.stacks, "points", "owner", "game", "column", "used", "struck")
        settle([row.head, *(row.cells[stack.number] for stack in used)], Fate.USED)
        if not row.is_entry or row.label.kind == "bonus":
            settle(row.cells, Fate.SUM)

    def _owner(self, row: Row) -> str:
        """Whose turn the row is, without a time or a turn's number before the name."""
        text = _texts(row, self.owners)
        return unexplained(self.rules, text).strip("[]*,:- ") or text

    def _read_between(self, rows: list[Row]) -> None:
        """Take in the rows between two boxes. They may begin another card or another game."""
        headings = read_headings(self.rules, rows, self.width, self.is_turned)
        known = {self.headings[stack.number].name.casefold() for stack in self.points}
        is_headed = any(row.label.kind in ("corner", "player") for row in rows)
        for stack in self.points:
            old, new = self.headings[stack.number], headings[stack.number]
            changes = {"column": new.column}
            if not self.is_whole:
                changes |= {"game": new.game, "date": new.date}
            cells = [row.cells[stack.number] for row in rows if row.label.kind not in _NO_NAMES]
            named = [cell for cell in cells if new.name and new.name in cell.text]
            if named and not self.owners and named[0].label.kind not in ("points", "remark"):
                if new.name.casefold() not in known and not (is_headed or self.has_repeats):
                    raise _another_card(named[0])
                changes["name"] = new.name
            changes = {key: value for key, value in changes.items() if value}
            self.headings[stack.number] = replace(old, **changes)
        if not (self.is_whole or self.is_turned or self.owners):
            for above, row in zip([None, *rows], rows, strict=False):
                self._read_line(row, follows_a_gap=above is not None and not above.filled)

    def _read_line(self, row: Row, follows_a_gap: bool) -> None:
        """A line by itself heads a card if one like it heads the first. Else it is a remark."""
        style = line_style(row)
        is_alike = any(line_style(title) == style for title in self.titles)
        for cell in row.filled:
            if len(self.points) == 1 and not is_alike and _SOMEONE_ELSE.search(cell.text):
                raise _another_card(cell)
        if not style or row.filled[0].fate:
            return
        (marks, is_lower), name = style, line_name(row)
        is_short = len(name.split()) == 1 or name.istitle()
        alike = [title for title in self.titles if line_style(title) == style]
        if alike and (is_short or marks or follows_a_gap):
            for card in self.found.values():
                if not getattr(card, self.lines_name):
                    setattr(card, self.lines_name, line_name(alike[-1]))
            self.found = {
                (card.name.casefold(), card.game, card.date, card.seat): card
                for card in self.found.values()
            }
            self.headings = [replace(old, **{self.lines_name: name}) for old in self.headings]
            settle(row.filled, Fate.USED)
            return
        is_single = len({self.headings[stack.number].name for stack in self.points}) == 1
        is_comment = marks.startswith("/") or marks == "#"
        if is_comment or not is_single:
            return
        if marks or follows_a_gap or (is_short and (self.titles or self.has_repeats)):
            raise _another_card(row.filled[0])
        if is_short and not is_lower:
            for card in self.found.values():
                card.marks.append((Label("doubt"), row.filled[0]))


def _texts(row: Row, stacks: list[Stack]) -> str:
    return " ".join(row.cells[stack.number].text for stack in stacks).strip()


def _check_owners(cards: list[Written]) -> None:
    """In a log, "Ann again" is more likely Ann than another player."""
    names = {card.name.casefold() for card in cards}
    for card in cards:
        first, _, rest = card.name.partition(" ")
        if rest and not rest[0].isupper() and first.casefold() in names:
            cause = say("{name} could be {other}.", name=quoted(card.name), other=quoted(first))
            raise refusal(card.marks[0][1], cause, "unclear-player", say("Write the name alone."))


def _another_card(cell: Cell) -> InputError:
    return refusal(
        cell,
        say("{text} could begin another card.", text=quoted(cell.text)),
        "unclear-heading",
        say("Head each card in the same way, or remove it."),
    )
