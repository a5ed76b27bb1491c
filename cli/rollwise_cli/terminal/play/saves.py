"""Keeping a game on disk after every move, without ever overwriting what this game has not seen."""

from __future__ import annotations

import os
import time
from itertools import count
from pathlib import Path

import platformdirs

from rollwise import InputError, Match, read_record, write_record
from rollwise.base.sentences import Command, command_line, paragraph, say
from rollwise.base.text import decode, printable, read_bytes
from rollwise.records.lines import comments_in
from rollwise.records.records import read_file
from rollwise_cli.terminal.output import note
from rollwise_tables import locked, replacing


def saves_folder() -> Path:
    chosen = os.environ.get("ROLLWISE_SAVES")
    default = platformdirs.user_data_path("rollwise", appauthor=False) / "games"
    return Path(chosen).expanduser() if chosen else default


class SavedGame:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_saved = True
        #: What the file held when this game last read or wrote it.
        self._seen = b""
        self._saved_match: Match | None = None
        #: The record is written anew, so a person's comments move to its top.
        self._comments: list[str] = []

    @staticmethod
    def new(path: Path | None) -> SavedGame:
        if path is None:
            name = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.getpid()}.txt"
            return SavedGame(saves_folder() / name)
        if path.exists() and (path.is_dir() or path.stat().st_size):
            raise InputError(
                say("{file} is there already.", file=_shown(path)),
                code="file-exists",
                fix=say("Use {resume}, or another name.", resume=_resume_flag(path)),
            )
        return SavedGame(path)

    @staticmethod
    def resume(path: Path | None, save_as: Path | None) -> tuple[Match, SavedGame]:
        path = path or _latest_unfinished()
        content = read_bytes(path)
        match = read_file(decode(content), path)
        if save_as is None or save_as == path:
            saved = SavedGame(path)
            saved._seen, saved._saved_match = content, match
        else:
            saved = SavedGame.new(save_as)
        saved._comments = comments_in(decode(content), match.variant)
        return match, saved

    def save(self, match: Match) -> None:
        if match is self._saved_match:
            return
        content = "\n".join([*self._comments, write_record(match)]).encode()
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            while not self._replace_what_was_seen(content):
                self._move_to_a_copy()
        except OSError as error:
            if self.is_saved:
                note(
                    say(
                        "Warning: cannot save to {file}: {reason}. "
                        "The record will be printed when you stop.",
                        file=_shown(self.path),
                        reason=error.strerror,
                    )
                )
            self.is_saved = False
        else:
            self.is_saved, self._seen, self._saved_match = True, content, match

    def _replace_what_was_seen(self, content: bytes) -> bool:
        with locked(self.path):
            if self.path.is_file() and self.path.read_bytes() not in (self._seen, b""):
                return False
            with replacing(self.path) as file:
                file.write(content)
        return True

    def _move_to_a_copy(self) -> None:
        changed = self.path
        copies = (changed.with_stem(f"{changed.stem}-{number}") for number in count(2))
        self.path, self._seen = next(copy for copy in copies if not copy.exists()), b""
        # The copy is as private as the game that it comes from.
        self.path.touch(changed.stat().st_mode & 0o777 | 0o600)
        note(
            say(
                "Warning: {file} was changed elsewhere, and stays as it is. "
                "This game is now saved in {copy}.",
                file=_shown(changed),
                copy=_shown(self.path),
            )
        )


def _latest_unfinished() -> Path:
    """A game that cannot be read may be the one that is meant, so no older one takes its place."""
    for path in sorted(saves_folder().glob("*.txt"), key=_last_changed, reverse=True):
        try:
            if not read_record(path).is_over:
                return path
        except InputError as error:
            advice = say(
                "Mend that file, move it away, or name another game with {resume}.",
                resume=Command("--resume FILE"),
            )
            error.fix = paragraph([error.fix, advice]) if error.fix else advice
            raise
    raise InputError(
        say("No unfinished game in {folder}.", folder=_shown(saves_folder())),
        code="no-saved-game",
        fix=say("Give its file, as in {resume}.", resume=Command("--resume FILE")),
    )


def _last_changed(path: Path) -> float:
    return path.lstat().st_mtime


def _resume_flag(path: Path) -> Command:
    return Command(printable(command_line(["--resume", str(path)])))


def _shown(path: Path) -> str:
    return printable(str(path))
