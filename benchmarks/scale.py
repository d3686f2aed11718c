"""`hpner tag` on some text and on ten times as much: python -m benchmarks.scale"""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

import torch

from benchmarks.common import conclude, corpus_path, machine, measured
from hpner.corpus.documents import documents
from hpner.corpus.splits import Corpus
from hpner.text.sentences import Sentence

CORPORA = ("conll2003", "ncbi-disease", "jnlpba", "wnut17", "conll2002-nl", "conll2002-es")
MOST_TIME, MOST_MEMORY, MOST_SHARE = 11, 1.3, 0.3


def all_documents() -> list[list[Sentence]]:
    """No text is repeated, since that would flatter hpner's cache of words."""
    corpora = [Corpus.open(corpus_path(name)) for name in CORPORA]
    return [own for c in corpora for split in c.files for own in documents(c.split(split))]


def write(path: Path, text: Iterable[list[Sentence]]) -> int:
    tokens = 0
    with path.open("w", encoding="utf-8") as file:
        for document in text:
            file.write("-DOCSTART-\tO\n\n")
            for sentence in document:
                file.writelines([*(f"{token}\tO\n" for token in sentence.tokens), "\n"])
                tokens += len(sentence.tokens)
    return tokens


def main() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)
    print(machine())
    text, found = all_documents(), []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "text.tsv"
        for step in (len(text), 10, 1):  # the first only fills numba's cache
            tokens = write(path, text[::step])
            options = "--device", "cpu", "--workers", "1"
            used = measured("-m", "benchmarks.stopwatch", "tag", "distilled", path, *options)
            share = 1 - float(used.messages.split()[-1]) / used.seconds
            figures = (
                f"{used.seconds:.1f} s, {used.peak / 10**9:.2f} GB, {share:.1%} not the encoder"
            )
            print(f"{tokens:,} tokens: {figures}", flush=True)
            found.append(used)
    time, memory = found[2].seconds / found[1].seconds, found[2].peak / found[1].peak
    print(f"ten times the text: {time:.1f} times the time, {memory:.2f} times the memory")
    conclude(
        {
            f"at most {MOST_TIME} times the time": time <= MOST_TIME,
            f"at most {MOST_MEMORY} times the memory": memory <= MOST_MEMORY,
            f"at most {MOST_SHARE:.0%} is not the encoder": share <= MOST_SHARE,
        }
    )


if __name__ == "__main__":
    main()
