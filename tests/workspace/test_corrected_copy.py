import io
import json
import zipfile

import pytest

from hpner.corpus.corrections.copies import refuse_corrected
from hpner.corpus.splits import Corpus
from hpner.system.errors import InputError
from hpner.text.splitting.raw import raw_texts, spans_in_whole, whole_text
from hpner.workspace import corrected_copy, corrections
from tests.correcting import correct, shown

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
