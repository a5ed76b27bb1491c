"""Runs all benchmarks but the longest, or those that are named. Use an idle machine."""

import subprocess
import sys
from pathlib import Path

RELEASE = "413c337"
EVERY = [f"revision {RELEASE}", "peer", "limit", "scalar", "startup", "large", "coach", "web"]
EVERY += ["batches", "environment", "cluster", "offline", "cheatsheet", "bonus_roll"]
EVERY += ["columns", "winning"]

for name, *arguments in map(str.split, sys.argv[1:] or EVERY):
    print(f"\n== {name}", flush=True)
    script = Path(__file__).with_name(f"{name}.py")
    subprocess.run([sys.executable, "-u", script, *arguments], check=True)
