"""Classic poker dice."""

import random
from collections import Counter
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from pytest import approx

import rollwise
import slow
from rollwise import HouseRules, InputError, Keep, Stand
from rollwise.goals.showdown import Seat, turn_of
from rollwise.model.budget import Moment
from rollwise.model.turn import Turn
from rollwise.rules.dice import read_dice
from rollwise.rules.hands import hand_name, hands, strength
from rollwise.rules.lattice import keeps_of, lattice

ROLLS = dict(slow.throws((), 5))
RANKINGS = [
    HouseRules(straights=straights, kickers=kickers, wild=wild)
    for straights, kickers, wild in product(["high", "normal", "none"], [True, False], [None, 1, 6])
]


@cache
def key(house, roll):
    """A hand's worth by brute force, written apart from the product's."""
    if house.wild:
        natural = HouseRules(straights=house.straights, kickers=house.kickers)
        fixed = tuple(die for die in roll if die != house.wild)
        return max(key(natural, made) for made, _ in slow.throws(fixed, 5))
    ordered = sorted(roll, key=lambda die: (roll.count(die), die), reverse=True)
    if house.straights != "none" and roll in [(1, 2, 3, 4, 5), (2, 3, 4, 5, 6)]:
        return (15 if house.straights == "high" else 12), ordered
    # Counting the ordered pairs of equal dice ranks the shapes: 5, 7, 9, 11, 13, 17 and 25.
    pairs = sum(map(roll.count, roll))
    return pairs, [die for die in ordered if house.kickers or roll.count(die) > 1]


def test_the_7776_rolls_fall_into_the_known_ranks():
    known, counts = hands(HouseRules())[0], Counter()
    for roll, chance in ROLLS.items():
        counts[known[strength(HouseRules(), roll)].rank] += round(7776 * chance)
    assert counts == {
        "five of a kind": 6,
        "four of a kind": 150,
        "full house": 300,
        "straight": 240,
        "three of a kind": 1200,
        "two pairs": 1800,
        "one pair": 3600,
        "bust": 480,
    }


@pytest.mark.parametrize("house", RANKINGS, ids=str)
def test_every_pair_of_rolls_compares_as_by_brute_force(house):
    both = [(strength(house, roll), key(house, roll)) for roll in ROLLS]
    for (ours, theirs), (other_ours, other_theirs) in product(both, both):
        assert (ours < other_ours) == (theirs < other_theirs)


@pytest.mark.parametrize(
    ("better", "worse"), [("AA10109", "KKQQJ"), ("QQJJ9", "QQ99A"), ("99910 10", "10JQKA")]
)
def test_groups_count_before_spare_dice(better, worse):
    assert strength(HouseRules(), read_dice(better)[0]) > strength(
        HouseRules(), read_dice(worse)[0]
    )


@pytest.mark.parametrize(
    ("dice", "name"),
    [
        ("AA1010K", "two pairs, aces and tens, with a king"),
        ("66225", "two pairs, sixes and twos, with a five"),
        ("999KA", "three of a kind, nines, with an ace and a king"),
        ("JJJQQ", "a full house, jacks over queens"),
        ("9TJQK", "a straight, king high"),
        ("9TJQA", "a bust, ace high"),
    ],
)
def test_a_hand_is_named_in_the_faces_typed(dice, name):
    assert rollwise.advise_hand(dice).hand == name


def test_a_wild_face_is_named_as_what_it_makes():
    assert hand_name(HouseRules(wild="9"), (1, 1, 5, 5, 6)) == "four of a kind, kings, with an ace"


def test_the_first_of_two_gets_0_4625793():
    assert rollwise.seats(2).shares[0] == approx(0.4625793, abs=5e-8)


def test_five_alike_comes_347897_times_in_7558272():
    five_alike = (lattice(5).counts.max(axis=1) == 5).astype(float)
    assert Turn(5, lambda now: five_alike, 0).value(Moment(2)) == approx(
        347897 / 7558272, abs=1e-15
    )


@pytest.mark.parametrize("leader_sets_rolls", [False, True])
@pytest.mark.parametrize("house", RANKINGS, ids=str)
def test_the_shares_add_up_to_one(house, leader_sets_rolls):
    house = HouseRules(**vars(house) | {"leader_sets_rolls": leader_sets_rolls})
    seats = rollwise.seats(3, house=house)
    assert (sum(seats.shares), sum(seats.ranks.values())) == approx((1, 1), abs=1e-10)


def test_ten_shares_add_up_to_one():
    assert sum(rollwise.seats(10).shares) == approx(1, abs=1e-10)


@pytest.mark.parametrize(("beat", "tied"), [((2, 2, 5, 5, 6), 1), ((3, 3, 3, 3, 1), 3)])
@pytest.mark.parametrize("house", [HouseRules(), HouseRules(kickers=False, wild=2)], ids=str)
def test_the_last_seat_agrees_with_the_slow_turn(house, beat, tied):
    def share(roll):
        mine, best = key(house, roll), key(house, tuple(sorted(beat)))
        return 1 / (tied + 1) if mine == best else float(mine > best)

    keep_value = slow.turn(5, share)
    for move in rollwise.advise_hand("23355", beat=beat, tied=tied, house=house).moves:
        value = share((2, 3, 3, 5, 5)) if move.move == Stand() else keep_value(move.move.dice, 2)
        assert move.value == approx(value, abs=1e-10)
        assert move.value == approx(move.win + move.tie / (tied + 1), abs=1e-10)
        assert move.win + move.tie + move.lose == approx(1)


@pytest.mark.parametrize("holders", [1, 2, 5])
@pytest.mark.parametrize("house", RANKINGS, ids=str)
def test_the_rule_and_not_rounding_decides_between_equal_keeps(house, holders):
    """Which of two equal keeps the last player takes changes everyone else's chances."""
    keeps, (known, strengths) = lattice(5), hands(house)
    sign = np.sign(strengths[:, None] - np.arange(len(known)))
    # Shares times (holders + 1), and times 7776 for each throw, are whole numbers below 2**53.
    best = stand = np.select([sign > 0, sign == 0], [holders + 1.0, 1.0])
    within = [sorted(map(keeps.index.get, [roll, *keeps_of(roll)]))[::-1] for roll in keeps.rolls]
    turn = turn_of(Seat(house, 3, 0, holders))
    for found in (turn.best_keeps(Moment(1)), turn.best_keeps(Moment(2))):
        stand = stand * 7776
        values = np.vstack([np.rint(keeps.chances * 7776) @ best, stand])
        assert (found == [np.take(some, values[some].argmax(axis=0)) for some in within]).all()
        best = np.array([values[some].max(axis=0) for some in within])


@pytest.mark.parametrize(
    "house", [HouseRules(), HouseRules(kickers=False, leader_sets_rolls=True)], ids=str
)
def test_a_seeded_simulation_agrees_with_the_shares(house):
    stream, games, won = random.Random(5), 3000, [0, 0, 0]

    @cache
    def best(roll, left, beat, tied, after, took):
        how = {"beat": beat, "tied": tied, "players_after": after, "leader_took": took}
        return rollwise.advise_hand(roll, rolls_left=left, house=house, **how).best

    for _ in range(games):
        table, took = [], None
        for seat in range(3):
            beat = max(table, key=lambda roll: key(house, roll), default=None)
            tied = sum(key(house, roll) == key(house, beat) for roll in table) or None
            kept, rolls = (), took or 3
            for left in reversed(range(rolls)):
                roll = tuple(sorted(kept + tuple(stream.choices(range(1, 7), k=5 - len(kept)))))
                if not left or (move := best(roll, left, beat, tied, 2 - seat, took)) == Stand():
                    break
                kept = move.dice
            took = rolls - left if house.leader_sets_rolls and not table else took
            table.append(roll)
        keys = [key(house, roll) for roll in table]
        for seat in range(3):
            won[seat] += (keys[seat] == max(keys)) / keys.count(max(keys)) / games
    assert won == approx(rollwise.seats(3, house=house).shares, abs=3 * (0.25 / games) ** 0.5)


def test_two_rolls_give_the_published_figures():
    assert rollwise.seats(2, rolls=2).shares[0] == approx(0.478479, abs=5e-7)
    hidden = rollwise.advise_hand("22355", rolls=2).moves[0]
    assert (hidden.move, hidden.value) == (Keep(2255), approx(0.442648, abs=5e-7))
    seen = rollwise.advise_hand("22345", vs="66612", rolls=2).moves[0]
    assert (seen.move, seen.value) == (Keep(2345), approx(0.185185, abs=5e-7))


def slow_best(share, roll, rerolls):
    """What a roll is worth, and each keep. `share` takes a roll and the rerolls left."""

    @cache
    def keep(kept, left):
        return sum(chance * best(made, left - 1) for made, chance in slow.throws(kept, 5))

    @cache
    def best(roll, left):
        kept = {part for size in range(5 if left else 0) for part in combinations(roll, size)}
        return max([share(roll, left), *(keep(part, left) for part in kept)])

    return best(roll, rerolls), keep


@pytest.mark.parametrize(
    "house",
    [
        HouseRules(rolls=2),
        HouseRules(rolls=3, kickers=False, leader_sets_rolls=True),
        HouseRules(rolls=2, wild=2, straights="high"),
    ],
    ids=str,
)
def test_the_first_player_in_the_open_agrees_with_brute_force(house):
    mine, shown, rerolls = (2, 2, 3, 4, 5), (1, 3, 3, 6, 6), house.rolls - 1

    @cache
    def against(hand, their_rerolls):
        def theirs(roll, _):
            points, ordered = key(house, roll)
            return 0.5 if (points, tuple(ordered)) == hand else (points, tuple(ordered)) > hand

        return 1 - slow_best(theirs, shown, their_rerolls)[0]

    def share(roll, left):
        points, ordered = key(house, roll)
        return against((points, tuple(ordered)), rerolls - left * house.leader_sets_rolls)

    _, keep = slow_best(share, mine, rerolls)
    for move in rollwise.advise_hand(mine, vs=shown, house=house).moves:
        value = share(mine, rerolls) if move.move == Stand() else keep(move.move.dice, rerolls)
        assert move.value == approx(value, abs=1e-10)
        assert move.value == approx(move.win + move.tie / 2, abs=1e-10)


@pytest.mark.parametrize("sets_rolls", [False, True])
def test_the_seats_in_the_open_are_the_mean_over_both_first_rolls(sets_rolls):
    house = HouseRules(rolls=2, in_the_open=True, kickers=False, leader_sets_rolls=sets_rolls)
    first = Seat(house, 2, 1, 0)
    mean = sum(
        chance * turn_of(first._replace(shown=lattice(5).roll_number(shown))).value(Moment(1))[0]
        for shown, chance in ROLLS.items()
    )
    seats = rollwise.seats(house=house)
    assert (seats.shares[0], sum(seats.ranks.values())) == approx((mean, 1), abs=1e-10)


def test_with_one_roll_the_seats_are_equal_and_the_better_hand_wins():
    for in_the_open in (False, True):
        seats = rollwise.seats(house=HouseRules(rolls=1, in_the_open=in_the_open))
        assert seats.shares == approx((0.5, 0.5))
        assert seats.ranks["five of a kind"] == approx(1 - (1 - 6 / 7776) ** 2)


def test_a_sure_winner_stands():
    assert rollwise.advise_hand("AAAA9", beat="KKQQJ").best == Stand()


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"beat": "55443"}, "One hand is in pips"),
        ({"beat": "KKQQ"}, "In the hand to beat: 4 dice given"),
        ({"tied": 2}, "add `beat=`"),
        ({"players_after": 10}, "from 1 to 9"),
        ({"beat": "KKQQJ", "tied": 5, "players_after": 5}, "11 players, but the limit is 10"),
        ({"beat": "KKQQJ", "house": HouseRules(leader_sets_rolls=True)}, "Add `leader_took=`"),
        ({"beat": "KKQQJ", "leader_took": 2, "rolls_left": 2}, "from 0 to 1"),
        ({"rolls": 2, "rolls_left": 2}, "from 0 to 1"),
        ({"rolls": 0}, "from 1 to 5"),
        ({"vs": "KKQQJ", "beat": "KKQQJ"}, "not both"),
        ({"vs": "KKQQJ", "players_after": 2}, "for two players, not 3"),
        ({"vs": "KKQQ"}, "other player's dice: 4 dice given"),
        ({"house": HouseRules(in_the_open=True)}, "Add `vs=`"),
    ],
)
def test_a_wrong_question_gets_its_cause(how, message):
    with pytest.raises(InputError, match=message):
        rollwise.advise_hand("AAK109", **how)
