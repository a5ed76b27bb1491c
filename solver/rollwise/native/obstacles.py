"""Whether machine code can be made and run here, and if not, why."""

from __future__ import annotations

import logging  # noqa: F401  # A fork takes its lock too. Numba logs, so ours must be taken first.
import os
import sys
import threading
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

from rollwise.base.errors import TooLargeError
from rollwise.base.sentences import Command, Sentence, say
from rollwise.base.text import printable

#: Held while LLVM or numba is imported or at work. A child forked then would find their own locks
#: taken, and wait for ever, so a fork waits for this one.
llvm_lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=llvm_lock.acquire,
        after_in_parent=llvm_lock.release,
        after_in_child=llvm_lock.release,
    )

_LONGEST_DETAIL = 200


class Obstacle(NamedTuple):
    why: Sentence
    fix: Sentence | None

    def refusal(self, what: Sentence | str | None = None) -> TooLargeError:
        """The error for work that only machine code can do."""
        return TooLargeError(
            say(
                "{what} needs the compiled solver, which cannot run here. {why}",
                what=what or say("This work"),
                why=self.why,
            ),
            code="no-compiler",
            fix=self.fix,
        )


#: Numba takes longer to import than most solves take, so a broken one shows only when it is used.
_failure: Obstacle | None = None


def obstacle() -> Obstacle | None:
    return _failure or _obstacle_at_start()


def compiler_failed(error: Exception) -> Obstacle:
    """Remember the failure, so that this process does not wait for the compiler again."""
    global _failure
    _failure = _broken(error)
    return _failure


@cache
def _obstacle_at_start() -> Obstacle | None:
    if sys.platform == "emscripten":
        return Obstacle(say("A browser does not allow it."), None)
    if os.environ.get("NUMBA_DISABLE_JIT", "").strip(" 0"):
        fix = say("Unset {variable}.", variable=Command("NUMBA_DISABLE_JIT"))
        return Obstacle(say("Numba's compiler is switched off."), fix)
    with llvm_lock:
        try:
            if find_spec("numba") is None:
                fix = say("Run {command}.", command=Command("`pip install numba`"))
                return Obstacle(say("Numba is not installed."), fix)
            import llvmlite.binding as llvm
        except Exception as error:  # A broken install can raise anything.
            return _broken(error)
        try:
            # LLVM's loader would not notice, and the first call of the code would crash.
            llvm.check_jit_execution()
        except OSError:
            return Obstacle(
                say("This system forbids executable memory."),
                say("Allow it in SELinux, or turn off systemd's MemoryDenyWriteExecute."),
            )
    return None


def _broken(error: Exception) -> Obstacle:
    detail = " ".join(f"{type(error).__name__}: {error}".split())[:_LONGEST_DETAIL]
    return Obstacle(
        say("The compiler failed ({detail}).", detail=printable(detail)),
        say("Run {command}.", command=Command("`pip install --force-reinstall numba llvmlite`")),
    )
