import hashlib
import shutil
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hpner.corpus import catalog as corpus_catalog
from hpner.corpus.splits import Corpus
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.workspace import public

GOLD = "a B-X\nb O\n\nc B-X\n"


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    (root := tmp_path / "mirror").mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HPNER_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield root
        server.shutdown()


@pytest.mark.parametrize(
    ("served", "cause"), [(GOLD, None), ("b O", "checksum"), (None, "not be fetched")]
)
def test_a_download_is_kept_whole_or_not_at_all(mirror, write, monkeypatch, served, cause):
    files = dict.fromkeys(["train.tsv", "test.tsv"], hashlib.sha256(GOLD.encode()).hexdigest())
    tiny = replace(public.PUBLIC_CORPORA["wnut17"], place="a/b", files=files)
    monkeypatch.setitem(public.PUBLIC_CORPORA, "tiny", tiny)
    write(GOLD, "mirror/a/b/train.tsv")
    if served:
        write(served, "mirror/a/b/test.tsv")
    if cause:
        with pytest.raises(InputError, match=cause):
            public.download("tiny")
        assert not list((locations.home() / "corpora").iterdir())
    else:
        public.download("tiny")
        assert len(Corpus.open(corpus_catalog.corpora()["tiny"]).test()) == 2


@pytest.mark.parametrize("name", public.PUBLIC_CORPORA)
def test_each_public_corpus_matches_its_checksums(mirror, corpora, name):
    shutil.copytree(corpora / name, mirror / public.PUBLIC_CORPORA[name].place)
    public.download(name)
    assert set(Corpus.open(corpus_catalog.corpora()[name]).files) == {"train", "dev", "test"}
