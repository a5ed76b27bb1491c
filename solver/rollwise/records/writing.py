"""A match as a record: its opening as headers, and its events as lines of play."""

from __future__ import annotations

import json
from collections.abc import Iterator

from rollwise.cards.card import empty_card
from rollwise.cards.moves import Announce, Move, Stand, show_move
from rollwise.match.events import Correction, Entry, Event, Roll
from rollwise.match.match import Match
from rollwise.match.parser import CORRECT, FINAL
from rollwise.records.lines import CARD, PERSON, SHOWS
from rollwise.rules.dice import show_dice
from rollwise.rules.hands import LATER_KEYS


def write_record(match: Match) -> str:
    """The match as text from which `read_record` makes an equal one."""
    headers = {"version": str(_version(match)), "game": match.variant.id}
    for key, rules in match.variant.headers().items():
        headers[key] = json.dumps(rules, ensure_ascii=False)
    headers["players"] = ", ".join(match.players)
    if any(match.bots):
        headers["bots"] = ", ".join(bot or PERSON for bot in match.bots)
    headers["seed"] = str(match.seed)
    headers["dice"] = "own" if match.own_dice else "rolled"
    lines = [f"{key}: {value}" for key, value in headers.items()]
    for seat, text in [*_joining_cards(match), *_lines_of_play(match)]:
        lines.append(f"{match.players[seat]}: {text}")
    return "\n".join(lines) + "\n"


def _version(match: Match) -> int:
    """The oldest version that can hold the match, so that a plain game opens in any Rollwise."""
    has_later_keys = set(match.variant.headers().get("house", ())) & set(LATER_KEYS)
    of_opening = 2 if has_later_keys or _joining_cards(match) else 1
    return max([of_opening, *map(_version_of_event, match.events)])


def _version_of_event(event: Event) -> int:
    if isinstance(event, Correction):
        return 2 if event.extra_bonus is None else 3
    if isinstance(event, Entry):
        return 3 if event.bonus_rolls_used else 2
    return 3 if isinstance(event, Announce) else 1


def _joining_cards(match: Match) -> list[tuple[int, str]]:
    cards = enumerate(match.opening.cards)
    return [(seat, f"{CARD} {card}") for seat, card in cards if card != empty_card(card.game)]


def _lines_of_play(match: Match) -> Iterator[tuple[int, str]]:
    """Each line with its seat. A turn is one line, unless a correction breaks it."""
    stages = [*(then for then, _ in match.story), match]
    parts: list[str] = []
    for (then, event), after in zip(match.story, stages[1:], strict=True):
        if isinstance(event, Correction):
            if parts:
                yield then.seat, ", ".join(parts)
            yield event.seat, _correction_words(event)
            parts = []
        elif after.shown != then.shown:
            yield then.seat, f"{SHOWS} {show_dice(after.shown, match.poker, '')}"
        else:
            parts = _with_words_for(event, parts, then, after)
            if after.turns_done > then.turns_done:
                yield then.seat, ", ".join(parts)
                parts = []
    if parts:
        yield match.seat, ", ".join(parts)


def _with_words_for(
    event: Roll | Move | Entry, parts: list[str], then: Match, after: Match
) -> list[str]:
    """The parts of a line, one for each roll with its move."""
    step = after.steps[-1]
    dice = show_dice(step.dice, after.poker, "")
    if isinstance(event, Entry):
        return [*parts, _entry_words(event, dice, then.variant.needs_rolls_left(then.situation))]
    if isinstance(event, Roll):
        return [*parts, f"{dice} {show_move(Stand())}" if step.ends_turn else dice]
    move = show_move(event, after.poker, "")
    return [*parts, move] if then.situation.has_just_announced else [*parts[:-1], f"{dice} {move}"]


def _entry_words(entry: Entry, dice: str, needs_rolls_left: bool) -> str:
    words = [FINAL, dice] if dice else []
    if entry.box:
        bonus = f"+{entry.extra_bonus}" if entry.extra_bonus else ""
        words.append(f"{entry.box}={entry.points}{bonus}")
    if used := entry.bonus_rolls_used:
        words.append("using 1 bonus roll" if used == 1 else f"using {used} bonus rolls")
    elif entry.rolls_left or needs_rolls_left:
        words.append(f"with {entry.rolls_left} left")
    return " ".join(words)


def _correction_words(correction: Correction) -> str:
    points = "open" if correction.points is None else correction.points
    bonus = "" if correction.extra_bonus is None else f"+{correction.extra_bonus}"
    moved = f" instead of {correction.instead_of}" if correction.instead_of else ""
    return f"{CORRECT} {correction.box}={points}{bonus}{moved}"
