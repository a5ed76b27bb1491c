"""The checkout against any git revision, in turn: python benchmarks/revision.py REVISION [ROW...]

Both sides run on this interpreter and its packages, through the commands and the public library
alone. Each has its own tables and compiled code. To hold both to AVX2 on a wider processor, set
NUMBA_CPU_NAME=haswell and NUMBA_CPU_FEATURES=+avx,+avx2,+fma.
"""

import argparse
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from functools import partial
from pathlib import Path

from common import agree, measured, processor, ratio, spread

ROOT = Path(__file__).parent.parent
PACKAGES = ("solver", "cli", "tables")

SMALL_DUEL = """
version = 1
extends = "dice-poker"
without = ["ones", "twos", "threes", "four-of-a-kind"]
"""

# Built-in games have their sheets ready made.
HOUSE_YAHTZEE = """
version = 1
extends = "yahtzee"
[upper-bonus]
threshold = 63
points = 40
"""

QUERIES = """
import json, time, rollwise
positions = []
for seed in range(40):
    match = rollwise.Match.start("yahtzee", ["Bot"], bots=["perfect"], seed=seed)
    while not match.is_over:
        if match.pending:
            advice = match.advice()
            positions.append((advice.dice, str(advice.card), advice.rolls_left))
        match = match.play(advice.best) if match.pending else match.roll()
game = rollwise.game("yahtzee")
cards = {text: game.card(text) for _, text, _ in positions}
def ask():
    return [rollwise.advise(roll, card=cards[on], rolls_left=n).best for roll, on, n in positions]
ask()  # These are more cards than any release remembers.
start = time.process_time()
best = ask()
seconds = (time.process_time() - start) / len(best)
print(json.dumps({"seconds": seconds, "value": sum(len(str(move)) for move in best)}))
"""

BOTS = """
import json, time, rollwise
def total(seed):
    match = rollwise.Match.start("dice-poker", "AB", bots=["easy", "medium"], seed=seed)
    while not match.is_over:
        match = match.play(rollwise.bot_move(match)) if match.pending else match.roll()
    return sum(card.total for card in match.cards)
total(0)
start = time.process_time()
value = sum(map(total, range(1, 101)))
print(json.dumps({"seconds": (time.process_time() - start) / 100, "value": value}))
"""

# Releases estimate the chance of winning in their own ways, so only the first move must agree.
PERFECT = """
import json, rollwise
match = rollwise.Match.start("yahtzee", "AB", bots=["perfect", "perfect"], seed=1)
while not match.is_over:
    match = match.play(rollwise.bot_move(match)) if match.pending else match.roll()
print(json.dumps({"value": len(str(match.steps[0].move))}))
"""

# Two people, who play as the medium bot does.
RECORD = """
import json, pathlib, sys, rollwise
match = rollwise.Match.start("yahtzee", "AB", bots=["medium", "medium"], seed=1)
people = rollwise.Match.start("yahtzee", "AB", seed=1)
while not match.is_over:
    move = match.pending and rollwise.bot_move(match)
    match, people = (each.play(move) if move else each.roll() for each in (match, people))
pathlib.Path(sys.argv[1]).write_text(rollwise.write_record(people))
print(json.dumps({}))
"""


class Side:
    """One version of the sources."""

    def __init__(self, sources, folder):
        self.tables, self.code = folder / "tables", folder / "code"
        self.record = folder / "game.txt"
        self.environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(str(sources / package) for package in PACKAGES),
            "ROLLWISE_TABLES": str(self.tables),
            "NUMBA_CACHE_DIR": str(self.code),
        }
        # An installed package has its bytecode.
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def python(self, *arguments):
        return measured(command=[sys.executable, *arguments], environment=self.environment)

    def command(self, *arguments):
        return self.python("-m", "rollwise_cli", *arguments, "--json")

    def solve(self, game, *arguments):
        return self.command("solve", "--game", game, "--force", *arguments)

    def first_answer(self, game):
        for folder in (self.tables, self.code):
            shutil.rmtree(folder, ignore_errors=True)
        answer = self.command("advise", "13244", "--game", game)
        return answer | {"value": answer["moves"][0]["value"]}

    def advice(self):
        answer = self.command("advise", "13244", "--game", "yahtzee")
        return answer | {"value": answer["moves"][0]["value"]}

    def hand(self):
        answer = self.command("hand", "AAK109", "--players-after", "5")
        return answer | {"value": answer["moves"][0]["value"]}

    def review(self):
        if not self.record.exists():
            self.python("-c", RECORD, self.record)
        answer = self.command("review", self.record)
        return answer | {"value": answer["players"][0]["errors"]}

    def sheet(self, game):
        for stored in self.tables.glob("cheat*"):
            stored.unlink()
        answer = self.command("cheatsheet", "--game", game)
        return answer | {"value": answer["optimum"]}

    def targets(self):
        solved = self.solve("yahtzee", "--goal", "target", "--up-to", "500")
        chance = self.command("advise", "13244", "--game", "yahtzee", "--target", "300")
        return solved | {"value": chance["moves"][0]["value"]}


def rows(duel, house):
    """For each row: its words, the work, which time counts, its repeats and the error allowed."""
    table = {
        game: (f"The table of {game}", partial(Side.solve, game=game), "seconds", repeats, 1e-9)
        for game, repeats in (("yahtzee", 9), ("yatzy", 7), ("maxi-yatzy", 3))
    }
    return table | {
        "target": ("Yahtzee's targets, up to 500", Side.targets, "seconds", 3, 1e-6),
        "duel": (
            "A duel of nine boxes",
            lambda side: side.solve(duel, "--goal", "duel"),
            "seconds",
            3,
            1e-6,
        ),
        "first": (
            "The very first advice",
            lambda side: side.first_answer("dice-poker"),
            "wall",
            5,
            1e-9,
        ),
        "first-yahtzee": (
            "The first advice in yahtzee, with compiling",
            lambda side: side.first_answer("yahtzee"),
            "wall",
            5,
            1e-9,
        ),
        "process": (
            "A whole process that solves yahtzee",
            lambda side: side.solve("yahtzee"),
            "wall",
            9,
            1e-9,
        ),
        "advice": ("A whole process that advises on yahtzee", Side.advice, "wall", 21, 1e-9),
        "query": (
            "advise(...).best in real games",
            lambda side: side.python("-c", QUERIES),
            "seconds",
            5,
            0,
        ),
        "bots": ("A match between bots", lambda side: side.python("-c", BOTS), "seconds", 5, 0),
        "hand": ("A whole process of hand, for six players", Side.hand, "wall", 11, 1e-9),
        "review": ("The review of Yahtzee for two", Side.review, "wall", 3, 1e-9),
        "perfect": (
            "A game of Yahtzee between perfect bots",
            lambda side: side.python("-c", PERFECT),
            "wall",
            3,
            0,
        ),
        "sheet": (
            "The search for a cheat sheet of Yahtzee with a larger bonus",
            lambda side: side.sheet(house),
            "wall",
            3,
            1e-9,
        ),
        "odds": (
            "odds on an empty Yahtzee card",
            lambda side: side.command("odds", "--game", "yahtzee"),
            "wall",
            3,
            1e-9,
        ),
    }


def compare(ours, theirs, words, work, time, repeats, within):
    # The first run of each compiles, and leaves the tables that the later ones may need.
    agree(words, work(ours)["value"], work(theirs)["value"], within)
    new, old = zip(*((work(ours), work(theirs)) for _ in range(repeats)), strict=True)
    new_times, old_times = ([run[time] for run in runs] for runs in (new, old))
    unit = (1e6, "us") if max(old_times) < 0.01 else (1e3, "ms")
    print(
        f"{words}: {spread(new_times, *unit)} and {new[-1]['memory']:.0f} MiB, "
        f"against {spread(old_times, *unit)} and {old[-1]['memory']:.0f} MiB: "
        f"{ratio(old_times, new_times):.2f} times as fast",
        flush=True,
    )


def unpack(revision, folder):
    archive = subprocess.run(
        ["git", "archive", revision, *PACKAGES], cwd=ROOT, stdout=subprocess.PIPE, check=False
    )
    if archive.returncode:
        sys.exit(archive.returncode)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def main(folder):
    duel, house = folder / "duel.toml", folder / "house.toml"
    duel.write_text(SMALL_DUEL)
    house.write_text(HOUSE_YAHTZEE)
    known = rows(str(duel), str(house))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("revision")
    parser.add_argument("rows", nargs="*", help=f"Any of {json.dumps(list(known))}.")
    parser.add_argument("--cpu", action="store_true", help="Count CPU time, on a busy machine.")
    parser.add_argument("--repeats", type=int, help="Run each row so many times.")
    asked = parser.parse_args()
    if not set(asked.rows) <= set(known):
        parser.error(f"the rows are {', '.join(known)}")
    ours = Side(ROOT, folder / "ours")
    theirs = Side(unpack(asked.revision, folder / "sources"), folder / "theirs")
    print(f"The checkout against {asked.revision}, on {processor()}:")
    for name in asked.rows or known:
        words, work, time, repeats, within = known[name]
        time = "cpu" if asked.cpu and name not in ("query", "bots") else time
        compare(ours, theirs, words, work, time, asked.repeats or repeats, within)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=os.environ.get("ROLLWISE_SCRATCH")) as scratch:
        main(Path(scratch))
