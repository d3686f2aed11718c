"""`hpner tag` on a folder of 10,000 files: python -m benchmarks.tag_folder [MODEL]

It times one core against two, and checks that a kill and a dask cluster change nothing.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import pandas as pd
from distributed import LocalCluster

from benchmarks.common import Use, conclude, corpus_path, machine, measured
from hpner.corpus.documents import documents
from hpner.corpus.splits import Corpus

FILES, FILES_IN_A_FOLDER = 10_000, 100
LEAST_SPEED_UP, MOST_BYTES = 1.7, 10**9


def write_files(top: Path) -> dict[str, str]:
    """Write CoNLL-2003's documents over and over, with repeated names, and some emoji and CRLF."""
    corpus = Corpus.open(corpus_path("conll2003"))
    news = [each for split in corpus.files for each in documents(corpus.split(split))]
    texts = {}
    tokens = 0
    for number, document in enumerate(islice(cycle(news), FILES)):
        line_end = "\r\n" if number % 2 else "\n"
        lines = ["📰"] * (number % 3) + [" ".join(sentence.tokens) for sentence in document]
        folder, name = divmod(number, FILES_IN_A_FOLDER)
        path = top / str(folder) / f"{name}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        texts[str(path)] = line_end.join(lines)
        path.write_bytes(texts[str(path)].encode())
        tokens += sum(len(sentence.tokens) for sentence in document)
    print(f"{FILES:,} files with {tokens:,} tokens", flush=True)
    return texts


def on_cores(count: int, arguments: list[str | Path]) -> Use:
    """Run the command as on a machine that has so many cores, which it finds for itself."""
    cores = os.sched_getaffinity(0)
    if len(cores) < count:
        sys.exit(f"This needs {count} cores.")
    os.sched_setaffinity(0, sorted(cores)[:count])
    try:
        return measured(*arguments)
    finally:
        os.sched_setaffinity(0, cores)


def killed_and_restarted(arguments: list[str | Path], seconds: float) -> int:
    """Kill a run after so long, run it again, and count the files that it did not do again."""
    with subprocess.Popen([sys.executable, *arguments], stderr=subprocess.DEVNULL) as process:
        time.sleep(seconds)
        process.kill()
    going_on = re.search(r"Going on after ([\d,]+) file", on_cores(2, arguments).messages)
    return int(going_on[1].replace(",", "")) if going_on else 0


def on_a_cluster(arguments: list[str | Path]) -> Use:
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    ) as cluster:
        return measured(*arguments, "--scheduler", cluster.scheduler_address)


def main() -> None:
    model = sys.argv[1] if len(sys.argv) > 1 else "crf"
    print(f"{machine()}; {model}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        texts = write_files(folder / "texts")

        def command(out: str, given: str = "texts") -> list[str | Path]:
            options: list[str | Path] = ["--out", folder / f"{out}.csv", "--device", "cpu"]
            return ["-m", "hpner", "tag", model, folder / given, *options]

        measured(*command("first", "texts/0/0.txt"))  # it fills numba's cache
        small = measured(*command("small", "texts/0/0.txt"))
        print(f"one small file: {small.seconds:.1f} s", flush=True)
        used = {}
        for count in (1, 2):
            used[count] = on_cores(count, command(f"on {count}"))
            figures = f"{used[count].seconds:.1f} s, {used[count].peak / 10**9:.2f} GB"
            print(f"on {count} of the cores: {figures} in the largest process", flush=True)
        speed_up = used[1].seconds / used[2].seconds
        print(f"two cores are {speed_up:.2f} times as fast as one")
        kept = killed_and_restarted(command("restarted"), used[2].seconds / 2)
        print(f"after a kill halfway, {kept:,} files were not tagged again", flush=True)
        print(f"on a dask cluster of two workers: {on_a_cluster(command('dask')).seconds:.1f} s")

        names = ("on 1", "on 2", "restarted", "dask")
        tables = {name: (folder / f"{name}.csv").read_bytes() for name in names}
        rows = pd.read_csv(folder / "on 1.csv", keep_default_na=False)
    places = zip(rows.document, rows.start, rows.end, rows.text, strict=True)
    misplaced = sum(text not in (texts[n][a:b], f"'{texts[n][a:b]}") for n, a, b, text in places)
    print(f"{len(rows):,} rows, of which {misplaced} are not at their offsets")
    conclude(
        {
            "under 1 GB a worker": max(use.peak for use in used.values()) < MOST_BYTES,
            f"{LEAST_SPEED_UP} times as fast on two cores": speed_up >= LEAST_SPEED_UP,
            "the same table on two cores": tables["on 2"] == tables["on 1"],
            "the same table after a kill": kept > 0 and tables["restarted"] == tables["on 1"],
            "the same table on a dask cluster": tables["dask"] == tables["on 1"],
            "every row is at its offsets": len(rows) > 0 and not misplaced,
        }
    )


if __name__ == "__main__":
    main()
