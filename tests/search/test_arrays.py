import mmap

import numpy as np
import pytest

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.search.store.arrays import Access, load, pack


@pytest.mark.parametrize("access", [None, *Access])
def test_arrays_of_any_size_come_back_however_they_are_to_be_read(tmp_path, access):
    path, rng = tmp_path / "some.arrays", np.random.default_rng(0)
    for size in range(mmap.PAGESIZE - 120, mmap.PAGESIZE, 8):  # one file ends with its page
        arrays = {
            "odd": rng.integers(0, 9, 3, np.uint16),
            "bytes": rng.integers(0, 256, size, np.uint8),
            "empty": np.empty(0, np.int64),
        }
        path.write_bytes(b"".join(pack(arrays)))
        loaded = load(path, dict.fromkeys(arrays, access) if access else {})
        assert {k: v.tolist() for k, v in loaded.items()} == {
            k: v.tolist() for k, v in arrays.items()
        }


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-8], lambda b: b"\xff" * 8 + b[8:]])
def test_a_damaged_file_is_named(tmp_path, damage):
    path = tmp_path / "some.arrays"
    path.write_bytes(damage(b"".join(pack({"numbers": np.arange(100)}))))
    with pytest.raises(CorpusMapError, match=r"some\.arrays is damaged"):
        load(path, {"numbers": Access.WHOLE})
