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


def test_a_box_cannot_have_a_columns_name(tmp_path):
    game = house(dice=1, boxes={"value": {"any": True, "points": "sum"}})
    with pytest.raises(rollwise.InputError, match="rename that box"):
        rollwise.export_table(tmp_path / "states.parquet", game)
    assert not list(tmp_path.iterdir())


def test_without_pyarrow_the_message_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(rollwise.InputError, match="needs the extra parquet"):
        rollwise.export_table(tmp_path / "states.parquet")
