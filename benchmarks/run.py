"""Runs every benchmark but the full duel, or those that are named. Use an idle machine."""

import subprocess
import sys
from pathlib import Path

RELEASE = "2cb45af"
EVERY = [f"revision {RELEASE}", "peer", "limit", "scalar", "startup", "large", "coach", "web"]
EVERY += ["learning", "environment", "cluster", "offline", "cheatsheet"]

for name, *arguments in map(str.split, sys.argv[1:] or EVERY):
    print(f"\n== {name}", flush=True)
    script = Path(__file__).with_name(f"{name}.py")
    subprocess.run([sys.executable, "-u", script, *arguments], check=True)
