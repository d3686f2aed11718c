import shutil
from pathlib import Path

import pytest

from hpner.models import catalog
from hpner.system.errors import InputError

MODELS = Path(__file__).parents[1] / "store/examples/2/models"
EXAMPLES = {
    "checkpoint": "my-crf",
    "ensemble": "pool",
    "hub": "pool/members/2",
    "export": "exported",
}
MAY_REPLACE = {*((kind, kind) for kind in EXAMPLES), ("ensemble", "checkpoint")}


def content(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture(params=EXAMPLES)
def new(request):
    return request.param, catalog.locate(MODELS / EXAMPLES[request.param])


@pytest.mark.parametrize("old", EXAMPLES)
def test_a_folder_is_replaced_only_by_its_like_and_only_if_asked(new, old, tmp_path):
    kind, tagger = new
    folder = shutil.copytree(MODELS / EXAMPLES[old], tmp_path / "place")
    before = content(folder)
    for overwrite in (False,) if (kind, old) in MAY_REPLACE else (False, True):
        with pytest.raises(InputError, match="here; choose another folder"):
            tagger.save(folder, overwrite=overwrite)
        assert content(folder) == before
    if (kind, old) in MAY_REPLACE:
        tagger.save(folder, overwrite=True)
        assert catalog.locate(folder) == tagger


def test_no_save_loses_a_file_of_the_users(new, write):
    kind, tagger = new
    notes = write("mine", "place/notes.txt")
    with pytest.raises(InputError, match=r"it holds notes\.txt"):
        tagger.save(notes.parent, overwrite=True)

    notes.unlink()
    tagger.save(notes.parent)
    notes.write_text("mine")
    if kind in ("checkpoint", "hub"):
        tagger.save(notes.parent, overwrite=True)
    else:
        with pytest.raises(InputError, match=r"it holds notes\.txt"):
            tagger.save(notes.parent, overwrite=True)
    assert notes.read_text() == "mine"
