"""What a player has on disk: folders of games, their reviews, and the practice history."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import rollwise
from rollwise import InputError, Match, RollwiseError
from rollwise.base.progress import Progress
from rollwise.base.sentences import say
from rollwise.base.text import printable
from rollwise.coach.practice import History, checked_history, new_history
from rollwise.coach.review import PlayerReview, player_review
from rollwise.store import files
from rollwise_cli.terminal.messages import for_terminal
from rollwise_cli.terminal.output import note
from rollwise_tables import locked, replacing


def records_in(
    folder: Path, game: str | None = None, last_first: bool = False
) -> Iterator[tuple[Path, Match]]:
    """A folder's games in the order of their names, with a warning for each damaged one."""
    paths = [path for path in folder.iterdir() if path.is_file() and path.name[0] != "."]
    for path in sorted(paths, key=_numbers_by_size, reverse=last_first):
        try:
            yield path, rollwise.read_record(path, game)
        except RollwiseError as error:
            # A record may have any name, but other kinds of file are not expected to be one.
            if path.suffix.lower() in ("", ".txt"):
                warn_of_skipping(error, path)


def _numbers_by_size(path: Path) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path.name.casefold())


def warn_of_skipping(error: RollwiseError, path: Path) -> None:
    note(printable(f"Warning: {path.name} is left out. {for_terminal(error)}"))


def remembered_review(match: Match, seat: int, progress: Progress) -> PlayerReview:
    """Telling gambles to win from mistakes takes seconds a game, so the verdicts are cached."""
    if len(match.cards) < 2:
        return player_review(match, seat, progress)
    tables, record = _tables_for_winning(match), rollwise.write_record(match)
    name = sha256(f"{rollwise.__version__} {tables} {seat} {record}".encode())
    path = Path(files.folder(), "gambles", name.hexdigest()[:32])
    with suppress(OSError, ValueError, TypeError):
        verdicts = json.loads(path.read_bytes())
        if set(verdicts) <= {None, "exact", "estimate"}:
            review = player_review(match, seat, progress, points_only=True)
            pairs = zip(review.decisions, verdicts, strict=True)
            return review._replace(decisions=tuple(one._replace(to_win=how) for one, how in pairs))
    review = player_review(match, seat, progress)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(json.dumps([decision.to_win for decision in review.decisions]).encode())
    return review


def _tables_for_winning(match: Match) -> list[tuple[str, int]]:
    """Those stored, with their sizes. A new or larger one makes estimated chances exact."""
    paths = [Path(files.table_path(match.cards[0].game, goal)) for goal in ("duel", "target")]
    return [(path.name, path.stat().st_size) for path in paths if path.is_file()]


class HistoryFile:
    """The practice history. One that cannot be read or written is left as it is."""

    def __init__(self, path: Path) -> None:
        self._path, self._is_stored = path, True
        self.history = new_history()
        try:
            self.history = self._read()
        except (InputError, OSError) as error:
            self._go_on_without(error)

    def change(self, changed: Callable[[History], History]) -> None:
        """Apply the change to what is stored now, since another sitting may have added to it."""
        before, self.history = self.history, changed(self.history)
        if not self._is_stored or self.history == before:
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with locked(self._path):
                self.history = changed(self._read())
                with replacing(self._path) as file:
                    file.write(json.dumps(self.history, indent=1).encode() + b"\n")
        except (InputError, OSError) as error:
            self._go_on_without(error)

    def _read(self) -> History:
        try:
            return checked_history(json.loads(self._path.read_bytes()))
        except FileNotFoundError:
            return new_history()
        except (json.JSONDecodeError, UnicodeError, RecursionError):
            raise InputError(
                say("The practice history is damaged: it is not JSON."), code="damaged-history"
            ) from None

    def _go_on_without(self, error: Exception) -> None:
        self._is_stored, path = False, printable(str(self._path))
        if isinstance(error, InputError):
            cause = f"{error} Move {path} away to start a new one."
        else:
            cause = f"Cannot use {path}: {getattr(error, 'strerror', error)}."
        note(f"Warning: {cause} Until then, answers are not saved.")
