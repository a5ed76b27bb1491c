import pickle

import pytest

import rollwise
from rollwise import InputError

POKER, YAHTZEE = rollwise.game(), rollwise.game("yahtzee")


@pytest.mark.parametrize(
    "typed",
    [
        "ones=3,three-of-a-kind=22,five-of-a-kind=0",
        "ACES = 3; 3 of a Kind: 22; Yahtzee: x",
        "ones=3 trips=22 yacht=-",
        "1s 3, 3oak 22.0, 5k 0,",
        "ettor=3\ntretal=22\nyatzy=0\nchans=",
        "Einser=3, Dreierpasch=22, Kniffel=0",
        '{"ones": 3, "3k": 22, "five_of_a_kind": "x", "chance": null}',
        {"ones": 3.0, "three of a kind": "22", "five-of-a-kind": 0},
        "ones=3, 3k=22, 5k=0, upper=3, total=25",
    ],
)
def test_a_card_is_read_however_it_is_typed(typed):
    assert str(POKER.card(typed)) == "ones=3, three-of-a-kind=22, five-of-a-kind=0"


@pytest.mark.parametrize(
    "typed",
    [
        "open=sixes+full-house, upper=48, total=103",
        "open=sixes,full house,upper=48,total=103",
        "open: sixes and full house, upper=48, total=103",
        "open=6s fh upper=48 total=103",
        "Total: 103; Upper: 48; Open: FH + Sixes",
        {"open": ["sixes", "fh"], "upper": 48, "total": 103},
    ],
)
def test_the_short_form_is_read_however_it_is_typed(typed):
    assert str(YAHTZEE.card(typed)) == "open=sixes+full-house, upper=48, total=103"


@pytest.mark.parametrize(
    ("game", "name", "box"),
    [
        ("dice-poker", "Dreier", "threes"),
        ("dice-poker", "dreierp", "three-of-a-kind"),
        ("dice-poker", "GROSSE STRASSE", "large-straight"),
        ("dice-poker", "Sm. Straight", "small-straight"),
        ("dice-poker", "big straight", "large-straight"),
        ("dice-poker", "choice", "chance"),
        ("dice-poker", "quads", "four-of-a-kind"),
        ("dice-poker", "fu", "full-house"),
        ("yatzy", "två par", "two-pairs"),
        ("yatzy", "par", "one-pair"),
        ("maxi-yatzy", "yatzy", "six-of-a-kind"),
        ("maxi-yatzy", "super house", "castle"),
    ],
)
def test_a_box_has_many_names(game, name, box):
    assert rollwise.game(game).card(f"open={name}").open == (box,)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("full-house=20", "Full house cannot hold 20 in Dice Poker: it is 0 or 25."),
        ("chance=0", "Chance cannot hold 0 in Dice Poker: it is 5 to 30."),
        ("four=4", '"four" could be fours or four-of-a-kind.'),
        ("s=6", '"s" could be sixes or small-straight.'),
        ("chanse=20", "Did you mean chance?"),
        ("ones=3, aces=2", "Ones is given twice"),
        ('{"ones": 3, "ones": 2}', "given twice"),
        ("open=ones+1s", "Ones is given twice"),
        ("open=ones, ones=3", "both open and filled"),
        ("ones", "has no points"),
        ("ones=3, bonus=35", "leave it out"),
        ("ones=3.5", "must be a whole number"),
        ("ones=-3", "Ones cannot hold -3"),
        ({"ones": True}, "must be a whole number"),
        ("two-pairs=18, ones=1", "fit kismet, maxi-yatzy, maxi-yatzy-swedish, yatzy or"),
        ("5k=50, ones=5, extra-bonus=100", "has no extra bonus"),
        ("ones=3, total=50", "the boxes add up to 3"),
        ("open=ones+twos+threes+fours+fives, upper=7", "upper cannot be 7"),
        ("open=chance, upper=60, total=50", "total cannot be 50"),
        ("open=chance, total=900", "total cannot be 900"),
        ("open=", "The card is full"),
        ("ones=3," * 1000, "at most 4,096 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_wrong_card_gets_its_cause(typed, message):
    with pytest.raises(InputError) as error:
        rollwise.advise("13244", card=typed)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("card", "goal", "missing"),
    [
        ("open=sixes+5k", {}, "Add upper=N"),
        ("open=chance", {}, "Add five-of-a-kind=50 or five-of-a-kind=0"),
        ("open=5k", {"target": 200}, "Add total=N to your card"),
        ("open=5k, total=200", {"vs": "open=5k"}, "Add total=N to each opponent's card"),
    ],
)
def test_what_the_move_depends_on_is_never_guessed(card, goal, missing):
    with pytest.raises(InputError, match=missing):
        rollwise.advise("13244", card=card, game=YAHTZEE, **goal)


def test_the_upper_subtotal_is_not_asked_for_once_it_cannot_matter():
    short, full = "open=5k+chance", "open=5k+chance, upper=70, total=200"
    to_come, final = (rollwise.advise("13244", card=c, game=YAHTZEE) for c in (short, full))
    assert to_come.moves[0].value + 200 == pytest.approx(final.moves[0].value)
    assert to_come.to_json()["to_come"]


def test_exactly_the_threshold_earns_the_bonus():
    card = YAHTZEE.card("open=ones+5k, upper=60, total=200")
    assert (card.fill("ones", "11123").total, card.fill("ones", "11223").total) == (238, 202)


def test_an_extra_bonus_needs_a_scored_yahtzee_and_a_later_box():
    for typed in (
        "5k=0, ones=5, extra-bonus=100",
        "5k=50, extra-bonus=100",
        "5k=50, 1s=5, extra-bonus=50",
    ):
        with pytest.raises(InputError, match="extra-bonus cannot be"):
            YAHTZEE.card(typed)


def test_with_poker_faces_kings_are_fives_and_aces_is_refused():
    assert POKER.card().fill("kings", "KKK109") == POKER.card("fives=15")
    with pytest.raises(InputError, match="could be ones or sixes"):
        rollwise.advise("AAK109", card="aces=3")
    with pytest.raises(InputError, match="could be ones or sixes"):
        POKER.card().fill("aces", "AAK109")


def test_a_card_is_a_value():
    card = YAHTZEE.card("ones=3")
    filled = card.fill("sixes", "66621")
    assert (card.total, filled.total) == (3, 21)
    assert {filled} == {pickle.loads(pickle.dumps(filled)), YAHTZEE.card("sixes=18, ones=3")}
    with pytest.raises(InputError, match="already filled"):
        filled.fill("ones", "11111")
    with pytest.raises(InputError, match="is for Yahtzee, not for Yatzy"):
        rollwise.advise("13244", card=card, game="yatzy")
