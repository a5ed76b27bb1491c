import json
import sys

import numpy as np
import pyarrow.parquet
import pytest
from pytest import approx

import rollwise
from helpers import SEEDS, house

FORMATS = SEEDS / "formats"


def test_a_version_1_parquet_export_opens_and_holds_what_the_npz_does(tmp_path):
    rollwise.export_table(tmp_path / "now.parquet", FORMATS / "rules-1.toml")
    for path in (FORMATS / "export-1.parquet", tmp_path / "now.parquet"):
        table = pyarrow.parquet.read_table(path)
        about = json.loads(table.schema.metadata[b"rollwise"])
        with np.load(FORMATS / "export-1.npz") as npz:
            assert (about["version"], about["boxes"]) == (1, list(npz["boxes"]))
            assert np.array_equal([table[box].to_numpy() for box in about["boxes"]], npz["open"].T)
            for name in ("armed", "upper", "value"):
                assert table[name].to_numpy() == approx(npz[name])


def test_a_large_export_has_every_state(tmp_path):
    rollwise.export_table(tmp_path / "states.parquet", "yahtzee")
    table = pyarrow.parquet.read_table(tmp_path / "states.parquet")
    is_empty = np.all([table[box.id].to_numpy() for box in rollwise.game("yahtzee").boxes], axis=0)
    assert len(table) == 536_448
    assert table["value"].to_numpy()[is_empty] == approx([254.5877], abs=1e-4)


@pytest.mark.parametrize("saves", [False, True])
def test_a_box_may_be_named_as_another_column_is(tmp_path, saves):
    boxes = {
        name: {"any": True, "points": "sum"} for name in ("value", "armed", "saved", "version")
    }
    game = house(dice=1, rolls=2, save_rerolls=saves, boxes=boxes)
    for suffix in ("parquet", "csv", "npz"):
        rollwise.export_table(tmp_path / f"states.{suffix}", game)
    if saves:
        names = [
            "open_value",
            "open_armed",
            "open_saved",
            "version",
            "armed",
            "upper",
            "saved",
            "value",
        ]
    else:
        names = ["open_value", "open_armed", "saved", "version", "armed", "upper", "value"]
    table = pyarrow.parquet.read_table(tmp_path / "states.parquet")
    text = np.genfromtxt(tmp_path / "states.csv", delimiter=",", names=True)
    assert table.column_names == list(text.dtype.names) == names
    with np.load(tmp_path / "states.npz") as npz:
        assert (list(npz["boxes"]), npz["version"]) == (list(boxes), 1)
        for found in (table, text):
            assert np.array_equal(found["open_value"], npz["open"][:, 0])
            assert np.array_equal(found["value"], npz["value"])
    if not saves:  # One die, kept at 4 or more, is worth 4.25.
        assert text["value"] == approx(4.25 * sum(text[name] for name in names[:4]))


def test_without_pyarrow_the_message_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(rollwise.InputError, match="needs the extra parquet"):
        rollwise.export_table(tmp_path / "states.parquet")
