"""The sample corpus's dev text with no labels, its gold as a judge, and stored reviews of it."""

from functools import cache

import pandas as pd

import hpner
from hpner.corpus.documents import documents
from hpner.evaluation.verifying.review import Aim
from hpner.evaluation.verifying.texts import Texts
from hpner.system import locations
from hpner.text.documents import documents_of
from hpner.text.splitting.raw import spans_in_whole, whole_text
from hpner.text.splitting.splitter import Splitter
from hpner.text.splitting.typed import typed
from hpner.workspace import review_starts


@cache
def _raw():
    dev = hpner.read(locations.SAMPLE_CORPUS / "dev.conll")
    return {f"{n:03}.txt": typed(each, Splitter()) for n, each in enumerate(documents(dev))}


def texts():
    return {name: whole_text(document)[0] for name, document in _raw().items()}


@cache
def _gold():
    return {(name, *span[:3]) for name, each in _raw().items() for span in spans_in_whole(each)}


def gold(row):
    return (row["document"][-7:], row["start"], row["end"], row["type"]) in _gold()


def by_gold(item):
    end = item.start + len(item.mention)
    return gold({"document": item.document, "start": item.start, "end": end, "type": item.type})


def assert_same_mentions(table, tagged):
    """Apart from its marks, a review's table is just what the tagger gives."""
    kept = pd.read_csv(table).drop(columns="mark")
    pd.testing.assert_frame_equal(kept, tagged, check_dtype=False)


def write_texts(folder):
    folder.mkdir()
    for name, text in texts().items():
        (folder / name).write_text(text, "utf-8")
    return folder


@cache
def crf():
    return hpner.load("crf")


def started(aim=None, given=None, tagger=None, say=print):
    """The name of a stored review."""
    tagger = tagger or crf()
    collection = Texts.of("news", documents_of(given or texts()))
    request = review_starts.Request(
        tagger, tagger.settings, collection, aim or Aim({"LOC": 0.7}, 20)
    )
    return review_starts.start(request, say, lambda _: None)
