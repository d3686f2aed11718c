import json
import shutil

import pytest

import hpner
from hpner.corpus.splits import Corpus
from hpner.decoding.costs import Costs
from hpner.decoding.decoder import Decoder
from hpner.evaluation.measures.counts import count
from hpner.models import catalog
from hpner.models.settings import Settings
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.text.splitting.raw import Resplit
from hpner.workspace import corrected_copy, corrections
from tests.correcting import correct, shown
from tests.evaluating import EVALUATOR, evaluate


def test_a_correction_changes_the_figures_with_no_new_splitting_or_decoding(write, monkeypatch):
    path = write(json.dumps({"text": "He flew to Paris.", "spans": [[11, 16, "PER"]]}), "raw.jsonl")
    tagger, settings = catalog.locate("ssvm"), Settings(costs=Costs("LOC", 2))

    def right_mentions(split):
        return count(evaluate("ssvm", tagger, split, settings).findings).tp

    assert right_mentions(shown(path).original) == 0
    monkeypatch.delattr(Decoder, "mentions")
    monkeypatch.delattr(Resplit, "__init__")
    correct(shown(path), 0, (3, 3, "PER"), (3, 3, "LOC"))
    assert (right_mentions(shown(path)), right_mentions(shown(path).original)) == (1, 0)


def test_no_promise_rests_on_corrections_or_on_a_downloaded_copy(tmp_path):
    sample, tagger = locations.SAMPLE_CORPUS, catalog.locate("crf")
    correct(shown(sample, "test"), 0, None, (0, 0, "NEW"))
    test = shown(sample, "test")
    assert "NEW" in test.types
    measured = EVALUATOR.measure(tagger, test, Settings(), "test")
    assert "NEW" not in measured.forms[0].findings.type

    archive = tmp_path / "copy.zip"
    archive.write_bytes(corrected_copy.as_zip(Corpus.open(sample), corrections.of(sample)))
    shutil.unpack_archive(archive, tmp_path)
    with pytest.raises(InputError, match="needs the original labels"):
        hpner.tune("crf", (tmp_path / "test.conll").rename(tmp_path / "other"), precision=0.6)
