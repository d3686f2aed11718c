import json
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import psutil
import pytest

import hpner
from hpner.corpus.splits import Corpus
from hpner.decoding.costs import Costs
from hpner.system.errors import InputError
from hpner.system.workers import open_workers
from hpner.training import sweep
from hpner.training.options import Options
from hpner.training.runs import Run
from tests.cli.runner import run
from tests.examples import TINY_CORPUS
from tests.processes import HPNER, eventually

COSTS = [Costs("FIRM", 2, 0.1), Costs("FIRM", 4, 0.1), Costs("PER", 2, 0.1)]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "train.conll").write_text(TINY_CORPUS)
    (folder / "vectors.txt").write_text("annika 1 0\nleft 0 1\n")
    return folder


@pytest.fixture(scope="module")
def base(corpus):
    options = Options("ssvm", epochs=5, device="cpu", vectors=str(corpus / "vectors.txt"))
    return Run.prepare(Corpus.open(corpus), options)


def swept(base, folder, listener=lambda *_: None, workers=None, scheduler=None):
    with open_workers(workers, scheduler, "cpu") as pool:
        cards = sweep.carry_out(sweep.grid(base, folder, 2, COSTS), pool, listener)
    return {path.name: card.weights for path, card in cards.items()}


@pytest.fixture(scope="module")
def local(base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    return folder, swept(base, folder, workers=1)


def killing(victims):
    """A listener that kills one worker as soon as a run has finished."""

    def listener(finished, total):
        if 0 < finished < total and not listener.killed:
            listener.killed = victims()[0]
            listener.killed.kill()

    listener.killed = None
    return listener


def workers_of(process):
    return [child for child in process.children() if "spawn_main" in " ".join(child.cmdline())]


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on 127.0.0.1, each in a folder of its own."""
    with ExitStack() as stack:

        def start(name, *arguments):
            folder = tmp_path / f"{name}{len(processes)}"
            folder.mkdir()
            command = [sys.executable, "-m", f"distributed.cli.dask_{name}", *arguments]
            command += [
                "--host",
                "127.0.0.1",
                "--no-dashboard",
                "--dashboard-address",
                "127.0.0.1:0",
            ]
            processes.append(stack.enter_context(subprocess.Popen(command, cwd=folder)))
            stack.callback(processes[-1].kill)

        processes, file = [], tmp_path / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", str(file))
        eventually(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for _ in range(2):
            start("worker", address, "--nthreads", "1", "--no-nanny")
        with open_workers(None, address, "cpu") as pool:
            eventually(lambda: pool.capacity() == 2)
        yield address, processes


def test_every_run_of_a_grid_is_a_model_of_its_own(local):
    folder, weights = local
    assert len(set(weights.values())) == 6
    assert hpner.load(folder / "ssvm-FIRM-4-0.1-seed1").model.card.network.fixed_costs == COSTS[1]


def test_a_cluster_that_loses_a_worker_gives_the_local_results(base, local, cluster, tmp_path):
    address, (_, *workers) = cluster
    listener = killing(lambda: workers)
    assert swept(base, tmp_path / "out", listener, scheduler=address) == local[1]
    assert listener.killed


def test_a_lost_scheduler_gives_one_message(base, cluster, tmp_path):
    address, processes = cluster
    with pytest.raises(InputError, match="went away"):
        swept(base, tmp_path / "out", killing(lambda: processes), scheduler=address)


def test_neutral_costs_are_one_run_whichever_type_they_name(base, tmp_path):
    plans = [sweep.grid(base, tmp_path, 1, [Costs(target)]) for target in ("FIRM", "PER")]
    assert len({(folder, run.key) for plan in plans for folder, run in plan.items()}) == 1


def test_a_killed_local_worker_changes_nothing(base, local, tmp_path):
    listener = killing(lambda: workers_of(psutil.Process()))
    assert swept(base, tmp_path, listener, workers=2) == local[1]
    assert listener.killed


def test_finished_runs_are_not_repeated(base, local):
    heard = []
    assert swept(base, local[0], lambda *counts: heard.append(counts)) == local[1]
    assert heard == [(6, 6)]


def test_runs_made_with_other_options_are_neither_reused_nor_replaced(base, local):
    other = Run(base.data, Options("ssvm", epochs=6), base.start)
    with pytest.raises(InputError, match="other data or options"):
        swept(other, local[0])


def test_an_ensemble_can_grow_and_its_votes_threshold_like_any_score(corpus, tmp_path):
    command = ["sweep", corpus, "--model", "semi-ssvm", "--epochs", 1, "--out", tmp_path / "out"]
    assert run(*command, "--members", 2, "--workers", 1).status == 0
    assert run(*command, "--members", 3, "--workers", 1).err.startswith("2 of 3 runs")
    tagger, texts = (
        hpner.load(tmp_path / "out"),
        hpner.read(hpner.system.locations.SAMPLE_CORPUS / "dev.conll"),
    )
    scores = [
        {s["score"] for r in tagger.tag(texts, threshold=t) for s in r["spans"]} for t in (0, 0.5)
    ]
    assert [found - {1} for found in scores] == [{0.333333, 0.666667}, {0.666667}]


def test_workers_end_with_a_killed_sweep(corpus, tmp_path):
    command = [*HPNER, "sweep", corpus, "--model", "crf", "--epochs", "9999", "--out", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        [worker] = eventually(lambda: workers_of(psutil.Process(process.pid)))
        process.kill()
    eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


@pytest.mark.parametrize(
    ("gigabytes", "cores", "runs"), [(4, 16, 1), (24, 16, 4), (80, 16, 8), (80, 2, 2)]
)
def test_runs_share_a_gpu_as_far_as_its_memory_and_the_cores_allow(
    monkeypatch, gigabytes, cores, runs
):
    card = SimpleNamespace(total_memory=gigabytes * 10**9)
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("torch.cuda.get_device_properties", lambda _: card)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(cores))
    with open_workers(None, None, "auto") as workers:
        assert workers.capacity() == runs
