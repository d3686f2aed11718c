import io
import json
import shutil
import zipfile

import pytest

import hpner
from hpner.corpus.corrections.copies import refuse_corrected, refuse_marked
from hpner.corpus.splits import Corpus
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.text.splitting.raw import raw_texts, spans_in_whole, whole_text
from hpner.workspace import corrected_copy, corrections
from tests.correcting import correct, shown
from tests.ui.driver import opened

RAW = {"text": "Bank of Oslo fell.  Ada\u2028Varga spoke.", "spans": [[8, 12, "LOC"]]}
COLUMNS = "Bank NNP B-NP O\nof IN B-PP O\nOslo NNP B-NP B-LOC\nfell VBD B-VP O\n\n"
NESTED = {"text": "Bank of Oslo fell", "spans": [[0, 17, "X"], [8, 12, "LOC"]]}
CORPORA = {
    "columns": (f"-DOCSTART- -X- -X- O\n\n{COLUMNS}" * 2, ".conll"),
    "tokens": (json.dumps({"tokens": ["-DOCSTART-", "a b", "c"], "tags": ["O"] * 3}), ".jsonl"),
    "raw text": (json.dumps(RAW), ".jsonl"),
    "nested": (json.dumps(NESTED), ".jsonl"),
}


def content(sentences):
    texts = list(raw_texts(sentences))
    mentions = [[span[:3] for span in spans_in_whole(text)] for text in texts]
    columns = [(s.pos, s.chunk, s.is_raw) for s in sentences]
    return [whole_text(text)[0] for text in texts], mentions, columns


@pytest.mark.parametrize("kind", CORPORA)
def test_the_download_reads_back_as_corrected_and_bears_no_promise(write, tmp_path, kind):
    text, suffix = CORPORA[kind]
    write(text, f"mine/train{suffix}")
    path = write(text, f"mine/test{suffix}").parent
    if kind == "nested":
        write(json.dumps({"format": 2, "overlaps": "keep"}), "mine/reading.json")
    correct(shown(path, "test"), 0, None, (0, 2, "ORG"))
    download = corrected_copy.as_zip(Corpus.open(path), corrections.of(path))
    zipfile.ZipFile(io.BytesIO(download)).extractall(tmp_path / "copy")

    copy, original = Corpus.open(tmp_path / "copy"), Corpus.open(path)
    assert copy.files["test"].suffix == suffix
    assert content(copy.test()) == content(shown(path, "test").sentences)
    assert content(copy.split("train")) == content(original.split("train")) != content(copy.test())
    refuse_corrected("test", original.test())
    with pytest.raises(InputError, match="needs the original labels"):
        refuse_corrected("test", copy.test())
    refuse_marked("train", copy.files["train"])
    with pytest.raises(InputError, match="needs the original labels"):
        refuse_marked("test", copy.files["test"])


@pytest.fixture
def downloaded():
    """The text of the sample's test split, with one correction."""
    sample = locations.SAMPLE_CORPUS
    correct(shown(sample, "test"), 5, None, (0, 0, "NEW"))
    download = corrected_copy.as_zip(Corpus.open(sample), corrections.of(sample))
    return zipfile.ZipFile(io.BytesIO(download)).read("test.conll").decode()


def test_a_download_bears_no_promise_after_an_edit_that_drops_its_mark(downloaded, write):
    edited = write(downloaded.partition("\n")[2] + "More\tO\n")
    with pytest.raises(InputError, match="needs the original labels"):
        hpner.tune("crf", edited, 0.8)
    refuse_corrected("test", hpner.read("sample/test.conll"))


def test_a_download_bears_no_promise_in_another_workspace(downloaded, write):
    shutil.rmtree(locations.home())
    resaved = write(f"More\tO\n\n{downloaded}".replace("\n", "\r\n").encode("utf-16"))
    with pytest.raises(InputError, match="needs the original labels"):
        hpner.tune("crf", resaved, 0.8)
    write(downloaded, "workspace/corpora/theirs/test.conll")
    app = opened(corpus="theirs", model="crf").switch_page("pages/export.py")
    del app.session_state["is_framed"]  # or AppTest runs the page without what shows its faults
    assert "needs the original labels" in app.run().error[0].value and not app.success
