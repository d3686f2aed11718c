"""A package's size, start and speed, on CoNLL-2003 test as raw text: python -m benchmarks.package

It needs pip's index, and spaCy's en_core_web_sm installed or on PYTHONPATH.
"""

import importlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

import spacy
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

import hpner
from benchmarks.common import conclude, corpus_path, machine
from hpner.models import catalog
from hpner.models.packages.building import build
from hpner.system import locations
from hpner.text.splitting.raw import spans_in_whole, whole_text
from hpner.text.splitting.splitter import Splitter
from hpner.text.splitting.typed import typed

PEER = "en_core_web_sm"
MOST_INSTALLED, MOST_BYTES, MOST_TIMES_TORCH, LEAST_SAME = 450 * 10**6, 300 * 10**6, 1.5, 0.999
LEAST_SPEEDS = {"crf": 3, "distilled": 0.5}  # as multiples of the peer's
_START_ROUNDS, _SPEED_ROUNDS = 5, 3
_PEERS_BATCH = 32  # documents; it is faster so than with 1, 8 or its own 256
_FIRST_TEXT = "Anna Berg flew to Oslo."
_FIRST_ANSWER = f"import exported; assert exported.load().tag([{_FIRST_TEXT!r}])[0]['spans']"
_TAG_ALL = "import exported, json; print(json.dumps(exported.load().tag(json.loads(input()))))"

Mentions = set[tuple[int, int, int, str]]  # each one's document, start, end and type
Tag = Callable[[list[str]], Mentions]


def raw_test_split() -> tuple[list[str], Mentions, int]:
    """Give each document's text, the gold mentions, and the number of tokens."""
    sentences = typed(hpner.read(corpus_path("conll2003") / "eng.testb"), Splitter())
    documents = [list(group) for _, group in groupby(sentences, lambda each: each.document)]
    gold = {
        (number, span.start, span.end, span.type)
        for number, document in enumerate(documents)
        for span in spans_in_whole(document)
    }
    texts = [whole_text(document)[0] for document in documents]
    return texts, gold, sum(len(sentence.tokens) for sentence in sentences)


def mentions_in(records: Sequence[dict[str, Any]]) -> Mentions:
    return {
        (number, span["start"], span["end"], span["label"])
        for number, record in enumerate(records)
        for span in record["spans"]
    }


def output_of(*command: str | Path, given: str = "") -> str:
    """Run a command on which this checkout and PYTHONPATH have no bearing."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        command, input=given, env=environment, cwd=os.sep, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    return done.stdout


def seconds_of(python: str | Path, script: str) -> float:
    start = time.perf_counter()
    output_of(python, "-c", script)
    return time.perf_counter() - start


def in_a_new_environment(folder: Path, texts: list[str]) -> dict[str, bool]:
    """Install an export of `distilled`, and measure it there."""
    hpner.tune("distilled", locations.SAMPLE_CORPUS / "test.conll", 0.8, out=folder / "export")
    wheel = build(catalog.locate(folder / "export"), "exported", folder).wheel
    output_of(sys.executable, "-m", "venv", folder / "venv")
    python = folder / "venv/bin/python"
    output_of(python, "-m", "pip", "install", wheel)
    size = sum(path.lstat().st_size for path in (folder / "venv").rglob("*"))
    listed = json.loads(output_of(python, "-m", "pip", "list", "--format", "json"))
    unwanted = {each["name"] for each in listed} & {"hpner", "torch", "numba"}
    print(f"wheel: {wheel.stat().st_size / 10**6:.0f} MB; whole environment: {size / 10**6:.0f} MB")

    expected = mentions_in(hpner.load(folder / "export", "cpu").tag(texts))
    found = mentions_in(json.loads(output_of(python, "-c", _TAG_ALL, given=json.dumps(texts))))
    print(f"{len(found & expected):,} of {len(found | expected):,} mentions are the same")

    rounds = [
        (seconds_of(python, _FIRST_ANSWER), seconds_of(sys.executable, "import torch"))
        for _ in range(_START_ROUNDS)
    ]
    ours, torch = map(statistics.median, zip(*rounds, strict=True))
    peak = int(output_of(python, Path(__file__).with_name("peak.py"), "-c", _FIRST_ANSWER))
    print(f"first answer: {ours:.2f} s and {peak / 10**6:.0f} MB; import torch: {torch:.2f} s")
    return {
        "installs in 450 MB, with no torch": size <= MOST_INSTALLED and not unwanted,
        "99.9% of the same mentions": len(found & expected) >= LEAST_SAME * len(found | expected),
        "first answer within 1.5 times import torch": ours <= MOST_TIMES_TORCH * torch,
        "first answer in under 300 MB": peak < MOST_BYTES,
    }


def load_peer() -> Tag:
    nlp = spacy.load(PEER, enable=["ner"])

    def tag(texts: list[str]) -> Mentions:
        return {
            (number, each.start_char, each.end_char, each.label_.replace("PERSON", "PER"))
            for number, doc in enumerate(nlp.pipe(texts, batch_size=_PEERS_BATCH))
            for each in doc.ents
        }

    return tag


def load_package(model: str) -> Tag:
    tagger = importlib.import_module(f"packaged_{model}").load()
    return lambda texts: mentions_in(tagger.tag(texts))


def beside_spacy(folder: Path, texts: list[str], gold: Mentions, tokens: int) -> dict[str, bool]:
    """Time each system in turn. Each round loads it afresh, so that it knows none of the words."""
    for model in LEAST_SPEEDS:
        with zipfile.ZipFile(build(catalog.locate(model), f"packaged_{model}", folder).wheel) as z:
            z.extractall(folder / "unpacked")
    sys.path.append(str(folder / "unpacked"))
    os.environ["OMP_NUM_THREADS"] = "1"
    seconds: dict[str, list[float]] = {name: [] for name in (PEER, *LEAST_SPEEDS)}
    found = {}
    with threadpool_limits(1):
        for name in [*seconds] * _SPEED_ROUNDS:
            tag = load_peer() if name == PEER else load_package(name)
            tag([_FIRST_TEXT])
            start = time.process_time()  # of all threads, so none could help unseen
            found[name] = tag(texts)
            seconds[name].append(time.process_time() - start)
            del tag  # or the next round would share its backbone

    speeds = {name: tokens / statistics.median(times) for name, times in seconds.items()}
    people = {each for each in gold if each[-1] == "PER"}
    for name, speed in speeds.items():
        predicted = {each for each in found[name] if each[-1] == "PER"}
        right = len(predicted & people)
        scores = f"precision {right / len(predicted):.1%}, recall {right / len(people):.1%}"
        print(
            f"{name}: {speed:,.0f} tokens a second, {speed / speeds[PEER]:.2f} times; PER {scores}"
        )
    return {
        f"{model} at least {least} times as fast as {PEER}": speeds[model] >= least * speeds[PEER]
        for model, least in LEAST_SPEEDS.items()
    }


def main() -> None:
    if not find_spec(PEER):
        sys.exit(f"Install {PEER}, or put the folder that holds it on PYTHONPATH.")
    print(machine())
    texts, gold, tokens = raw_test_split()
    with tempfile.TemporaryDirectory() as scratch:
        targets = in_a_new_environment(Path(scratch), texts)
        targets |= beside_spacy(Path(scratch), texts, gold, tokens)
    conclude(targets)


if __name__ == "__main__":
    main()
