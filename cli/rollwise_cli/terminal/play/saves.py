"""Keeping a game on disk after every move."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

from rollwise import InputError, Match, read_record, write_record
from rollwise.base.text import printable, read_text
from rollwise_cli.terminal.output import note
from rollwise_tables import replacing


def saves_folder() -> Path:
    chosen = os.environ.get("ROLLWISE_SAVES")
    default = platformdirs.user_data_path("rollwise", appauthor=False) / "games"
    return Path(chosen).expanduser() if chosen else default


class SavedGame:
    def __init__(self, path: Path, comments: str = "") -> None:
        self.path = path
        self.is_saved = True
        self._comments = comments

    @staticmethod
    def new(path: Path | None) -> SavedGame:
        if path is None:
            return SavedGame(
                saves_folder() / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.getpid()}.txt"
            )
        if path.exists() and (path.is_dir() or path.stat().st_size):
            name = printable(str(path))
            raise InputError(f"{name} is there already: use --resume {name}, or another name.")
        return SavedGame(path)

    @staticmethod
    def resume(path: Path | None, save_as: Path | None) -> tuple[Match, SavedGame]:
        path = path or _latest_unfinished()
        match = read_record(path)
        if save_as is not None and save_as != path:
            return match, SavedGame.new(save_as)
        # The record is written anew, so a person's comments move to its top.
        comments = [
            line[line.index("#") :] + "\n"
            for line in read_text(path).split("\n")
            if line.lstrip().startswith("#") or (" # " in line and ":" not in line.split(" # ")[-1])
        ]
        return match, SavedGame(path, "".join(comments))

    def save(self, match: Match) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self.path) as file:
                file.write((self._comments + write_record(match)).encode())
            self.is_saved = True
        except OSError as error:
            if self.is_saved:
                note(
                    f"Warning: cannot save to {printable(str(self.path))}: {error.strerror}. "
                    "The record will be printed when you stop."
                )
            self.is_saved = False


def _latest_unfinished() -> Path:
    for path in sorted(saves_folder().glob("*.txt"), key=os.path.getmtime, reverse=True):
        with suppress(InputError):
            if not read_record(path).is_over:
                return path
    folder = printable(str(saves_folder()))
    raise InputError(f"No unfinished game in {folder}: give its file, as in --resume FILE.")
