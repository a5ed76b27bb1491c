import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from pytest import approx

import rollwise
from rollwise import InputError, Keep, Score


def test_every_legal_move_comes_once_and_best_first():
    moves = rollwise.advise("13244").moves
    assert len({move.move for move in moves}) == len(moves) == 13 + 2 * 2 * 2 * 3 - 1
    assert [move.loss for move in moves] == sorted(move.loss for move in moves)
    assert Keep(1, 2, 3, 4, 4) not in {move.move for move in moves}


def test_of_equal_moves_scoring_comes_first():
    advice = rollwise.advise("12346", card="open=small-straight")
    assert [(move.move, move.loss) for move in advice.moves[:2]] == [
        (Score("small-straight"), 0),
        (Keep(1, 2, 3, 4), 0),
    ]


def test_advice_is_a_value():
    advice = rollwise.advise("13244", game="yahtzee")
    assert {pickle.loads(pickle.dumps(advice))} == {advice}


def test_a_batch_ranks_as_single_advice_does():
    random, game = np.random.default_rng(3), rollwise.game()
    dice, left = random.integers(1, 7, (300, 5)), random.integers(0, 3, 300)
    is_open = (random.random((300, 13)) < 0.2) | np.eye(13, dtype=bool)[random.integers(0, 13, 300)]
    batch = rollwise.advise_batch(dice, open=is_open, rolls_left=left)
    for roll, flags, rolls_left, values, best in zip(dice, is_open, left, *batch[:2], strict=True):
        card = {"open": [box.id for box, flag in zip(game.boxes, flags, strict=True) if flag]}
        advice = rollwise.advise(roll, card=card, rolls_left=rolls_left)
        held = Keep(roll[best >> np.arange(5) & 1 > 0])
        assert advice.best == (held if best < batch.holds else Score(game.boxes[best - 31].id))
        assert values[best] == approx(advice.moves[0].value - (advice.card.total or 0), abs=1e-9)


def test_an_empty_batch_has_an_empty_answer():
    assert rollwise.advise_batch(np.zeros((0, 5), int)).values.shape == (0, 44)


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"dice": [[1, 2, 3, 4, 7]]}, "dice must hold whole numbers from 1 to 6"),
        ({"dice": [[1, 2, 3, 4, 4.5]]}, "dice must hold whole numbers"),
        ({"dice": [[1, 2, 3, 4]]}, r"shape \(positions, 5\)"),
        ({"dice": [1, 2, 3, 4, 5]}, r"shape \(positions, 5\)"),
        ({"dice": [[1]]}, r"shape \(positions, 5\)"),
        ({"rolls_left": 3}, "from 0 to 2"),
        ({"open": False}, "Position 0: the card is full"),
        ({"open": [0] + [1] * 12}, "give upper"),
        ({"open": [0] + [1] * 12, "upper": 6}, "cannot add up"),
        ({"open": [1] * 11 + [0, 1]}, "give armed"),
        ({"armed": True}, "armed is set"),
    ],
)
def test_a_wrong_batch_gets_its_cause(how, message):
    with pytest.raises(InputError, match=message):
        rollwise.advise_batch(**{"dice": [[1, 2, 3, 4, 4]], "game": "yahtzee"} | how)


@pytest.mark.parametrize("pool", ["threads", "fork", "spawn"])
def test_the_library_works_from_threads_and_processes(tables, pool):
    if pool != "threads" and pool not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system cannot {pool}")
    games = ["dice-poker", "yacht", "yacht-dice"] * 3
    rollwise.solve("yacht")
    if pool == "threads":
        workers = ThreadPoolExecutor(8)
    else:
        workers = ProcessPoolExecutor(2, multiprocessing.get_context(pool))
    with workers:
        futures = [workers.submit(rollwise.advise, "13244", game=game) for game in games]
        futures += [workers.submit(rollwise.advise, "13244", target=200 + n) for n in range(3)]
        answers = [future.result() for future in futures]
    expected = [rollwise.advise("13244", game=game) for game in games]
    assert answers == expected + [rollwise.advise("13244", target=200 + n) for n in range(3)]


def test_answers_print_in_one_line_and_names_stay_text_in_a_notebook():
    game = rollwise.game({"name": "<b>Ours</b>", "dice": 1, "boxes": {"sixes": {"face": 6}}})
    advice, match = rollwise.advise("6", game=game), rollwise.Match.start(game, ["<b>Ann"], seed=1)
    assert repr(advice) == "<Advice house-rules, 6, rolls_left=2: sixes, for 6.00>"
    for answer in (advice, advice.card, rollwise.odds(game=game), rollwise.review(match)):
        assert len(repr(answer)) < 100
        assert "<td>" in answer._repr_html_() and "<b>" not in answer._repr_html_()


def test_a_rule_file_is_shown_beside_the_game_that_it_extends(cli, tmp_path):
    (tmp_path / "base.toml").write_text("dice = 1\nrolls = 1\n[boxes.sixes]\nface = 6\n")
    (tmp_path / "ours.toml").write_text('extends = "base.toml"\nbonus-rolls = 1\n')
    words = cli("games", tmp_path / "ours.toml")[1]
    assert "averages 1.83 points" in words and "averages 1.00 points" in words and "+0.83" in words
