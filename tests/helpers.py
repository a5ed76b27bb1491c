"""Inputs that several tests share."""

import subprocess
import sys
from pathlib import Path

from hypothesis import strategies as st

import rollwise
from rollwise.rules.schema import JOKERS, ORDERS, rules_from

ROOT = Path(__file__).parent.parent
SEEDS = ROOT / "seeds"
GAMES = [game.id for game in rollwise.games() if not game.columns]
FIVE_DICE = [game.id for game in rollwise.games() if game.dice == 5 and not game.columns]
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


def most_rolls_left(card):
    is_last = len(card.open) == 1
    return ((is_last and card.game.last_turn_rolls) or card.game.rolls) - 1 + card.saved


@st.composite
def cards(draw, game, open_boxes):
    """A card from legal play, with so many boxes open."""
    card = game.card()
    while len(card.open) > open_boxes:
        roll = draw(rolls(game))
        # Few rerolls are saved, since each makes the slow solver slower.
        left = draw(st.integers(0, min(most_rolls_left(card), game.rolls)))
        score = draw(st.sampled_from(rollwise.score(roll, card=card, rolls_left=left)))
        spends = card.bonus_rolls and not left and draw(st.integers(0, 9)) == 9
        card = card.fill(score.box, roll, left, bonus_rolls=card.bonus_rolls - spends)
    return card


def sometimes(draw, **keys):
    """Each of these keys, one time in three."""
    return {key: draw(value) for key, value in keys.items() if draw(st.integers(0, 2)) == 2}


@st.composite
def small_games(draw, most_dice=4, most_boxes=5, uneven_turns=False):
    """A random mix of the keys for a card with one column.

    Only with `uneven_turns` does it have bonus rolls, or a last turn with rolls of its own.
    """
    dice = draw(st.integers(1, most_dice))
    small, face, signed = st.integers(1, dice), st.integers(1, 6), st.integers(-6, 6)
    points = st.one_of(st.sampled_from(["sum", "matching"]), st.integers(0, 12))
    some_dice = st.lists(face, min_size=1, max_size=2)
    sums = st.integers(dice, 6 * dice)
    total = st.one_of(sums, st.lists(sums, min_size=2, max_size=2).map(sorted))
    groups = st.lists(small, min_size=1, max_size=2)
    needs = st.one_of(
        st.fixed_dictionaries({"groups": groups, "same-face": st.booleans()}),
        st.fixed_dictionaries({"groups": groups, "exact": st.booleans()}),
        st.fixed_dictionaries({"run": small}),
        st.fixed_dictionaries({"faces": some_dice | st.lists(some_dice, min_size=1, max_size=3)}),
        st.fixed_dictionaries({"total": total}),
        st.just({"any": True}),
    )
    first_roll = st.fixed_dictionaries({}, optional={"plus": signed, "times": st.integers(1, 2)})
    scoring = {"plus": signed, "miss": signed, "first-roll": first_roll}
    faces = draw(st.sets(face, max_size=most_boxes - 2))
    boxes = {f"face-{face}": {"face": face} for face in faces}
    counting = sometimes(draw, count=small) if draw(st.booleans()) else {}
    counting |= sometimes(draw, face_values=st.lists(st.integers(1, 9), min_size=6, max_size=6))
    boxes["alike"] = {"groups": [counting.get("count", dice)], "points": draw(points)}
    for number in range(draw(st.integers(0, most_boxes - len(boxes)))):
        boxes[f"box-{number}"] = {**draw(needs), "points": draw(points)}
    for id, box in boxes.items():
        further = {} if id == "alike" else {"total": total, "after": st.just("alike")}
        box |= sometimes(draw, **scoring, **further) if draw(st.booleans()) else {}

    threshold, pay = st.integers(-3, 14), st.sampled_from([0, 4, 9])
    tiers = st.lists(
        st.tuples(threshold, pay).map(list), min_size=1, max_size=3, unique_by=lambda t: t[0]
    )
    bonus = st.one_of(
        st.fixed_dictionaries({"threshold": threshold, "points": pay}),
        st.fixed_dictionaries({"tiers": tiers}),
    )
    all_alike = st.fixed_dictionaries(
        {"joker": st.sampled_from(JOKERS), "extra_bonus": st.sampled_from([0, 7])}
    )
    turns = {"rolls": draw(st.integers(1, 5))}
    if uneven_turns:
        turns |= sometimes(draw, last_turn_rolls=st.integers(1, 4))
        is_refused = 1 in turns.values() and any("first-roll" in box for box in boxes.values())
        turns["bonus_rolls"] = 0 if is_refused else draw(st.integers(0, 2))
    return house(
        dice=dice,
        **turns,
        **counting,
        upper_bonus=draw(bonus) | sometimes(draw, otherwise=signed),
        boxes=boxes,
        **(sometimes(draw, wild=face) or ({} if "count" in counting else draw(all_alike))),
        **sometimes(draw, order=st.sampled_from(ORDERS), save_rerolls=st.booleans()),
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


def yamb_with_open(*boxes):
    """A card of Yamb on which every column holds the same points, but for these open boxes."""
    game = rollwise.game("yamb")
    points = [3, 6, 9, 12, 15, 18, 26, 8, 35, 50, 68, 74, 0] * len(game.columns)
    held = zip(game.boxes, points, strict=True)
    return game.card({box.id: points for box, points in held if box.id not in boxes})
