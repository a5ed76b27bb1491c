"""Another program that answers each line of JSON with one of its own."""

from __future__ import annotations

import json
import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Self

from rollwise.base.errors import InputError
from rollwise.base.sentences import Argument, say
from rollwise.base.text import printable, quoted

MAX_LINE_BYTES = 1 << 16
#: Seconds that a program has to end by itself once its input is closed.
_GRACE = 2.0
#: Windows sees Ctrl-C only between waits.
_LONGEST_WAIT = 0.1


class ProgramError(InputError):
    """What a program did in place of answering. Its place names the program and the position."""


class Program:
    """A bot's process. Leaving the `with` block ends it, and all that it started."""

    def __init__(self, command: str, time_limit: float) -> None:
        self.command, self.time_limit = command, time_limit
        self._questions: SimpleQueue[bytes | None] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()

    def __enter__(self) -> Self:
        try:
            if not self.command.strip():
                raise ValueError("the command is empty")
            self._process = subprocess.Popen(
                self.command if sys.platform == "win32" else shlex.split(self.command),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            cause = printable(str(getattr(error, "strerror", None) or error))
            raise InputError(
                say(
                    "Cannot start the program {name}: {why}.", name=quoted(self.command), why=cause
                ),
                code="program-not-started",
                fix=say('Give a whole command, such as "python bot.py" or "./bot".'),
            ) from None
        self._end_all = _ending_of(self._process.pid)
        # Writing can block as well as reading, and Windows cannot wait for a pipe with a limit.
        self._thread = threading.Thread(target=self._exchange_lines, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            # After a failure its input stays open to the last, or it might complain of that too.
            if failure is None:
                self._questions.put(None)
                self._status(_GRACE)
        finally:
            self._end_all()
            self._process.wait()
            self._questions.put(None)
            self._thread.join(_GRACE)

    def ask(self, question: dict[str, Any]) -> Any:
        self._questions.put(f"{json.dumps(question)}\n".encode())
        line = self._next_line()
        if not line:
            status = self._status(_GRACE)
            ending = say("it closed its output, and gave no answer.")
            if status is not None:
                ending = say("it ended with status {status}, and gave no answer.", status=status)
            raise ProgramError(ending, code="program-ended")
        if len(line) > MAX_LINE_BYTES:
            raise ProgramError(
                say("its line is longer than the limit of {most:,} bytes.", most=MAX_LINE_BYTES),
                code="program-line-too-long",
            )
        try:
            return json.loads(line)
        except (ValueError, RecursionError):
            text = quoted(line.decode(errors="replace").strip())
            raise ProgramError(
                say("its line {text} is not JSON.", text=text),
                code="not-json",
                fix=say("Write only moves to standard output, and all else to standard error."),
            ) from None

    def _next_line(self) -> bytes:
        deadline = time.monotonic() + self.time_limit
        while (left := deadline - time.monotonic()) > 0:
            with suppress(Empty):
                return self._answers.get(timeout=min(left, _LONGEST_WAIT))
        raise ProgramError(
            say("it gave no answer in {seconds:g} s.", seconds=self.time_limit),
            code="program-too-slow",
            fix=say(
                "It must read each line, and end and flush each answer. To allow more time, "
                "give {argument}.",
                argument=Argument("time_limit"),
            ),
        )

    def _exchange_lines(self) -> None:
        to_it, from_it = self._process.stdin, self._process.stdout
        assert to_it is not None and from_it is not None
        with from_it:
            with suppress(OSError), to_it:
                while question := self._questions.get():
                    # A program that no longer reads may still have left its last words.
                    with suppress(OSError):
                        to_it.write(question)
                        to_it.flush()
                    self._answers.put(from_it.readline(MAX_LINE_BYTES + 1))
            # Its output stays open until it ends, so that a farewell does not fail.
            self._process.wait()

    def _status(self, patience: float) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(patience)
        return None


if sys.platform == "win32":

    def _ending_of(pid: int) -> Callable[[], None]:
        """A function that ends the process and all that it starts from now on."""
        import ctypes
        from ctypes.wintypes import HANDLE

        may_set_quota_and_end = 0x0101
        system = ctypes.WinDLL("kernel32")
        system.CreateJobObjectW.restype = system.OpenProcess.restype = HANDLE
        job = HANDLE(system.CreateJobObjectW(None, None))
        process = HANDLE(system.OpenProcess(may_set_quota_and_end, False, pid))
        system.AssignProcessToJobObject(job, process)

        def end_all() -> None:
            system.TerminateJobObject(job, 1)
            system.TerminateProcess(process, 1)
            system.CloseHandle(job)
            system.CloseHandle(process)

        return end_all

else:

    def _ending_of(pid: int) -> Callable[[], None]:
        """A function that ends the process and all others in the group that it leads."""

        def end_all() -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL)

        return end_all
