import numpy as np
import pytest

import rollwise
from rollwise.rules.dice import read_dice


@pytest.mark.parametrize(
    "typed",
    [
        *("13244", "1 3 2 4 4", "1,3,2,4,4", "1-3-2-4-4", "[1, 3, 2, 4, 4]", "⚀⚂⚁⚃⚃", " 132 44\n"),
        *("１３２４４", "1–3–2–4–4", "'13244'", 13244, [1, 3, 2, 4, 4], ("1", "3", "2", "4", "4")),
        *(np.array([1, 3, 2, 4, 4]), [1.0, 3.0, 2.0, 4.0, 4.0], "1.3.2.4.4", "1. 3. 2. 4. 4."),
    ],
)
def test_pips_are_read_however_they_are_typed(typed):
    assert read_dice(typed) == ((1, 3, 2, 4, 4), False)


@pytest.mark.parametrize(
    ("typed", "dice"),
    [
        ("AAK109", (6, 6, 5, 2, 1)),
        ("aakt9", (6, 6, 5, 2, 1)),
        ("A A K 10 9", (6, 6, 5, 2, 1)),
        ("10 10 10 9 9", (2, 2, 2, 1, 1)),
        ("10101099", (2, 2, 2, 1, 1)),
        (["A", "J", "Q", 10, 9], (6, 3, 4, 2, 1)),
    ],
)
def test_poker_faces_stand_for_one_to_six(typed, dice):
    assert read_dice(typed) == (dice, True)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("1324", r"4 dice given \(1 3 2 4\), but Dice Poker uses 5"),
        ("", "0 dice given"),
        ("13247", 'No die shows "7"'),
        ("01234", 'No die shows "0"'),
        ("AAK12", "mixes pips with poker faces"),
        ("13249", "mixes pips with poker faces"),
        ([1, 2, 3, 4, 4.5], 'No die shows "4.5"'),
        ([12, 3, 4, 5], 'No die shows "12"'),
        ("1324\x1b", r'No die shows "\\x1b"'),
        (None, "is not a roll"),
        ("1" * 10**6, "is not a roll"),
    ],
    ids=range(11),
)
def test_wrong_dice_get_their_cause(typed, message):
    with pytest.raises(rollwise.InputError, match=message):
        rollwise.advise(typed)
