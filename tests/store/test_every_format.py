"""Every version of every stored format has an example, which the tests beside this one open."""

import json
import re
from pathlib import Path

import pytest
from safetensors import safe_open

from hpner.system import locations

EXAMPLES = Path(__file__).parent / "examples"
# The files that each module stores under its FORMAT_VERSION.
FILES = {
    "corpus/corrections/copies.py": ["copies.json"],
    "corpus/reading/sidecar.py": ["reading.json"],
    "evaluation/verifying/sheets.py": ["sheets/*/*.csv"],
    "models/kinds/dictionary.py": ["dictionary.json", "names.json"],
    "models/kinds/ensemble.py": ["ensemble.json"],
    "models/kinds/hugging_face.py": ["hub.json"],
    "models/kinds/portable.py": ["portable.json"],
    "models/kinds/predictions.py": ["predictions.json"],
    "models/kinds/spacy_pipeline.py": ["spacy.json"],
    "models/packages/inside/loading.py": ["unpromised-names.json"],
    "models/point.py": ["point.json"],
    "models/removed_corpora.py": ["removed-corpora.json"],
    "models/renaming.py": ["renamed.json"],
    "models/tag_files/progress.py": ["progress-*.sqlite"],
    "networks/storage/card.py": ["model.json"],
    "papers/storage/results.py": ["results.json", "curves.json", "trials/*.json"],
    "training/neural/trainer.py": [".progress-*.safetensors"],
    "workspace/corrections.py": ["corrections.json"],
    "workspace/job_folder.py": ["job.json", "status.json"],
    "workspace/review_tries.py": ["tries/*/*.json"],
    "workspace/reviews.py": ["review.json", "marks.json", "mentions.json", "audit.json"],
}


def version_of(example):
    if example.suffix == ".sqlite":
        return int(example.stem.removeprefix("progress-"))
    if example.suffix == ".csv":
        return int(re.search(r'^"v(\d+)-', example.read_text("utf-8"), re.MULTILINE)[1])
    if example.suffix == ".safetensors":
        with safe_open(example, "np") as file:
            return json.loads(file.metadata()["hpner"])["format"]
    return json.loads(example.read_bytes())["format"]


def test_every_module_that_stores_a_format_is_listed():
    storing = {
        path.relative_to(locations.PACKAGE).as_posix()
        for path in locations.PACKAGE.rglob("*.py")
        if re.search(r"FORMAT_VERSION =|versioned\.dumped\(", path.read_text())
    }
    assert storing == FILES.keys()


@pytest.mark.parametrize("module", FILES)
def test_every_version_has_an_example(module):
    source = (locations.PACKAGE / module).read_text()
    [latest] = map(int, re.findall(r"^FORMAT_VERSION = (\d+)", source, re.MULTILINE))
    for pattern in FILES[module]:
        found = set(map(version_of, EXAMPLES.rglob(pattern)))
        assert found == set(range(1, latest + 1)), f"add an example of {pattern} in a new folder"
