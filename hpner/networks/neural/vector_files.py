"""Reading word vectors in GloVe's or word2vec's text format, a block of lines at a time."""

import json
import math
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer, models, normalizers

from hpner.networks.neural.vectors import PieceTable, WordVectors, in_levels, rescaled
from hpner.system.errors import InputError, shorten
from hpner.text.plain_files import read_lines

Floats = NDArray[np.float32]
Line = tuple[int, str]  # its number, and its text
_UNKNOWN = "[no such word]"
_NUMBERS_IN_A_BLOCK = 200_000


def file_vectors(path: Path) -> WordVectors:
    """Read a file. Of a word's lines the first counts, and a table with no capitals is uncased."""
    lines = _lines_of(path)
    first = next(lines, (0, ""))
    if re.fullmatch(r"\d+ \d+", first[1]):  # word2vec's count and size
        first = next(lines, (0, ""))
    size = len(first[1].split()) - 1
    if size < 2:
        raise InputError.at(path, None, "expected a word and its numbers on each line")

    lines = chain([first], lines)
    with tempfile.TemporaryFile() as file:
        table = _GrowingTable(file)
        table.add([_UNKNOWN], np.zeros((1, size), np.float32))
        for block in iter(lambda: list(islice(lines, 1 + _NUMBERS_IN_A_BLOCK // size)), []):
            table.add(*_words_and_vectors(path, block, size))
        return WordVectors((table.finished(size),), path.name)


class _GrowingTable:
    """Its blocks wait in a file until their spread is known, and only 8 bits stay in memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._rows: dict[str, int] = {}
        self._sum = 0.0
        self._sum_of_squares = 0.0

    def add(self, words: Sequence[str], vectors: Floats) -> None:
        new = []
        for place, word in enumerate(words):
            if word not in self._rows:
                self._rows[word] = len(self._rows)
                new.append(place)
        vectors = vectors[new]
        np.save(self._file, vectors)
        self._sum += vectors.sum(dtype=np.float64)
        self._sum_of_squares += np.square(vectors, dtype=np.float64).sum()

    def finished(self, size: int) -> PieceTable:
        levels = torch.empty(len(self._rows), size, dtype=torch.int8)
        scales = torch.empty(len(self._rows))
        count = levels.numel()
        variance = (self._sum_of_squares - self._sum**2 / count) / (count - 1)
        spread = torch.tensor(math.sqrt(max(variance, 0.0)))
        self._file.seek(0)
        start = 0
        while start < len(levels):
            block = rescaled(torch.from_numpy(np.load(self._file)), spread)
            rows = slice(start, start + len(block))
            levels[rows], scales[rows] = in_levels(block, PieceTable.largest_level)
            start = rows.stop
        return PieceTable(_tokenizer_json(self._rows), levels, scales)


def _lines_of(path: Path) -> Iterator[Line]:
    lines = read_lines(path, "UTF-8")  # --encoding is for the corpus alone
    for number, line in enumerate(map(str.rstrip, lines), start=1):
        if line:
            yield number, line.replace("\t", " ")


def _words_and_vectors(path: Path, block: list[Line], size: int) -> tuple[Sequence[str], Floats]:
    """Parse a block at once or, if any line of it is unusual, line by line."""
    words, _, numbers = zip(*(line.partition(" ") for _, line in block), strict=True)
    if all(numbers):
        with suppress(ValueError):
            vectors = np.loadtxt(numbers, np.float32, comments=None, delimiter=" ", ndmin=2)
            if vectors.shape == (len(block), size) and np.isfinite(vectors).all():
                return words, vectors
    words, rows = zip(*(_word_and_vector(path, *line, size) for line in block), strict=True)
    return words, np.stack(rows)


def _word_and_vector(path: Path, number: int, line: str, size: int) -> tuple[str, Floats]:
    word, *numbers = line.rsplit(" ", size)  # GloVe's largest table has words that hold a space
    has_more = re.search(r" -?\d+(\.\d+)?(e-?\d+)?$", word)
    with suppress(ValueError), np.errstate(over="ignore"):
        vector = np.array(numbers, dtype=np.float32)
        if len(vector) == size and np.isfinite(vector).all() and not has_more:
            return word, vector
    raise InputError.at(path, number, f"expected a word and {size} numbers, not {shorten(line)}")


def _tokenizer_json(rows: dict[str, int]) -> str:
    """Describe a tokenizer that gives each word its row. Building it would copy every word."""
    tokenizer = Tokenizer(models.WordLevel({}, unk_token=_UNKNOWN))
    if not any(word.istitle() and word.isalpha() for word in rows):
        tokenizer.normalizer = normalizers.Lowercase()
    parts = json.loads(tokenizer.to_str())
    parts["model"]["vocab"] = rows
    return json.dumps(parts, ensure_ascii=False, separators=(",", ":"))
