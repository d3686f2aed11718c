import json
import shutil

import pytest

import hpner
from hpner.models import catalog
from hpner.system import locations
from hpner.system.errors import InputError

TEXT = [["Kestrel", "Rail", "Group", "hired", "Ilse", "Varga", "in", "Oslo"]]


@pytest.fixture(scope="module")
def tagger():
    return hpner.load("semi-ssvm")


@pytest.fixture
def folder(tagger, tmp_path):
    tagger.save(tmp_path / "mine")
    return tmp_path / "mine"


def part(folder, name):
    return next(folder.glob(f"{name}*"))


def edit_card(folder, change):
    card = json.loads((folder / "model.json").read_text())
    change(card)
    (folder / "model.json").write_text(json.dumps(card))


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[-9] ^= 1
    path.write_bytes(content)


DAMAGE = {
    "no card": lambda f: (f / "model.json").unlink(),
    "cut card": lambda f: (f / "model.json").write_text('{"format": 1, "net'),
    "binary card": lambda f: (f / "model.json").write_bytes(b"\x80\x81\x82"),
    "list for a card": lambda f: (f / "model.json").write_text("[]"),
    "missing key": lambda f: edit_card(f, lambda card: card.pop("network")),
    "text for a number": lambda f: edit_card(
        f, lambda card: card["scoring"].update(temperature="hot")
    ),
    "path for a digest": lambda f: edit_card(f, lambda card: card.update(weights=["../x"])),
    "a type too few": lambda f: edit_card(f, lambda card: card["network"]["types"].pop()),
    "other structure": lambda f: edit_card(f, lambda c: c["network"].update(structure="tree")),
    "no weights": lambda f: part(f, "weights").unlink(),
    "cut weights": lambda f: part(f, "weights").write_bytes(b"\0" * 99),
    "flipped weight": lambda f: flip_a_bit(part(f, "weights")),
    "flipped vector": lambda f: flip_a_bit(part(f, "vectors")),
}


def test_a_saved_model_needs_nothing_but_its_folder(tagger, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(locations, "SHIPPED_CHECKPOINTS", tmp_path / "gone")
    assert hpner.load(folder).tag(TEXT) == tagger.tag(TEXT)
    assert {path.suffix for path in folder.iterdir()} == {".json", ".safetensors"}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_gives_one_message_that_names_the_checkpoint(folder, damage):
    DAMAGE[damage](folder)
    with pytest.raises(InputError, match=r"mine.*(is damaged|not a checkpoint)") as caught:
        hpner.load(folder)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("damage", ["cut card", "flipped weight"])
def test_a_damaged_checkpoint_can_be_replaced(tagger, folder, damage):
    DAMAGE[damage](folder)
    tagger.save(folder, overwrite=True)
    assert hpner.load(folder).tag(TEXT) == tagger.tag(TEXT)


def test_nothing_is_overwritten_unasked(tagger, folder, write):
    with pytest.raises(InputError, match="already here"):
        tagger.save(folder)
    with pytest.raises(InputError, match=r"holds thesis\.txt, which is no part of a checkpoint"):
        tagger.save(write("mine", "papers/thesis.txt").parent, overwrite=True)
    with pytest.raises(InputError, match=r"holds model\.json, which is no part"):
        tagger.save(write("{}", "keras/model.json").parent, overwrite=True)


def test_overwriting_replaces_the_model_and_spares_other_files(folder):
    (folder / "notes.txt").write_text("mine")
    hpner.load("crf").save(folder, overwrite=True)
    assert hpner.load(folder).tag(TEXT) == hpner.load("crf").tag(TEXT)
    assert len(list(folder.glob("weights*"))) == 1
    assert (folder / "notes.txt").read_text() == "mine"


def test_a_copy_of_a_shipped_model_finds_the_shared_vectors(tagger, tmp_path):
    copy = shutil.copytree(catalog.folder_of("semi-ssvm"), tmp_path / "copy")
    assert hpner.load(copy).tag(TEXT) == tagger.tag(TEXT)


def test_a_users_model_never_hides_a_shipped_one(tagger):
    tagger.save(locations.home() / "models" / "crf")
    assert catalog.folder_of("crf").parent == locations.SHIPPED_CHECKPOINTS
    assert catalog.folder_of("models/crf").parent == locations.home() / "models"


def test_the_shipped_models_have_two_tables_and_stay_within_35_mb():
    files = [path for path in locations.SHIPPED_CHECKPOINTS.rglob("*") if path.is_file()]
    assert sum(path.name.startswith("vectors") for path in files) == 2
    assert sum(path.stat().st_size for path in files) <= 35_000_000
