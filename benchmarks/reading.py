"""Reading 0.2 and 2 million tokens in each format: python -m benchmarks.reading [FORMAT…]"""

import resource
import sys
import tempfile
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path

import hpner
from benchmarks.common import conclude, corpus_path, machine, measured
from benchmarks.format_writers import WRITERS, Writer
from hpner.text.sentences import Sentence

FEW_TOKENS, MANY_TOKENS = 200_000, 2_000_000
MOST_BYTES = 10**9
MOST_GROWTH = 12.5  # of the time, for ten times the tokens


def repeated(sentences: Sequence[Sentence], tokens: int) -> Iterator[Sentence]:
    """Repeat the sentences for as long as they fit into so many tokens."""
    for sentence in cycle(sentences):
        tokens -= len(sentence.tokens)
        if tokens < 0:
            return
        yield sentence


def time_reading(path: Path, write: Writer, sentences: Iterator[Sentence]) -> tuple[float, float]:
    """Write a file, and give the processor seconds and peak bytes of a process that reads it."""
    write(path, list(sentences))
    before = processor_seconds()
    peak = measured("-c", "import sys, hpner; hpner.read(sys.argv[1])", path).peak
    return processor_seconds() - before, peak


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    print(machine())
    train = hpner.read(corpus_path("conll2003") / "eng.train")
    targets = {}
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or WRITERS:
            path, write = Path(folder) / name, WRITERS[name]
            short, _ = time_reading(path, write, repeated(train, FEW_TOKENS))
            long, peak = time_reading(path, write, repeated(train, MANY_TOKENS))
            figures = f"{short:.1f} s and {long:.1f} s, {peak / 10**9:.2f} GB"
            print(f"{name}: {figures}", flush=True)
            targets[f"{name}: linear, in 1 GB"] = long < MOST_GROWTH * short and peak < MOST_BYTES
    conclude(targets)


if __name__ == "__main__":
    main()
