"""Runs every benchmark but the full duel, or those that are named. Use an idle machine."""

import subprocess
import sys
from pathlib import Path

for name in sys.argv[1:] or ["peer", "limit", "scalar", "startup", "large", "coach", "web"]:
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, "-u", Path(__file__).with_name(f"{name}.py")], check=True)
