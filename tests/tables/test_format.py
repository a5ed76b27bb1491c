import json
import struct
import zlib

import numpy as np
import pytest

from rollwise_tables import DamagedTableError, Table, write_table

ARRAYS = {
    "big": np.arange(20_001) / 7,
    "none": np.zeros(0, np.float32),
    "small": np.arange(3, dtype=np.int32),
}


@pytest.fixture
def path(tmp_path):
    write_table(tmp_path / "t.rwt", {"note": "å"}, ARRAYS)
    return tmp_path / "t.rwt"


def test_what_is_written_is_read(path):
    table = Table(path)
    assert table.meta == {"note": "å"}
    for name, array in ARRAYS.items():
        assert np.array_equal(table.arrays[name], array)
        assert not np.asarray(table.arrays[name]).flags.writeable


def test_the_documented_format_is_enough_to_read_it(path):
    data = path.read_bytes()
    magic, version, length, checksum = struct.unpack_from("<8sIII", data)
    assert (magic, version, checksum) == (b"ROLLWISE", 1, zlib.crc32(data[20 : 20 + length]))
    offset, checksums = 20 + length, []
    for array in json.loads(data[20:offset])["arrays"]:
        values = np.frombuffer(data, array["type"], array["length"], offset)
        assert offset % 64 == 0
        assert np.array_equal(values, ARRAYS[array["name"]])
        end = offset + -(-values.nbytes // 64) * 64
        checksums += [zlib.crc32(data[n : min(n + 65536, end)]) for n in range(offset, end, 65536)]
        offset = end
    assert np.frombuffer(data, "<u4", offset=offset).tolist() == checksums


def test_no_flipped_bit_and_no_cut_goes_unseen(path):
    data = path.read_bytes()
    places = [*range(330), *range(330, len(data), 997), *range(len(data) - 150, len(data))]
    for place in places:
        flipped = data[:place] + bytes([data[place] ^ 1 << place % 8]) + data[place + 1 :]
        for damaged in (flipped, data[:place], data + bytes(place + 1)):
            path.unlink()
            path.write_bytes(damaged)
            with pytest.raises(DamagedTableError):
                Table(path).verify()


def test_only_the_blocks_that_are_used_are_checked(path):
    data = bytearray(path.read_bytes())
    data[100_000] ^= 1
    path.write_bytes(data)
    big = Table(path).arrays["big"]
    assert big.take(np.array([7, 20_000])).tolist() == [1, 20_000 / 7]
    with pytest.raises(DamagedTableError):
        big.take(np.array([10_000]))
