"""Tagging a sentence, scoring and reading, beside the release: python -m benchmarks.beside_release

Each call is a new process, and the two sides take turns. Name some tasks to run only those, as in
`score doccano`.
"""

import argparse
import compileall
import io
import json
import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import hpner
from benchmarks.common import conclude, corpus_path, machine
from benchmarks.format_writers import WRITERS, with_errors

RELEASE = "f0453a9"
MOST_SHARE = 0.5
_CHECKOUT = Path(__file__).parents[1]
_PARTS = ("hpner", "checkpoints")
_SENTENCE = "Angela Merkel visited Siemens in Munich."
_TAG = f"print(json.dumps(hpner.load('crf').tag([{_SENTENCE!r}])[0]))"
_SCORE = "print(json.dumps(hpner.score('gold.conll', 'predictions.conll')))"
_READ = """
sentences = hpner.read('doccano.jsonl')
print([(''.join(s.tokens[m.first : m.last + 1]), m.type) for s in sentences for m in s.mentions])
"""
# A child starts with its parent's peak, so this small process stands between the two.
_MEASURING = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call([sys.executable, *sys.argv[1:]])
use = resource.getrusage(resource.RUSAGE_CHILDREN)
seconds = time.perf_counter() - start
print(seconds, use.ru_utime + use.ru_stime, 1024 * use.ru_maxrss, file=sys.stderr)
sys.exit(status)
"""


class Task(NamedTuple):
    """`answer` takes from a call's output all on which the two sides must agree."""

    name: str
    command: str
    python: str
    answer: Callable[[str], object]
    rounds: int
    has_empty_caches: bool = False


class Call(NamedTuple):
    seconds: float
    processor_seconds: float
    peak: float  # in bytes
    output: str


def mentions_in(output: str) -> object:
    """List the mentions of some JSON Lines, with scores to three places, or take a printed list."""
    if output.startswith("["):
        return output
    return [
        (record["text"][span["start"] : span["end"]], span["label"], round(span.get("score", 1), 3))
        for record in map(json.loads, output.splitlines())
        for span in record["spans"]
    ]


def counts_in(output: str) -> object:
    scores = json.loads(output)
    return scores["overall"], scores["by_type"]


TASKS = (
    Task("tag", "tag crf one.txt --text", _TAG, mentions_in, 5),
    Task("first-tag", "tag crf one.txt --text", _TAG, mentions_in, 1, has_empty_caches=True),
    Task("score", "score gold.conll predictions.conll --json", _SCORE, counts_in, 9),
    Task("doccano", "convert doccano.jsonl --to jsonl", _READ, mentions_in, 3),
)


def unpack_both(folder: Path) -> tuple[Path, Path]:
    """Give the release and this checkout, each with its bytecode, as pip would install them."""
    released, present = folder / "released", folder / "present"
    archive = subprocess.check_output(["git", "archive", RELEASE, *_PARTS], cwd=_CHECKOUT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(released, filter="data")
    for part in _PARTS:
        shutil.copytree(_CHECKOUT / part, present / part)
    for side in (released, present):
        compileall.compile_dir(side / "hpner", quiet=1)
    return released, present


def write_inputs(folder: Path) -> None:
    (folder / "one.txt").write_text(f"{_SENTENCE}\n")
    gold = shutil.copyfile(corpus_path("conll2003") / "eng.train", folder / "gold.conll")
    sentences = hpner.read(gold)
    WRITERS["columns"](folder / "predictions.conll", list(map(with_errors, sentences)))
    WRITERS["doccano"](folder / "doccano.jsonl", sentences)


def call(side: Path, arguments: list[str], *, has_empty_caches: bool) -> Call:
    folder = side.parent
    home = folder / (f"home-{time.monotonic_ns()}" if has_empty_caches else "home")
    home.mkdir(exist_ok=True)
    places = {"HOME": home, "XDG_CACHE_HOME": home, "NUMBA_CACHE_DIR": home, "PYTHONPATH": side}
    environment = os.environ | {name: str(place) for name, place in places.items()}
    command = [sys.executable, "-c", _MEASURING, *arguments]
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit(f"The {side.name} side failed:\n{done.stderr}")
    seconds, processor_seconds, peak = map(float, done.stderr.splitlines()[-1].split())
    return Call(seconds, processor_seconds, peak, done.stdout)


def compare(task: Task, way: str, arguments: list[str], sides: tuple[Path, Path]) -> float:
    """Print a row, and give the share of the release's time that this checkout takes."""
    rounds = [
        [call(side, arguments, has_empty_caches=task.has_empty_caches) for side in sides]
        for _ in range(task.rounds)
    ]
    released_answer, present_answer = (task.answer(each.output) for each in rounds[0])
    if not released_answer or released_answer != present_answer:
        sys.exit(f"The two sides answer differently in {task.name} by {way}.")
    released, present = (
        [statistics.median(figures) for figures in zip(*(each[:3] for each in calls), strict=True)]
        for calls in zip(*rounds, strict=True)
    )
    cells = [
        f"{before / unit:7.2f} {after / unit:6.2f} {after / before:5.2f}"
        for before, after, unit in zip(released, present, (1, 1, 10**9), strict=True)
    ]
    print(f"{task.name:10}{way:8}", *cells, sep="  ", flush=True)
    return float(present[0] / released[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", help=", ".join(task.name for task in TASKS))
    named = parser.parse_args().tasks
    tasks = [task for task in TASKS if task.name in named or not named]
    if len(tasks) < len(set(named)):
        parser.error("there is no such task")
    targets = {}
    with tempfile.TemporaryDirectory() as name:
        sides = unpack_both(Path(name))
        write_inputs(Path(name))
        for side in sides:  # it fills the caches, and shows that this is the side that is imported
            warming = f"import hpner, json; {_TAG}; print(hpner.__file__)"
            assert str(side) in call(side, ["-c", warming], has_empty_caches=False).output
        print(f"{machine()}\nEach measure is given for {RELEASE}, for now, and as their ratio.")
        print(f"{'':18}{'seconds':>22}{'processor seconds':>22}{'peak GB':>22}")
        for task in tasks:
            ways = {
                "command": ["-m", "hpner", *task.command.split()],
                "Python": ["-c", f"import hpner, json\n{task.python}"],
            }
            for way, arguments in ways.items():
                target = f"{task.name} by {way} in at most {MOST_SHARE:.0%} of the release's time"
                targets[target] = compare(task, way, arguments, sides) <= MOST_SHARE
    conclude(targets)


if __name__ == "__main__":
    main()
