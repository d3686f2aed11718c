"""Reading half a million and two million tokens in each format: python -m benchmarks.reading"""

import csv
import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from pathlib import Path

import pyarrow
from pyarrow import parquet

import hpner
from benchmarks.common import conclude, corpus_path, machine, measured
from hpner.text.records import as_line, as_record
from hpner.text.schemes import iob2_tags
from hpner.text.sentences import Sentence

SIZES, MOST_BYTES, MOST_GROWTH = (500_000, 2_000_000), 10**9, 5


def columns(sentences: Sequence[Sentence]) -> Iterator[str]:
    for s in sentences:
        yield from map(
            " ".join, zip(s.tokens, s.pos or (), s.chunk or (), iob2_tags(s), strict=True)
        )
        yield ""


def doccano(sentences: Sequence[Sentence]) -> Iterator[str]:
    for record in map(as_record, sentences):
        spans = [[span["start"], span["end"], span["label"]] for span in record["spans"]]
        yield json.dumps({"text": record["text"], "label": spans})


def write_lines(lines: Callable[[Sequence[Sentence]], Iterator[str]]) -> Callable[..., None]:
    def write(path: Path, sentences: Sequence[Sentence]) -> None:
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines(sentences))

    return write


def write_csv(path: Path, sentences: Sequence[Sentence]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["sentence_id", "word", "tag"])
        for number, s in enumerate(sentences):
            writer.writerows((number, *row) for row in zip(s.tokens, iob2_tags(s), strict=True))


def write_parquet(path: Path, sentences: Sequence[Sentence]) -> None:
    table = {"tokens": [s.tokens for s in sentences], "ner_tags": [*map(iob2_tags, sentences)]}
    parquet.write_table(pyarrow.table(table), path)


WRITERS: dict[str, Callable[..., None]] = {
    "columns": write_lines(columns),
    "CSV": write_csv,
    "Prodigy": write_lines(lambda sentences: map(as_line, sentences)),
    "Parquet": write_parquet,
    "doccano": write_lines(doccano),
}


def repeated(sentences: Sequence[Sentence], tokens: int) -> Iterator[Sentence]:
    for sentence in cycle(sentences):
        if (tokens := tokens - len(sentence.tokens)) < 0:
            return
        yield sentence


def main() -> None:
    print(machine())
    train, targets = hpner.read(corpus_path("conll2003") / "eng.train"), {}
    with tempfile.TemporaryDirectory() as folder:
        for name, write in WRITERS.items():
            path, found = Path(folder) / name, []
            for size in SIZES:
                write(path, list(repeated(train, size)))
                found.append(measured("-c", "import sys, hpner; hpner.read(sys.argv[1])", path))
            (short, _, _), (long, peak, _) = found
            figures = f"{short:.1f} s and {long:.1f} s, {peak / 10**9:.2f} GB"
            print(f"{name}, {path.stat().st_size / 10**6:.0f} MB: {figures}", flush=True)
            targets[f"{name}: linear, in 1 GB"] = long < MOST_GROWTH * short and peak < MOST_BYTES
    conclude(targets)


if __name__ == "__main__":
    main()
