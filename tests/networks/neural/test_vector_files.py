import tracemalloc

import numpy as np
import pytest

from hpner.networks.neural import vector_files
from hpner.networks.neural.vector_files import file_vectors
from hpner.networks.storage import weights
from hpner.system.errors import InputError


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    monkeypatch.setattr(vector_files, "_NUMBERS_IN_A_BLOCK", 1_000)


def lines_of(words, table):
    return [" ".join([word, *map(str, row)]) for word, row in zip(words, table, strict=True)]


def test_blocks_make_one_table_of_one_scale_in_which_a_words_first_line_counts(write):
    table = np.random.default_rng(0).normal(size=(60, 100)) * np.arange(1, 61)[:, None]
    words = [f"w{number}" for number in range(56)] + ["#", '"', "at home", "zoë"]
    repeated = lines_of(words[:30], 1000 * table[30:])
    path = write("\n".join([*lines_of(words, table), *repeated]), "vectors.txt")
    vectors = weights.unpack_vectors(weights.pack_vectors(file_vectors(path)))
    expected = table * 0.5 / np.vstack([table, np.zeros(100)]).std()
    errors = np.abs(vectors(words).numpy() - expected).max(axis=1)
    assert (errors < np.abs(expected).max(axis=1) / 200).all()


@pytest.mark.parametrize("row", ["b", "b 1", "b 1  2", "b 1 1e39", "b 1,5 2,5"])
def test_a_bad_line_in_a_later_block_is_named(write, row):
    path = write("601 2\n\n" + "a 1 2\n" * 600 + row, "vectors.txt")
    with pytest.raises(InputError, match=r"vectors\.txt:603: expected a word and 2 numbers"):
        file_vectors(path)


def test_reading_takes_less_memory_than_the_table_in_32_bits(write):
    table = np.random.default_rng(0).integers(-99, 99, size=(1_000, 300))
    path = write("\n".join(lines_of(map(str, range(1_000)), table)), "vectors.txt")
    tracemalloc.start()
    try:
        file_vectors(path)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 4 * table.size
