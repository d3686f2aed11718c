import gc
import os
import sys
from pathlib import Path

import pytest
import torch
from hypothesis import settings

from hpner.corpus.files import read_file
from hpner.system import locations

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

if not torch.cuda.is_available():
    os.environ["TRITON_INTERPRET"] = "1"  # Triton reads it when it is imported

_CORPORA = os.environ.get("HPNER_CORPORA") and Path(os.environ["HPNER_CORPORA"]).resolve()


def pytest_collection_finish():
    gc.freeze()  # or each full collection would visit every object of every library


@pytest.fixture(autouse=True)
def _own_workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("HPNER_HOME", str(tmp_path / "workspace"))
    monkeypatch.delenv("HPNER_CORPORA", raising=False)


@pytest.fixture(autouse=True)
def _keep_main(monkeypatch):
    """AppTest makes app.py the main module, which later tests' worker processes would import."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session")
def corpora():
    if not _CORPORA or not (_CORPORA / "conll2003").is_dir():
        pytest.skip("HPNER_CORPORA does not name a folder that holds conll2003")
    return _CORPORA


@pytest.fixture(scope="session")
def sample_dev():
    return read_file(locations.SAMPLE_CORPUS / "dev.conll")


@pytest.fixture
def write(tmp_path):
    def write(content, name="corpus.conll"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
