"""Time every feature through every interface, and print the table as Markdown.

A command is timed as a new process. A call of Python or of a package comes after the imports, and
includes the loading of the model. An act in the app is timed until the page last changes.

It needs germeval2014 and conll2003 in HPNER_CORPORA, text/reuters-1987.jsonl beside that folder,
the Hugging Face hub or its cache, Chromium, and en_core_web_sm installed or on PYTHONPATH.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchmarks.common import conclude, machine
from benchmarks.everything.measuring import INTERFACES, Cell, Timer
from benchmarks.everything.rows import ROWS
from benchmarks.everything.timing import MOST_GROWTH, Timings

_TRIES = 2  # for a cell that grows too fast, since a hitch of the machine can pass for that


def parsed_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.everything", description=__doc__)
    parser.add_argument("words", nargs="*", help="take only the features with one of these words")
    parser.add_argument("--through", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument(
        "--cpu", action="store_true", help="go by processor time, for a busy machine"
    )
    parser.add_argument("--json", type=Path, help="append a line of raw figures for each cell")
    return parser.parse_args()


def chosen_cells(words: list[str], interfaces: list[str]) -> list[Cell]:
    rows = [row for row in ROWS if any(w.lower() in row.feature.lower() for w in words or [""])]
    return [Cell(row, name) for row in rows for name in interfaces if getattr(row, name)]


def report(cell: Cell, timings: Timings, path: Path | None) -> None:
    """Show that a cell is done, and keep its raw figures if a file is given for them."""
    times = f"{timings.small.seconds:.2f} / {timings.large.seconds:.2f} s"
    print(f"{cell.row.feature}, {cell.interface}: {times}", file=sys.stderr, flush=True)
    if path:
        named = {"feature": cell.row.feature, "interface": cell.interface, "size": cell.row.size}
        runs = {scale: each._asdict() for scale, each in timings._asdict().items() if each}
        with path.open("a", encoding="utf-8") as file:
            print(json.dumps(named | runs), file=file)


def table(found: Mapping[Cell, Timings], by_cpu: bool) -> Iterator[str]:
    """Give the lines of the table. A row's memory is that of its first interface."""

    def written(timings: Timings | None) -> str:
        seconds = [each.on_clock(by_cpu) for each in timings[:2] if each] if timings else []
        return " / ".join(f"{each:.2f}" if each < 1 else f"{each:.1f}" for each in seconds)

    yield f"|Feature|Size|{'|'.join(map(str.title, INTERFACES))}|GB|"
    yield "|---|" + "--:|" * (len(INTERFACES) + 2)
    for row in ROWS:
        cells = [found.get(Cell(row, interface)) for interface in INTERFACES]
        first = next(filter(None, cells), None)
        if first:
            times = "|".join(map(written, cells))
            yield f"|{row.feature}|{row.size:,}|{times}|{first.large.peak / 1e9:.2f}|"


def main() -> None:
    arguments = parsed_arguments()
    cells = chosen_cells(arguments.words, arguments.through)
    if not cells:
        sys.exit("No feature has those words and interfaces.")
    found: dict[Cell, Timings] = {}
    with tempfile.TemporaryDirectory() as folder:
        timer = Timer(Path(folder), arguments.cpu)
        for _ in range(_TRIES):
            steep = []
            for cell, timings in timer.time(cells):
                report(cell, timings, arguments.json)
                if cell not in found or timings.large.seconds < found[cell].large.seconds:
                    found[cell] = timings
                if timings.grow_too_fast(arguments.cpu):
                    steep.append(cell)
            cells = steep

    print(machine())
    print("Seconds at the size given / at ten times that size, and the peak memory at the latter:")
    print(*table(found, arguments.cpu), sep="\n")
    target = f"ten times the size takes at most {MOST_GROWTH} times as long"
    missed = {f"{target}: {cell.row.feature}, {cell.interface}": False for cell in steep}
    conclude(missed or {target: True})


if __name__ == "__main__":
    main()
