import os
import re
import subprocess
import sys
import tomllib
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

from hpner.system import locations
from hpner.system.extras import EXTRAS
from tests.cli.runner import run

CHECKOUT = locations.APP.parent
FROM_THE_WHEEL = """
import hpner
from hpner.system import locations
from hpner.models import catalog

assert locations.APP.parts[-4] == "site" and len(catalog.shipped()) == 4
beside = [locations.APP.parent / name for name in ("pages/train.py", ".streamlit/config.toml")]
assert all(path.exists() for path in [locations.APP, locations.SHIPPED_RESULTS, *beside])
assert hpner.load("crf").types and hpner.read("sample/dev.conll")

from hpner.structs import kernels

caches = {k.stats.cache_path for k in vars(kernels).values() if hasattr(k, "py_func")}
assert caches and not any(path.startswith(str(locations.APP.parents[2])) for path in caches)
"""


def test_a_wheel_has_its_own_models_and_writes_nothing_into_itself(tmp_path):
    [wheel] = WheelBuilder(str(CHECKOUT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site := tmp_path / "site")
    before = set(site.rglob("*"))
    environment = os.environ | {"PYTHONPATH": str(site)}
    command = [sys.executable, "-B", "-c", FROM_THE_WHEEL]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    assert set(site.rglob("*")) == before


@pytest.mark.parametrize(
    ("extra", "command"),
    [
        ("hf", "tag owner/name sample/dev.conll"),
        ("hf", "train sample --out out"),
        ("cluster", "sweep sample --model perceptron --out out --scheduler tcp://127.0.0.1:1"),
    ],
)
def test_a_missing_extra_names_its_install_command(extra, command, monkeypatch, tmp_path):
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    assert project["optional-dependencies"][extra] == [EXTRAS[extra]]
    monkeypatch.setitem(sys.modules, EXTRAS[extra].partition(">")[0], None)
    monkeypatch.chdir(tmp_path)
    assert run(*command.split()).err.endswith(f" -m pip install '{EXTRAS[extra]}'\n")


def test_a_folder_outranks_the_listed_corpus_of_its_name(write, monkeypatch):
    monkeypatch.chdir(write("mine O\n", "sample/dev.conll").parents[1])
    assert run("convert", "sample/dev.conll", "--to", "conll").out == "mine\tO\n\n"
    assert "No such file" in run("convert", "sample/test.conll").err


def test_a_name_that_begins_with_a_tilde_is_a_files(write, monkeypatch):
    monkeypatch.chdir(write("mine O\n", "~$draft.conll").parent)
    assert run("convert", "~$draft.conll", "--to", "conll").out == "mine\tO\n\n"


def test_pyproject_names_the_libraries_that_hpner_imports_and_no_others():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    named = {Requirement(each).name for each in [*project["dependencies"], *EXTRAS.values()]}
    sources = "\n".join(path.read_text() for path in locations.PACKAGE.rglob("*.py"))
    statement = r"^ *(?:import (\w+)[\w.]*(?: as \w+)?(?:$|  #)|from (\w+)[\w.]* import )"
    imported = set(map("".join, re.findall(statement, sources, re.MULTILINE)))
    comes_with_torch = {"triton"}
    assert imported - sys.stdlib_module_names - {"hpner"} - comes_with_torch == named
