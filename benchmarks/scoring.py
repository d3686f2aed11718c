"""Scoring CoNLL-2003 train, beside seqeval: python -m benchmarks.scoring

Each call is a new process. seqeval gets the files from the plainest reader, which checks nothing.
"""

import tempfile
from pathlib import Path

import hpner
from benchmarks.common import conclude, corpus_path, machine, measured
from benchmarks.format_writers import WRITERS, with_errors

LEAST_SPEED_UP = 2
ROUNDS = 3
_HPNER = """
import sys, hpner
print(hpner.score(*sys.argv[1:])["overall"]["f1"], file=sys.stderr)
"""
_SEQEVAL = """
import json, sys
from seqeval.metrics import classification_report

def tags_of_record(line):
    record = json.loads(line)
    tags = ["O"] * len(record["tokens"])
    for span in record["spans"]:
        for token in range(span["token_start"], span["token_end"] + 1):
            tags[token] = ("B-" if token == span["token_start"] else "I-") + span["label"]
    return tags

def tags_in(path):
    if path.endswith(".jsonl"):
        return [tags_of_record(line) for line in open(path)]
    blocks = [each for each in open(path).read().split("\\n\\n") if each.strip()]
    sentences = [each.splitlines() for each in blocks if not each.startswith("-DOCSTART-")]
    return [[line.split()[-1] for line in lines] for lines in sentences]

report = classification_report(*map(tags_in, sys.argv[1:]), output_dict=True)
print(report["micro avg"]["f1-score"], file=sys.stderr)
"""


def main() -> None:
    print(machine())
    gold = corpus_path("conll2003") / "eng.train"
    predictions = list(map(with_errors, hpner.read(gold)))
    targets = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, suffix in (("columns", "conll"), ("Prodigy", "jsonl")):
            path = Path(folder) / f"predictions.{suffix}"
            WRITERS[name](path, predictions)
            rounds = [
                [measured("-c", program, gold, path) for program in (_HPNER, _SEQEVAL)]
                for _ in range(ROUNDS)
            ]
            ours, theirs = (min(uses) for uses in zip(*rounds, strict=True))
            assert abs(float(ours.messages) - float(theirs.messages)) < 1e-9
            for scorer, use in (("hpner", ours), ("seqeval", theirs)):
                seconds = f"{use.seconds:.2f} s ({use.cpu_seconds:.2f} s of the processor)"
                print(f"{suffix}, {scorer}: {seconds}, {use.peak / 10**9:.2f} GB", flush=True)
            target = f"{suffix}: at least {LEAST_SPEED_UP} times as fast as seqeval"
            targets[target] = LEAST_SPEED_UP * ours.seconds <= theirs.seconds
    conclude(targets)


if __name__ == "__main__":
    main()
