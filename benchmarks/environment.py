"""The steps a second of one Gymnasium environment, against those of release 413c337.

Run it in a clone, from which it takes that release. Times are CPU times, with a random legal move.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from common import own_tables, processor, ratio
from revision import ROOT, unpack

RELEASE = "413c337"
ROUNDS, SECONDS = 5, 0.5
LEAST_GAIN = 8


def seconds_a_step(version):
    import gymnasium
    import numpy as np

    with warnings.catch_warnings(action="ignore"):
        env = gymnasium.make(f"rollwise.gym:Rollwise-{version}", game="yahtzee")
    noise = np.random.default_rng(0).integers(1, 128, (500, env.action_space.n), np.int8)

    def play():
        _, info = env.reset(seed=0)
        for draws in noise:
            _, _, is_over, _, info = env.step((info["action_mask"] * draws).argmax())
            if is_over:
                _, info = env.reset()

    play()
    steps, start = 0, time.process_time()
    while time.process_time() < start + SECONDS:
        play()
        steps += len(noise)
    return (time.process_time() - start) / steps


def timed(root, version):
    path = os.pathsep.join(str(Path(root, top)) for top in ("solver", "tables"))
    command = [sys.executable, __file__, version]
    return float(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": path}))


def compare(release):
    runs = {f"{RELEASE}, v0": (release, "v0"), "now, v0": (ROOT, "v0"), "now, v1": (ROOT, "v1")}
    times = {name: [] for name in runs}
    for _ in range(ROUNDS):
        for name, run in runs.items():
            times[name].append(timed(*run))
    before, *now = times.values()
    for name, each in times.items():
        speed = 1 / statistics.median(each)
        print(f"{name}: {speed:,.0f} steps a second, {ratio(before, each):.1f}x")
    if min(ratio(before, each) for each in now) < LEAST_GAIN:
        sys.exit(f"One environment should be at least {LEAST_GAIN} times as fast as it was.")


if __name__ == "__main__":
    if sys.argv[1:]:
        print(seconds_a_step(sys.argv[1]))
    else:
        print(processor())
        with own_tables(), tempfile.TemporaryDirectory() as folder:
            compare(unpack(RELEASE, folder))
