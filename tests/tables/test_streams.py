"""Writing and reading a table a part at a time."""

import weakref

import numpy as np
import pytest
from hypothesis import given, strategies as st

from rollwise_tables import DamagedTableError, Streamed, TableReader, format, write_table

NUMBERS = np.arange(70_000, dtype=np.float32)
places = st.one_of(st.integers(0, len(NUMBERS)), st.sampled_from([16_383, 16_384, 32_768]))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("streams") / "whole.rwt"
    write_table(path, {}, {"first": NUMBERS, "second": np.arange(3)})
    return path


@given(st.lists(places, max_size=5))
def test_an_array_in_parts_makes_the_same_file(whole, edges):
    parts = Streamed(np.float32, len(NUMBERS), np.split(NUMBERS, sorted(edges)))
    path = whole.with_name("parts.rwt")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(format, "_BLOCKS_PER_FLUSH", 2)
        write_table(path, {}, {"first": parts, "second": np.arange(3)}, durable=False)
    assert path.read_bytes() == whole.read_bytes()


def test_a_part_is_let_go_before_the_next_is_made(tmp_path):
    held = []

    def part(_):
        assert not any(earlier() is not None for earlier in held)
        numbers = NUMBERS.copy()
        held.append(weakref.ref(numbers))
        return numbers

    parts = Streamed(np.float32, 3 * len(NUMBERS), map(part, range(3)))
    write_table(tmp_path / "t.rwt", {}, {"parts": parts}, durable=False)
    assert len(held) == 3


def test_parts_that_fall_short_leave_no_file(tmp_path):
    with pytest.raises(ValueError, match="came with 3"):
        write_table(tmp_path / "t.rwt", {}, {"parts": Streamed(np.int64, 4, [np.arange(3)])})
    assert not list(tmp_path.iterdir())


@given(places, places)
def test_a_stretch_is_refused_only_if_its_own_blocks_are_damaged(whole, one, other):
    start, stop = sorted([one, other])
    data, path = bytearray(whole.read_bytes()), whole.with_name("damaged.rwt")
    data[data.index(NUMBERS[20_000:20_002].tobytes())] ^= 1
    path.write_bytes(data)
    with path.open("rb") as file:
        if start < 32_768 and stop > 16_384:
            with pytest.raises(DamagedTableError, match="checksum"):
                TableReader(file).read("first", start, stop)
        else:
            assert np.array_equal(TableReader(file).read("first", start, stop), NUMBERS[start:stop])
