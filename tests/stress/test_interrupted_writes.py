"""Each write is stopped at every step in turn, by a real SIGKILL and by a full disk."""

import errno
import itertools
import multiprocessing
import os
import shutil
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest

from hpner.corpus import catalog as corpus_catalog
from hpner.corpus.reading.options import ReadOptions
from hpner.evaluation.verifying.sampling import Found
from hpner.models import catalog, exports
from hpner.models.kinds.checkpoint import Checkpoint
from hpner.models.kinds.ensemble import Ensemble
from hpner.models.point import read_point
from hpner.models.tagger import Tagger
from hpner.system import files, locations
from hpner.system.errors import EXPLAINED
from hpner.training.options import Options, Scale
from hpner.workspace import adding, jobs, reviews
from tests.evaluating import splits

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
EXAMPLE = Path(__file__).parents[1] / "store/examples/1"
CRF, CORPUS = Checkpoint.open(EXAMPLE / "models/my-crf"), EXAMPLE / "corpora/tiny"
CHANGES = ("os.mkdir", "os.rename", "os.remove", "os.rmdir")
FINISHED, REFUSED, UNDISTURBED = 0, 1, 2


class Write(NamedTuple):
    """`needs` is what it starts from, of the example workspace."""

    needs: str
    do: Callable[[Path], object]


def add_dev_predictions(_):
    dev = splits(CORPUS)["dev"]
    mentions = catalog.at_hand().taggers["theirs"].model.by_digest.copy().popitem()[1].mentions
    adding.add_predictions("theirs", "tiny", dev, mentions.where(mentions.sentence < 3))


def export(folder):
    exports.export(CRF, read_point(EXAMPLE / "models/exported"), folder, overwrite=True)


def mark(folder):
    reviews.change_marks(folder.name, [reviews.Change(1, None, True)])


def store_a_review(folder):
    reviews.store("copy", reviews.read(folder.name), Found([], {}), CRF)


def start_job(_):
    jobs.start("mine", jobs.Request("model", "tiny", "tiny", Options("crf"), Scale()))


WRITES = {
    "a checkpoint over another": Write(
        "models/my-ssvm",
        lambda at: Tagger("", CRF).save(at, overwrite=True),
    ),
    "an export over another": Write("models/exported", export),
    "an ensemble over a checkpoint": Write(
        "models/my-ssvm",
        lambda at: Tagger("", Ensemble([CRF])).save(at, overwrite=True),
    ),
    "a corpus": Write(
        "corpora/tiny",
        lambda at: adding.add_corpus("mine", {"dev": at / "dev.txt"}, ReadOptions()),
    ),
    "predictions for another split": Write("predictions/theirs", add_dev_predictions),
    "a mark": Write("audits/theirs-on-notes", mark),
    "a review": Write("audits/theirs-on-notes", store_a_review),
    "a job": Write("jobs/unfinished", start_job),
    "a removal": Write("corpora/tiny", files.remove),
}


def stored():
    """All that a user can open."""
    (models, damaged), (listed, unreadable) = catalog.at_hand(), jobs.listed()
    assert not [*damaged, *unreadable]
    found = {name: (own, own.point) for name, own in models.items() if ".old-" not in name}
    if not found:  # a folder that is being replaced is beside its place for an instant
        found = {name.partition(".old-")[0]: (own, own.point) for name, own in models.items()}
    corpora = {name: sorted(path.iterdir()) for name, path in corpus_catalog.corpora().items()}
    return found, corpora, listed.keys(), [*map(reviews.read, reviews.listed())]


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_the_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def outcome_of(work, step, fault):
    """In a process of its own, in which that change to the file system meets the fault."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    steps, status = itertools.count(), "a traceback"

    def hook(event, arguments):
        is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (is_write or event in CHANGES) and next(steps) == step:
            fault()

    try:
        sys.addaudithook(hook)
        work()
        status = UNDISTURBED if next(steps) <= step else FINISHED
    except EXPLAINED:
        status = REFUSED
    finally:
        os._exit(status if isinstance(status, int) else 99)


def stop_at_every_step(name, fault, folder):
    """This runs in `small_process`, and so need not undo its changes."""
    os.environ["HPNER_HOME"] = str(folder / "workspace")
    locations.SHIPPED_CHECKPOINTS = folder / "none"
    jobs._spawn = lambda _: None
    write = WRITES[name]
    place = locations.home() / write.needs

    def start_afresh():
        shutil.rmtree(locations.home(), ignore_errors=True)
        shutil.copytree(EXAMPLE / write.needs, place)

    start_afresh()
    old = stored()
    write.do(place)
    new, outcomes = stored(), []
    assert new != old
    while UNDISTURBED not in outcomes:
        start_afresh()
        outcomes.append(outcome_of(lambda: write.do(place), len(outcomes), fault))
        left = stored()
        if left != new:
            assert left == old and outcomes[-1] in (REFUSED, -signal.SIGKILL)
            write.do(place)
            assert stored() == new
    assert len(outcomes) > 3 and 99 not in outcomes


@pytest.fixture(scope="module")
def small_process():
    """Each step takes a fork, which is slow in a process that holds all the tests' libraries."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        yield process


@pytest.mark.parametrize("fault", [kill, fill_the_disk])
@pytest.mark.parametrize("name", WRITES)
def test_a_write_that_is_stopped_leaves_the_old_or_the_new_and_can_be_redone(
    name, fault, small_process, tmp_path
):
    small_process.submit(stop_at_every_step, name, fault, tmp_path).result()
