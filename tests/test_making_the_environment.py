"""What `make` does about .venv before pip runs. No test here needs a network."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

CHECKOUT = Path(__file__).parents[1]
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
needs_make = pytest.mark.skipif(not shutil.which("make"), reason="it needs make")


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "my projects" / "hpner"
    shutil.copytree(CHECKOUT / ".ci", folder / ".ci")
    for name in ("Makefile", "pyproject.toml", "requirements.txt"):
        shutil.copy(CHECKOUT / name, folder)
    return folder


def make(folder, *words, python=sys.executable):
    """`python` is the default, as python3 is, and not one that the user has named."""
    environment = {"PATH": os.environ["PATH"], "PYTHON": str(python)}
    command = ["make", "--silent", *words]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def pretending(path, pretence):
    """Write a program that is this Python, after a statement that disguises it."""
    path.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "import sys; {pretence}; $2"\n')
    path.chmod(0o755)
    return path


@needs_make
@pytest.mark.parametrize(
    ("pretence", "cause"),
    [
        ("sys.version_info = (3, 10)", "is Python 3.10."),
        ("sys.version_info = (3, 9)", "is Python 3.9."),
        ("sys.version_info = (3, 99)", "is Python 3.99."),
        ("sys.exit(127)", "cannot be run."),
        ("sys.modules['ensurepip'] = None", "cannot make a virtual environment."),
    ],
)
def test_an_unfit_python_is_refused_before_anything_is_made(checkout, tmp_path, pretence, cause):
    made = make(checkout, "run", python=pretending(tmp_path / "python", pretence))
    assert made.returncode and not (checkout / ".venv").exists()
    assert cause in made.stderr and "make run PYTHON=" in made.stderr
    if "virtual" not in cause:
        assert f"needs Python {PROJECT['requires-python'].removeprefix('>=')} to" in made.stderr


@needs_make
def test_an_environment_is_kept_while_it_works_and_mended_when_it_does_not(checkout, tmp_path):
    def prepare(*words, python=sys.executable):
        made = make(checkout, ".venv/pyvenv.cfg", *words, python=python)
        assert made.returncode == 0, made.stderr
        return made.stdout

    # Installing pip takes seconds, so these Pythons only leave its record.
    quick = tmp_path / "quick"
    quick.write_text(
        f'#!/bin/sh\n"{sys.executable}" "$@" || exit\n[ "$1" = -m ] || exit 0\n'
        "cd .venv/lib/*/site-packages; mkdir pip-1.dist-info; touch pip-1.dist-info/INSTALLER\n"
    )
    quick.chmod(0o755)
    old = pretending(tmp_path / "old", "sys.version_info = (3, 9)")
    assert prepare(python=quick) == ""
    (checkout / ".venv/.installed").touch()
    assert prepare(python=old) == prepare(f"PYTHON={quick}") == ""
    assert make(checkout, ".venv/.installed").returncode == 0  # with no pip, it would have failed

    [packages] = checkout.glob(".venv/lib/*/site-packages")
    (packages / "cut_short-1.dist-info").mkdir()
    assert "No module named pip" in make(checkout, ".venv/.installed").stderr  # it was called
    assert [path.name for path in packages.iterdir()] == ["pip-1.dist-info"]

    python = checkout / ".venv/bin/python"
    python.unlink()
    assert "its Python cannot be run" in prepare(python=quick)
    assert not (checkout / ".venv/.installed").exists()
    python.unlink()
    python.symlink_to(old)
    assert "it has Python 3.9" in prepare(python=quick)
    python.unlink()
    pretending(python, "sys.base_prefix = 'elsewhere'")
    assert prepare(python=quick) == ""
    assert "another Python made it" in prepare(f"PYTHON={quick}")
    checkout = checkout.rename(checkout.with_name("moved"))
    assert "moved or copied" in prepare(python=quick)


def test_the_oldest_versions_are_the_lower_bounds():
    extras = PROJECT["optional-dependencies"]
    command = [sys.executable, CHECKOUT / ".ci/oldest_versions.py"]
    lines = subprocess.check_output(command, text=True).splitlines()
    oldest = {each.name: each.specifier for each in map(Requirement, lines)}
    assert len(oldest) == len(lines) and "pytest" in oldest
    for library in map(Requirement, [*PROJECT["dependencies"], *extras["hf"], *extras["cluster"]]):
        [bound] = [each.version for each in library.specifier if each.operator == ">="]
        assert f"=={bound}" in map(str, oldest[library.name])
