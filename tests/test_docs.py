"""The manual's examples are run. A block that needs a reader's own files names no language."""

import os
import re
import subprocess
import sys

import pytest

from hpner.system import locations
from tests.wheels import output_of

CHECKOUT = locations.APP.parent
DOCS = CHECKOUT / "docs"
PAGES = [*sorted(CHECKOUT.glob("*.md")), *sorted(DOCS.rglob("*.md"))]
WITH_COMMANDS = [page for page in DOCS.glob("*.md") if "```sh" in page.read_text("utf-8")]
# The commands are this Python's, and pip installs into `site` what it is given, and no more.
PROGRAMS = """
hpner() { "$PYTHON" -m hpner "$@"; }
pip() { "$PYTHON" -m pip "$@" --quiet --no-deps --no-index --no-compile --target site; }
"""


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def printed_by(example):
    return re.findall("^# → (.*)", example, re.MULTILINE)


def run_commands(page, folder):
    script = "".join([PROGRAMS, *blocks(page, "sh")])
    environment = os.environ | {"PYTHON": sys.executable, "PYTHONPATH": str(CHECKOUT)}
    del environment["HPNER_HOME"]
    subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script], cwd=folder, env=environment, check=True
    )


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_walk_leads_to_a_package_that_tags_in_python_and_in_spacy(tmp_path):
    run_commands(DOCS / "walk.md", tmp_path)
    assert "Kestrel Rail,ORG" in (tmp_path / "mentions.csv").read_text("utf-8")
    examples = "".join(
        [*blocks(DOCS / "walk.md", "python"), *blocks(DOCS / "packages.md", "python")]
    )
    assert output_of(examples, tmp_path / "site").splitlines() == printed_by(examples)


@pytest.mark.parametrize(
    "page", sorted({*WITH_COMMANDS} - {DOCS / "walk.md"}), ids=lambda page: page.name
)
def test_a_pages_commands_succeed(page, tmp_path):
    run_commands(page, tmp_path)


def test_the_python_pages_examples_print_what_it_says(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    examples, names = blocks(DOCS / "python.md", "python"), {}
    assert len(examples) >= 5
    for example in examples:
        exec(example, names)
        assert capsys.readouterr().out.splitlines() == printed_by(example)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub("`[^`]*`", "", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{file}#{anchor}"


@pytest.mark.parametrize("page", ["architecture.md", "extending.md", "methods.md"])
def test_every_file_that_the_developers_pages_name_is_there(page):
    text = (DOCS / "development" / page).read_text("utf-8")
    folders = [CHECKOUT / name for name in ("hpner", "pages", "tests")]
    paths = [*folders, *(path for folder in folders for path in folder.rglob("*"))]
    named = re.findall(r"`(?:\.\./)?([\w/]+(?:\.py|\.js|\.css|/))`", text)
    to_be_written = ("NAME.py", "patterns.py", "inline.py")
    assert named
    for name in named:
        assert name.endswith(to_be_written) or any(path.match(name) for path in paths), name
