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

FEW_TOKENS, MANY_TOKENS = 500_000, 2_000_000
MOST_BYTES = 10**9
MOST_GROWTH = 5  # of the time, for four times the tokens

Writer = Callable[[Path, Sequence[Sentence]], None]


def columns(sentences: Sequence[Sentence]) -> Iterator[str]:
    for sentence in sentences:
        cells = sentence.tokens, sentence.pos or (), sentence.chunk or (), iob2_tags(sentence)
        yield from map(" ".join, zip(*cells, strict=True))
        yield ""


def doccano(sentences: Sequence[Sentence]) -> Iterator[str]:
    for record in map(as_record, sentences):
        spans = [[span["start"], span["end"], span["label"]] for span in record["spans"]]
        yield json.dumps({"text": record["text"], "label": spans})


def write_lines(lines: Callable[[Sequence[Sentence]], Iterator[str]]) -> Writer:
    def write(path: Path, sentences: Sequence[Sentence]) -> None:
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines(sentences))

    return write


def write_csv(path: Path, sentences: Sequence[Sentence]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["sentence_id", "word", "tag"])
        for number, sentence in enumerate(sentences):
            tagged = zip(sentence.tokens, iob2_tags(sentence), strict=True)
            writer.writerows((number, token, tag) for token, tag in tagged)


def write_parquet(path: Path, sentences: Sequence[Sentence]) -> None:
    tokens = [sentence.tokens for sentence in sentences]
    tags = [iob2_tags(sentence) for sentence in sentences]
    parquet.write_table(pyarrow.table({"tokens": tokens, "ner_tags": tags}), path)


WRITERS: dict[str, Writer] = {
    "columns": write_lines(columns),
    "CSV": write_csv,
    "Prodigy": write_lines(lambda sentences: map(as_line, sentences)),
    "Parquet": write_parquet,
    "doccano": write_lines(doccano),
}


def repeated(sentences: Sequence[Sentence], tokens: int) -> Iterator[Sentence]:
    """Repeat the sentences for as long as they fit into so many tokens."""
    for sentence in cycle(sentences):
        tokens -= len(sentence.tokens)
        if tokens < 0:
            return
        yield sentence


def time_reading(path: Path, write: Writer, sentences: Iterator[Sentence]) -> tuple[float, float]:
    """Write a file, and give the seconds and the peak bytes that a new process needs to read it."""
    write(path, list(sentences))
    seconds, peak, _ = measured("-c", "import sys, hpner; hpner.read(sys.argv[1])", path)
    return seconds, peak


def main() -> None:
    print(machine())
    train = hpner.read(corpus_path("conll2003") / "eng.train")
    targets = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, write in WRITERS.items():
            path = Path(folder) / name
            short, _ = time_reading(path, write, repeated(train, FEW_TOKENS))
            long, peak = time_reading(path, write, repeated(train, MANY_TOKENS))
            figures = f"{short:.1f} s and {long:.1f} s, {peak / 10**9:.2f} GB"
            print(f"{name}, {path.stat().st_size / 10**6:.0f} MB: {figures}", flush=True)
            targets[f"{name}: linear, in 1 GB"] = long < MOST_GROWTH * short and peak < MOST_BYTES
    conclude(targets)


if __name__ == "__main__":
    main()
