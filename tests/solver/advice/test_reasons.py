"""Each kind of reason, held to what its sentence claims by the slow solver or by counting."""

import random
import re
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import chain, product

import pytest
from pytest import approx

import rollwise
import slow
from helpers import house
from rollwise import Keep, Ranked, Score, Stand
from rollwise.advice.reasons.chances import chance_margin
from rollwise.advice.reasons.explanation import explanation
from rollwise.advice.reasons.prospects import prospect
from rollwise.advice.reasons.reason import Side
from rollwise.advice.why import explain
from rollwise.base.sentences import Figure, leaves
from rollwise.rules.hands import HouseRules, hands, strength
from rollwise.rules.rules import Bonus
from rollwise_cli.wording.reason_texts import TEXTS
from rollwise_cli.wording.reasons import reasons, worded

BOXES = {
    "twos": {"face": 2},
    "fives": {"face": 5},
    "pair": {"groups": [2], "points": "sum"},
    "run": {"run": 3, "points": 12},
    "alike": {"groups": [3], "points": 20},
    "chance": {"any": True, "points": "sum"},
}
BONUS = {"threshold": 12, "points": 15}
GAMES = [
    house(dice=3, boxes=BOXES, upper_bonus=BONUS, joker="forced", extra_bonus=40),
    house(dice=3, boxes=BOXES, upper_bonus=BONUS | {"points": 0, "otherwise": -15}, joker="free"),
    house(dice=3, rolls=2, boxes=BOXES, save_rerolls=True),
    house(dice=3, rolls=2, boxes=BOXES, bonus_rolls=1),
]


class Facts:
    """What is so in a position, found without the code that gives reasons."""

    def __init__(self, advice, other, goal):
        self.advice, self.other, self.goal = advice, other, goal
        self.card, self.game, self.best = advice.card, advice.card.game, advice.best
        self.solver = slow.solver(self.game)
        self.ends, self.follow = cache(self._ends), cache(self._follow)

    def _follow(self, roll, left):
        in_hand = min(left, self.card.bonus_rolls)
        card = replace(self.card, bonus_rolls_spent=self.game.bonus_rolls - in_hand)
        advice = rollwise.advise(roll, card=card, rolls_left=left - in_hand, **self.goal)
        return self._ends(advice.best, roll, left)

    def _ends(self, move, roll=None, left=None):
        """The chance of each (box, points, gain, next card, roll), if the advice is followed."""
        if roll is None:
            roll, left = self.advice.dice, self.advice.rolls_left + self.card.bonus_rolls
        if isinstance(move, Score):
            fills = self.solver.fills(self.solver.card(self.card), roll, left)
            return {(move.box, *fills[move.box], roll): 1.0}
        ends = Counter()
        for thrown, chance in slow.throws(move.dice, self.game.dice):
            for end, then in self.follow(thrown, left - 1).items():
                ends[end] += chance * then
        return ends

    def mean(self, move, of):
        return sum(chance * of(*end) for end, chance in self.ends(move).items())

    def now(self, move):
        return self.mean(move, lambda box, points, gain, *_: gain)

    def later(self, move):
        return self.mean(move, lambda box, points, gain, card, roll: self.solver.value((card,)))

    def loss(self, move):
        return self.now(self.best) + self.later(self.best) - self.now(move) - self.later(move)

    def uses(self, move, wanted):
        return self.mean(move, lambda box, *_: box == wanted.id)

    def scores(self, move, wanted):
        """The chance of points in this box. For None, that of a miss in any."""
        if wanted is None:
            return self.mean(move, lambda box, points, *_: points == 0)
        return self.mean(move, lambda box, points, *_: box == wanted.id and points > 0)

    def pays(self, move, wanted):
        earned = self.mean(move, lambda box, points, *_: points if box == wanted.id else 0)
        return earned / self.scores(move, wanted)

    def without_bonus(self, is_open, armed):
        return slow.solver(replace(self.game, bonus=Bonus())).value(((is_open, 0, armed, 0),))

    def worth_of_boxes_left(self, move):
        armed = self.solver.card(self.card)[2]
        return self.mean(move, lambda b, p, g, card, r: self.without_bonus(card[0], armed))

    def from_bonus(self, move):
        def added(box, points, gain, card, roll):
            prospects = self.solver.value(((*card[:3], 0),)) - self.without_bonus(card[0], card[2])
            return self.solver.bonus(*card[:2]) + prospects

        return self.mean(move, added)

    def from_rerolls(self, move):
        unsaved = self.mean(move, lambda b, p, g, card, r: self.solver.value(((*card[:3], 0),)))
        return self.later(move) - unsaved

    def versus(self, move):
        return self.other if move == self.best else self.best

    def favours(self, measure, move):
        return measure(move) - measure(self.versus(move))

    def is_mostly_the_bonus(self):
        return self.favours(self.from_bonus, self.best) >= self.loss(self.other) / 4 > 0

    def is_saved(self, box):
        is_used_less = self.uses(self.best, box) < self.uses(self.other, box)
        return is_used_less and self.favours(self.worth_of_boxes_left, self.best) > 0

    def chance(self, move):
        return next(ranked.value for ranked in self.advice.moves if ranked.move == move)

    def total(self, move):
        return self.card.total + self.now(move)

    def upper(self, move):
        return self.card.upper + (move.points if move.box in ("twos", "fives") else 0)

    def enough(self):
        return self.goal["target"] if "target" in self.goal else self.goal["vs"].total + 1

    def duel(self, move):
        """The lead after the move, the player's turns left, and the opponent's."""
        rival = self.goal["vs"]
        return self.total(move) - rival.total, len(self.card.open) - 1, len(rival.open)

    def legal(self, roll=None, left=0):
        fills = self.solver.fills(self.solver.card(self.card), roll or self.advice.dice, left)
        return {box: points for box, (points, *_) in fills.items()}

    def is_joker(self, filled):
        return filled.id == "alike" and "alike" not in self.card.open and is_alike(self.advice.dice)


def is_alike(roll):
    return len(set(roll)) == 1


def near(value):
    return approx(value, abs=1e-9)


def in_a_duel(sign, turns):
    """`turns` is "in hand" for the opponent, "to go" for the player, or "over"."""

    def holds(f, move, points=0):
        lead, own, theirs = f.duel(move)
        state = "in hand" if theirs > own else "to go" if own else "over"
        return lead == sign * points and (points > 0) == bool(sign) and state == turns

    return holds


def counts(measure):
    return lambda f, move, points: f.favours(getattr(f, measure), move) == near(points)


CLAIMS = {
    "only-move": lambda f: f.advice.rolls_left == 0 and len(f.legal()) == 1,
    "tie": lambda f, other: f.loss(other) == near(0),
    "hair": lambda f, other: 0 < f.loss(other) < 0.01,
    "close": lambda f, other, loss: f.loss(other) == near(loss) and loss < 0.5,
    "clear": lambda f, other, loss: f.loss(other) == near(loss),
    "better-chance": lambda f, other, value, other_value: (
        f.chance(f.best) == value > other_value == f.chance(other)
    ),
    "chance-hair": lambda f, other: 0 < f.chance(f.best) - f.chance(other) < 1e-5,
    "same-chance": lambda f, other, value: f.chance(other) == near(value),
    "same-chance-fewer-points": lambda f, other, value, loss: (
        f.chance(other) == near(value) and loss_for_points(f, other) == near(loss)
    ),
    "scores": lambda f, move, box, chance: f.scores(move, box) == near(chance),
    "scores-joker": lambda f, move, box, chance: (
        f.mean(move, lambda id, p, g, c, roll: id == box.id and is_alike(roll)) == near(chance)
    ),
    "more-often": lambda f, move, box, chance, other_chance: (
        (f.scores(move, box), f.scores(f.other, box)) == near((chance, other_chance))
        and chance > other_chance
    ),
    "pays-more": lambda f, move, box, points, other_points: (
        (f.pays(move, box), f.pays(f.other, box)) == near((points, other_points))
        and points > other_points
    ),
    "averages": lambda f, move, box, points: (
        f.scores(move, box) == near(1) and f.pays(move, box) == near(points)
    ),
    "always-misses": lambda f, move: f.scores(move, None) == near(1),
    "nothing-to-lose": lambda f, box, points: all(
        f.legal(roll)[box.id] >= points for roll, _ in slow.throws(f.best.dice, f.game.dice)
    ),
    "endings": lambda f, move, endings: all(
        f.scores(move, box) == near(chance) for box, chance in endings
    ),
    "pays-now": lambda f, box, points: (
        f.best.box == box.id and f.favours(f.now, f.best) == points > 0
    ),
    "sure-thing": lambda f, box, points, other, other_points: (
        f.now(Score(box.id)) == points > other_points and f.now(other) == near(other_points)
    ),
    "worth-saving": lambda f, box, points: f.is_saved(box) and f.legal()[box.id] == points,
    "save-it": lambda f, box: f.is_saved(box),
    "more-useful": lambda f, box, other_box: (
        f.is_saved(box) and f.best.box == other_box.id and f.favours(f.later, f.best) > 0
    ),
    "least-missed": lambda f, box, other: (
        f.best.box == box.id and f.favours(f.worth_of_boxes_left, f.best) > 0
    ),
    "spends": lambda f, box, other: f.is_saved(box) and box.id == "chance",
    "better-later": lambda f, move, points: f.favours(f.later, move) == near(points) and points > 0,
    "upper-bonus": lambda f, move: f.is_mostly_the_bonus(),
    "upper-penalty": lambda f, move: f.is_mostly_the_bonus() and f.game.bonus.otherwise < 0,
    "upper-bonus-earned": lambda f, move: (
        f.is_mostly_the_bonus() and f.card.upper < 12 <= f.upper(move)
    ),
    "upper-bonus-set-back": lambda f, box, points: (
        f.is_mostly_the_bonus() and f.legal()[box.id] == points and f.upper(f.other) < 12
    ),
    "saves-rerolls": lambda f, move, points: f.from_rerolls(move) == near(points),
    "extra-bonus": lambda f, move, chance: (
        f.mean(move, lambda *end: is_alike(end[-1])) == near(chance) and f.card.points[4] > 0
    ),
    "now-and-later": lambda f, move, points, later: (
        (f.now(move), f.later(move)) == near((points, later))
    ),
    "upper-bonus-counts": counts("from_bonus"),
    "upper-penalty-counts": counts("from_bonus"),
    "rerolls-count": counts("from_rerolls"),
    "bonus-rolls-count": counts("from_rerolls"),
    "needs-this-turn": lambda f, points: (
        len(f.card.open) == 1 and f.card.total + points == f.enough()
    ),
    "needs": lambda f, move, points, count: (
        f.total(move) + points == f.enough() and count == len(f.card.open) - 1 > 0
    ),
    "ends-short": lambda f, move, points: (
        len(f.card.open) == 1 and f.total(move) + points == f.enough()
    ),
    "has-total": lambda f, move, points: f.total(move) == points >= f.enough(),
    "ahead-for-now": in_a_duel(1, "in hand"),
    "behind-a-turn-on": in_a_duel(-1, "in hand"),
    "level-for-now": in_a_duel(0, "in hand"),
    "ahead": in_a_duel(1, "to go"),
    "behind": in_a_duel(-1, "to go"),
    "level": in_a_duel(0, "to go"),
    "wins": in_a_duel(1, "over"),
    "loses": in_a_duel(-1, "over"),
    "ties": in_a_duel(0, "over"),
    "upper-is-safe": lambda f, move: f.upper(move) >= 12,
    "upper-short": lambda f, move, points: f.upper(move) + points == 12,
    "joker-own-box": lambda f, box, other_box: (
        f.is_joker(other_box) and list(f.legal()) == [box.id]
    ),
    "joker-lower-box": lambda f, other_box: (
        f.is_joker(other_box) and all(f.legal().values()) and not {"twos", "fives"} & set(f.legal())
    ),
    "joker-nowhere": lambda f, other_box: (
        f.is_joker(other_box)
        and set(f.card.open) <= {"twos", "fives"}
        and not any(f.legal().values())
    ),
    "joker": lambda f, box, other_box: f.is_joker(other_box) and f.legal()[box.id] > 0,
}


def loss_for_points(f, other):
    rerolls = f.advice.rolls_left + f.card.bonus_rolls
    values = f.solver.moves((f.solver.card(f.card),), f.advice.dice, rerolls)
    best, other = (getattr(move, "box", None) or move.dice for move in (f.best, other))
    return values[best] - values[other]


def roll(dice):
    return [dice.randint(1, 6)] * 3 if dice.random() < 0.25 else dice.choices(range(1, 7), k=3)


def card_with(game, open_boxes, dice):
    card = game.card()
    while len(card.open) > open_boxes:
        thrown = roll(dice)
        scores = rollwise.score(thrown, card=card, rolls_left=0)
        score = dice.choice([score for score in scores if score.points] or scores)
        card = card.fill(score.box, thrown, 0)
    return card


def positions(count):
    """Advice, a move to compare with, and the goal's arguments."""
    dice = random.Random(1)
    for _ in range(count):
        game, kind = (
            dice.choice(GAMES),
            dice.choice(["points"] * 4 + ["target", "vs", "vs", "bonus"]),
        )
        card = card_with(game, dice.randint(1, 3 if kind == "points" else 2), dice)
        goal = {}
        if kind == "target":
            goal = {"target": card.total + dice.randint(0, 12 * len(card.open))}
        elif kind == "vs":
            rival = card_with(game, len(card.open) - dice.randint(0, 1), dice)
            goal = {"vs": replace(rival, total=card.total + dice.choice([0, 0, 12, 20]))}
        elif kind == "bonus" and game.bonus.tiers:
            goal = {"for_": "upper-bonus"}
        left = dice.randint(0, game.rolls - 1)
        advice = rollwise.advise(roll(dice), card=card, rolls_left=left, **goal)
        yield advice, dice.choice(advice.moves[1:6] or advice.moves).move, goal


def rare_positions():
    earning = "fives=10, pair=8, run=12, alike=0"
    yield rollwise.advise("256", game=GAMES[0], card=earning, rolls_left=0), Score("chance"), {}
    card = "twos=0, run=12, chance=8"
    yield rollwise.advise("356", game=GAMES[1], card=card, rolls_left=0), Score("alike"), {}


def test_every_reason_on_a_card_is_true_and_the_short_ones_have_few_figures():
    seen = Counter()
    for advice, other, goal in chain(rare_positions(), positions(900)):
        found, facts = explanation(advice, other), Facts(advice, other, goal)
        for reason in (found.margin, *found.causes, *found.details):
            seen[reason.kind] += 1
            if seen[reason.kind] <= 12:
                assert CLAIMS[reason.kind](facts, **reason.figures), (reason, advice.card, goal)
                assert re.fullmatch(r"[A-Z][^{}]*\.", str(worded(reason, advice.card.game)))
        words = reasons(advice, other).in_short
        figures = [x for line in words for x in leaves(line) if isinstance(x, Figure | int)]
        assert len(figures) <= (4 if goal else 3), list(map(str, words))
    assert set(CLAIMS) - set(seen) <= {"hair", "chance-hair", "always-misses"}


def test_a_keep_that_can_make_nothing_says_so():
    advice = rollwise.advise("125", game=GAMES[0], card="open=alike, total=50", rolls_left=1)
    hopeless = Keep((1, 2))
    side = Side(hopeless, *explain(advice, [hopeless]))
    kind, figures = prospect(advice, side, side)
    assert kind == "always-misses" and CLAIMS[kind](Facts(advice, hopeless, {}), **figures)


IN_ONE_TURN = {
    "made": lambda made, dice: made(dice),
    "not-made": lambda made, dice: not made(dice),
    "at-once": lambda made, dice, move, count, throws: good_throws(made, move) == (count, throws),
    "always-at-once": lambda made, dice, move: len(set(good_throws(made, move))) == 1,
    "not-at-once": lambda made, dice, move: good_throws(made, move)[0] == 0,
}


def good_throws(made, keep):
    throws = list(product(range(1, 7), repeat=5 - len(keep.dice)))
    return sum(made(keep.dice + thrown) for thrown in throws), len(throws)


def test_the_reasons_for_making_some_dice_count_the_throws():
    seen = set()
    for dice, left in product(("23356", "33356", "12456"), (0, 2)):
        advice = rollwise.advise(dice, for_="333", rolls_left=left)
        for ranked in advice.moves:
            found = explanation(advice, ranked.move)
            for kind, figures in found.causes + found.details or [found.margin]:
                assert IN_ONE_TURN[kind](lambda roll: roll.count(3) >= 3, advice.dice, **figures)
                seen.add(kind)
    assert seen == set(IN_ONE_TURN)


HOUSE = HouseRules()


def rank(roll):
    return hands(HOUSE)[0][strength(HOUSE, roll)].level


HANDS = {
    "higher-rank": lambda final, own, beat: rank(final) > rank(own),
    "better-hand": lambda final, own, beat: strength(HOUSE, final) > strength(HOUSE, own),
    "worse-hand": lambda final, own, beat: strength(HOUSE, final) < strength(HOUSE, own),
    "wins-the-pot": lambda final, own, beat: strength(HOUSE, final) > strength(HOUSE, beat),
    "wins-or-splits": lambda final, own, beat: strength(HOUSE, final) > strength(HOUSE, beat),
}


def test_the_reasons_for_a_poker_hand_count_the_throws():
    seen = set()
    duels = [((1, 2, 5, 6, 6), (3, 4, 4, 5, 5)), ((2, 2, 3, 3, 3), (1, 1, 2, 2, 4))]
    for own, beat in [*duels, ((1, 1, 1, 1, 1), (2, 2, 2, 2, 2))]:
        advice = rollwise.advise_hand(own, beat=beat, rolls_left=1)
        for ranked in advice.moves[1:]:
            found = explanation(advice, ranked.move)
            for kind, figures in found.causes + found.details:
                finals = slow.throws(getattr(figures["move"], "dice", own), 5)
                chance = sum(p for final, p in finals if HANDS[kind](final, own, beat))
                splits = sum(p for final, p in finals if final == beat)
                assert (figures["chance"], figures.get("tie_chance", splits)) == near(
                    (chance, splits)
                )
                seen.add(kind)
    assert seen >= set(HANDS) - {"better-hand"}


@pytest.mark.parametrize(
    ("exact", "other", "words"),
    [
        (True, 0.499999, "It hardly matters: standing is worse only by a hair."),
        (True, 0.49999, "That gives you a chance of 50.000%, against 49.999% after standing."),
        (False, 0.499, "The estimate can hardly tell that apart from standing."),
        (
            False,
            0.45,
            "That gives you an estimated chance of 50%, against 45% after standing.",
        ),
    ],
)
def test_two_chances_that_differ_never_read_alike(exact, other, words):
    advice = rollwise.advise("13244", for_="ls")._replace(exact=exact)
    margin = chance_margin(advice, Ranked(Keep(), 0.5, 0), Ranked(Stand(), other, 0.5 - other))
    assert str(worded(margin, None)) == words


def test_a_learned_reason_says_so_and_counts_the_extra_bonus_at_its_columns_rate():
    game = rollwise.game("triple-yahtzee")
    card = game.card({f"x{times}.five-of-a-kind": 50 for times in (1, 2, 3)})
    advice = rollwise.advise("66665", card=card, why=True)
    loss = next(ranked.loss for ranked in advice.moves if ranked.move == Keep(6, 6, 6))
    one_six = 1 - (5 / 6) ** 2
    assert in_short(advice, Keep(6, 6, 6)) == (
        f"Keep 6 6 6 6. By the estimate, keeping 6 6 6 is about {loss:.1f} points worse. The extra "
        f"bonus counts {300 * (one_six - one_six**2):.1f} points in favour of keeping 6 6 6 6."
    )


def test_every_text_has_a_claim_that_is_tested():
    elsewhere = {"better-estimate", "too-close-to-tell", "better-share"}
    elsewhere |= {"worse-by-estimate", "extra-bonus-counts"}
    assert set(TEXTS) == {*CLAIMS, *IN_ONE_TURN, *HANDS, *elsewhere}


def in_short(advice, against=None, poker=False):
    return " ".join(map(str, reasons(advice, against, poker).in_short))


def test_the_conclusion_comes_first():
    advice = rollwise.advise("11166", game="yahtzee", card="twos=6, fours=12")
    assert in_short(advice) == (
        "Keep 1 1 1. It is a close call: taking Full house is only 0.2 points worse. "
        "The main reason is the upper bonus: keeping 1 1 1 leaves you better placed for it. "
        "By keeping 1 1 1, you end up scoring Aces 69% of the time."
    )


def test_a_lead_is_not_final_while_the_opponent_has_a_turn():
    cards = {"card": "open=chance, total=190", "vs": "open=ones, total=200"}
    assert in_short(rollwise.advise("23446", rolls_left=0, **cards)).endswith(
        "After taking Chance you are 9 ahead, but an opponent has a turn in hand."
    )


def test_a_pair_of_aces_improves_unless_both_throws_miss():
    # A pair fails to improve on 60 of 216 throws, and any better hand with two aces wins.
    assert f"{1 - (60 / 216) ** 2:.1%}" == "92.3%"
    assert in_short(rollwise.advise_hand("AAK109", beat="KKQQJ"), Stand(), poker=True) == (
        "Keep A A. That takes 92.3% of the pot on average, against 0.0% after standing. "
        "By keeping A A, you end with a hand of a higher rank 92% of the time."
    )
