"""Inputs that several tests share."""

import subprocess
import sys
from pathlib import Path

from hypothesis import strategies as st

import rollwise
from rollwise.rules.schema import rules_from

ROOT = Path(__file__).parent.parent
SEEDS = ROOT / "seeds"
GAMES = [game.id for game in rollwise.games()]
FIVE_DICE = [game.id for game in rollwise.games() if game.dice == 5]
COMMAND = [sys.executable, "-m", "rollwise_cli"]


def run(*arguments, **how):
    """The command line in a process of its own."""
    how = {"capture_output": True, "text": True, "timeout": 300} | how
    return subprocess.run([*COMMAND, *map(str, arguments)], **how)


def house(extends=None, **keys):
    """A game from a rule file's keys, with _ for -."""
    data = {key.replace("_", "-"): value for key, value in keys.items()}
    return rollwise.game(
        rules_from(data, "house", "house.toml", extends and rollwise.game(extends))
    )


def rolls(game):
    """Rolls, with all dice alike common enough to exercise the jokers."""
    die = st.integers(1, 6)
    return st.one_of(st.tuples(*[die] * game.dice), die.map(lambda face: (face,) * game.dice))


@st.composite
def cards(draw, game, open_boxes):
    """A card from legal play, with so many boxes open."""
    card = game.card()
    while len(card.open) > open_boxes:
        roll = draw(rolls(game))
        card = card.fill(draw(st.sampled_from(rollwise.score(roll, card=card))).box, roll)
    return card


@st.composite
def small_games(draw, most_dice=4, most_boxes=5):
    dice = draw(st.integers(1, most_dice))
    small = st.integers(1, dice)
    points = st.one_of(st.sampled_from(["sum", "matching"]), st.integers(0, 12))
    needs = st.one_of(
        st.fixed_dictionaries(
            {"groups": st.lists(small, min_size=1, max_size=2), "same-face": st.booleans()}
        ),
        st.fixed_dictionaries({"run": small}),
        st.fixed_dictionaries({"faces": st.lists(st.integers(1, 6), min_size=1, max_size=2)}),
        st.just({"any": True}),
    )
    faces = draw(st.sets(st.integers(1, 6), max_size=most_boxes - 2))
    boxes = {f"face-{face}": {"face": face} for face in faces}
    boxes["alike"] = {"groups": [dice], "points": draw(points)}
    for number in range(draw(st.integers(0, most_boxes - len(boxes)))):
        boxes[f"box-{number}"] = {**draw(needs), "points": draw(points)}
    return house(
        dice=dice,
        rolls=draw(st.integers(1, 5)),
        joker=draw(st.sampled_from(["none", "forced", "free"])),
        extra_bonus=draw(st.sampled_from([0, 7])),
        upper_bonus={
            "threshold": draw(st.integers(1, 14)),
            "points": draw(st.sampled_from([0, 9])),
        },
        boxes=boxes,
    )


def play_at_random(match, random, moves=10**9):
    """The match after so many rolls and moves, or at its end."""
    for _ in range(moves):
        if match.is_over:
            break
        match = (
            match.play(random.choice(match.advice().moves).move) if match.pending else match.roll()
        )
    return match
