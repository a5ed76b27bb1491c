"""A table of points too large for float64, and the check of every new table."""

import numpy as np
import pytest
from pytest import approx

import rollwise
from helpers import house
from rollwise import RollwiseWarning, TableError
from rollwise.native import points as native
from rollwise.store import points
from rollwise_tables import Table

SAVING = house("crag", save_rerolls=True, upper_bonus={"threshold": 30, "points": 20})


class Killed(Exception):
    pass


@pytest.fixture
def layers(monkeypatch):
    """Counts the layers that are solved, and stops the solve at the one in `layers.stop_at`."""

    class Layers(list):
        stop_at = None

    solved, solve_rows = Layers(), native.solve_rows

    def counted(table, rows, threads, report):
        if len(solved) == solved.stop_at:
            raise Killed
        solved.append(rows)
        solve_rows(table, rows, threads, report)

    monkeypatch.setattr(native, "solve_rows", counted)
    return solved


def test_a_huge_table_goes_on_from_its_sound_checkpoints(tables, monkeypatch, layers):
    exact = rollwise.solve(SAVING).value
    rollwise.remove_table(*rollwise.list_tables())
    monkeypatch.setattr(points, "HUGE", 1000)
    layers.clear()
    layers.stop_at = 5
    with pytest.raises(Killed):
        rollwise.solve(SAVING)
    assert [table.status for table in rollwise.list_tables()] == ["unfinished"]

    [checkpoint] = tables.glob("*.partial/2.rwt")
    checkpoint.write_bytes(checkpoint.read_bytes()[:-1])
    layers.clear()
    with pytest.warns(RollwiseWarning, match="checkpoint .* is cut off"):
        solved = rollwise.solve(SAVING)
    assert len(layers) == 8 - 4
    assert solved.value == approx(exact, abs=1e-4)
    assert np.asarray(Table(solved.path).arrays["values"]).dtype == np.float32
    assert [table.status for table in rollwise.list_tables(verify=True)] == ["ok"]


def test_a_table_that_numpy_does_not_bear_out_is_not_stored(tables, monkeypatch):
    solve_rows = native.solve_rows

    def slightly_off(table, rows, threads, report):
        solve_rows(table, rows, threads, report)
        for line in table.lines_of(rows):
            line += 1e-6

    monkeypatch.setattr(native, "solve_rows", slightly_off)
    with pytest.raises(TableError, match="wrong values"):
        rollwise.solve("yacht")
    assert rollwise.list_tables() == []
