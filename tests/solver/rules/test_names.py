import pytest

import rollwise
from helpers import SEEDS
from rollwise.base.text import decode

UPPER = "ones twos threes fours fives sixes"
YATZY = f"{UPPER} one-pair two-pairs 3k 4k ss ls fh chance"


@pytest.mark.parametrize(
    ("game", "names", "boxes"),
    [
        ("yatzy", "3ofKind, quadruple, short straight, long straight", "3k 4k ss ls"),
        ("yahtzee", "1er, 2er, 3er, 4er, 5er, 6er, 3er Pasch, Kl. Straße", f"{UPPER} 3k ss"),
        ("maxi-yatzy", "hel stege, tre par, femtal, villa, torn", "fs 3p 5k castle tower"),
        ("yahtzee", "as, deux, trois, quatre, cinq, six, brelan, carré", f"{UPPER} 3k 4k"),
        ("yahtzee", "full, petite suite, grande suite, yams", "fh ss ls 5k"),
        ("yacht", "unos, doses, treses, cuatros, cincos, seises, póker", f"{UPPER} 4k"),
        ("generala", "escalera, generala, doble generala", "straight 5k double-generala"),
        (
            "yatzy",
            "ykköset, kakkoset, kolmoset, neloset, viitoset, kuutoset, pari, kaksi paria, "
            "kolme samaa, neljä samaa, pieni suora, iso suora, täyskäsi, sattuma",
            YATZY,
        ),
        (
            "yatzy",
            "enere, toere, treere, firere, femmere, seksere, et par, to par, tre like, fire ens, "
            "lille straight, stor straight, hus, sjanse",
            YATZY,
        ),
        ("maxi-yatzy", "hus, fuldt hus", "castle fh"),
        ("dice-poker", "kiçik düz, böyük düz, şans", "ss ls chance"),
    ],
)
def test_a_box_is_known_in_each_language(game, names, boxes):
    card = rollwise.game(game).card
    for name, box in zip(names.split(", "), boxes.split(), strict=True):
        assert card({"open": [name]}) == card({"open": [box]})


@pytest.mark.parametrize("typed", ["ones=-2, twos=-4", "ones -2; twos −4", "ones=-2 twos=-4"])
def test_points_may_be_negative_where_the_rules_say_so(tmp_path, typed):
    school = rollwise.game(SEEDS / "rules/school.toml")
    (tmp_path / "sheet").write_text(typed.replace("; ", "\n"), "utf-8")
    assert school.card(typed).points[:2] == school.card(tmp_path / "sheet").points[:2] == (-2, -4)


@pytest.mark.parametrize("typed", ["ettor=4 saved=2", "ettor 4\nsaved 2", '{"1s": 4, "saved": 2}'])
def test_a_card_may_have_saved_rerolls(tmp_path, typed):
    game = rollwise.game("maxi-yatzy-swedish")
    (tmp_path / "sheet").write_text(typed)
    assert game.card(typed).saved == game.card(tmp_path / "sheet").saved == 2


@pytest.mark.parametrize("text", ["3 ✓", "1s,2 ⚀⚀⚂⚃⚅", "x –", "Box,小明\nOnes,1"])
def test_a_few_symbols_are_not_taken_for_another_encoding(text):
    assert decode(text.encode()) == decode(text.encode("utf-16")) == text


@pytest.mark.parametrize("text", ["", "1", "{}", "å", "1s,2"])
def test_the_shortest_texts_are_decoded(text):
    assert decode(text.encode()) == decode(text.encode("utf-16")) == text
