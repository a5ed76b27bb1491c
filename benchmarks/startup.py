"""Cold commands against Python importing numpy and click, the very first call, and memory."""

import os
import subprocess
import sys
import tempfile
from functools import partial

import rollwise
from common import ROLLWISE, in_turn, measured, own_tables, processor, ratio, seconds, spread

# An installed package has its bytecode, so a checkout must be allowed to write it.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
quietly = partial(subprocess.run, check=True, capture_output=True)


def against_baseline(*arguments):
    ours = partial(quietly, [ROLLWISE, *arguments])
    ours()
    times = in_turn(
        21, ours=ours, base=partial(quietly, [sys.executable, "-c", "import numpy, click"])
    )
    print(
        f"{' '.join(arguments)}: {spread(times['ours'])}, baseline {spread(times['base'])}: "
        f"{ratio(times['ours'], times['base']):.2f}x"
    )


def batch_memory(lines, folder):
    (folder / "lines").write_text(
        "".join(f'{{"dice": "13244", "id": {n}}}\n' for n in range(lines))
    )
    process = subprocess.Popen(
        [ROLLWISE, "advise", "--batch", folder / "lines"], stdout=subprocess.DEVNULL
    )
    return os.wait4(process.pid, 0)[2].ru_maxrss / 1024


if __name__ == "__main__":
    print(processor())
    with own_tables() as folder, tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"NUMBA_CACHE_DIR": cache}
        first = seconds(partial(quietly, [ROLLWISE, "advise", "13244"], env=env))
        print(f"the very first call: {first:.2f} s")
        imports = quietly([ROLLWISE, "advise", "13244"], env=env | {"PYTHONPROFILEIMPORTTIME": "1"})
        if b"numpy" not in imports.stderr or b"numba" in imports.stderr:
            sys.exit("advice from a stored table must import numpy and not numba")
        print("advice from a stored table imports no numba")

        for game in rollwise.games():
            if rollwise.solve_cost(game).seconds > 60:
                continue
            quietly([ROLLWISE, "solve", "--game", game.id])
            against_baseline("advise", "132445"[: game.dice], "--game", game.id)
        for after in ("1", "5"):
            against_baseline("hand", "AAK109", "--players-after", after)
        against_baseline("hand", "AAK109", "--players-after", "5", "--leader-sets-rolls")
        against_baseline("hand", "--players", "6")
        against_baseline("hand", "--players", "6", "--leader-sets-rolls")

        memory = measured("solve", "--game", "yatzy", "--force")["memory"]
        print(f"peak memory of solving yatzy: {memory:.0f} MiB")
        for lines in (1000, 100_000):
            print(
                f"peak memory of a batch of {lines:,} lines: {batch_memory(lines, folder):.0f} MiB"
            )
        quietly([ROLLWISE, "odds", "--vs", ""])
        for game in ("dice-poker", "yahtzee", "yatzy", "maxi-yatzy"):
            took = measured("odds", "--game", game, "--vs", "", "--vs", "")["wall"]
            print(f"a cold estimate for the first turn of {game}: {took:.1f} s")
