"""Keeping simulated games as records, one file each."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rollwise.base.errors import InputError, RollwiseError
from rollwise.base.sentences import Argument, say
from rollwise.base.text import printable
from rollwise.batches.card_games import CardGames
from rollwise.batches.many_games import ManyGames
from rollwise.match.match import Match
from rollwise.match.seating import player_name
from rollwise.reading.game import Game
from rollwise.records.writing import write_record
from rollwise.rules.lattice import Ints

MAX_RECORDS = 100_000


class Recorder:
    """It is told the moves of some games, and then writes those games."""

    def __init__(
        self, folder: str | os.PathLike[str], game: Game, names: Sequence[str], count: int
    ) -> None:
        if count > MAX_RECORDS:
            raise InputError(
                say("At most {most:,} games can be recorded.", most=MAX_RECORDS),
                code="too-many-records",
                fix=say("Lower {argument}.", argument=Argument("games")),
            )
        self._folder, self._game, self._names = Path(folder), game, _record_names(names)
        #: For each game in play: its rolls, each with the number of its move.
        self._steps: dict[int, list[tuple[list[int], int]]] = {}
        self._written = 0
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as error:
            raise InputError(
                say(
                    "Cannot make the folder {folder}: {why}.",
                    folder=printable(os.fspath(folder)),
                    why=error.strerror,
                ),
                code="cannot-write",
            ) from None
        if taken := min(self._folder.glob("game-[0-9]*.txt"), default=None):
            raise InputError(
                say("{file} is there already.", file=printable(str(taken))),
                code="file-exists",
                fix=say("Give {argument} a new folder.", argument=Argument("record")),
            )

    def note(self, games: ManyGames | CardGames, rows: Ints, moves: Ints) -> None:
        steps = zip(games.dice[rows].tolist(), moves.tolist(), strict=True)
        for row, step in zip(rows.tolist(), steps, strict=True):
            self._steps.setdefault(row, []).append(step)

    def write(self, order: Sequence[int], seed: int) -> None:
        """Write the finished games, in which the policies took their turns in this order."""
        players = [self._names[policy] for policy in order]
        for steps in self._steps.values():
            match = Match.start(self._game, players, seed=seed, own_dice=True)
            for dice, move in steps:
                match = (match if match.pending else match.roll(dice)).play(move)
            self._written += 1
            _write_new(self._folder / f"game-{self._written:06}.txt", write_record(match))
        self._steps.clear()


def _record_names(names: Sequence[str]) -> list[str]:
    """The policies' own names, if a record can hold them and tell them apart."""
    try:
        own = list(map(player_name, names))
    except InputError:
        own = []
    if len({name.casefold() for name in own}) == len(names):
        return own
    return [f"Policy {number}" for number in range(1, len(names) + 1)]


def _write_new(path: Path, text: str) -> None:
    try:
        with open(path, "x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        if not isinstance(error, FileExistsError):
            # A record that is cut off would pass for an unfinished game.
            with suppress(OSError):
                path.unlink()
        raise RollwiseError(
            say("Cannot write {file}: {why}.", file=printable(str(path)), why=error.strerror),
            code="cannot-write",
        ) from None
