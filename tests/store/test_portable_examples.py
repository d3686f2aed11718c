"""The model folder of a package opens in every later release. The examples are never edited."""

import json
import shutil
from pathlib import Path

import pytest

import hpner
from hpner.models.packages.inside.loading import read_unpromised_names
from hpner.system.errors import InputError
from tests.store.make_examples import TEXT

EXAMPLES = sorted(Path(__file__).parent.glob("examples/portable/*"))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_a_packages_model_tags_as_it_did_and_so_does_a_copy(example, tmp_path):
    for name, expected in json.loads((example / "expected.json").read_bytes()).items():
        hpner.load(example / name).save(tmp_path / name)
        assert read_unpromised_names(example / name) == frozenset()
        # A processor's own rounding can move an activation of 8 bits by a level.
        error = 0.02 if name == "student" else 1e-4
        for record, spans in zip(hpner.load(tmp_path / name).tag(TEXT), expected, strict=True):
            assert record["spans"] == [pytest.approx(span, abs=error) for span in spans], name


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"cut short")])
def test_a_missing_or_damaged_file_is_named(damage, tmp_path):
    folder = shutil.copytree(EXAMPLES[0] / "student", tmp_path / "student")
    damage(next(folder.glob("transformer-*")))
    with pytest.raises(InputError, match=r"transformer-.*build the package again"):
        hpner.load(folder)
