import re

import pytest

from hpner.system import locations

CHECKOUT = locations.APP.parent
PAGES = [*sorted(CHECKOUT.glob("*.md")), *sorted(CHECKOUT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_python_pages_examples_print_what_it_says(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page, names = (CHECKOUT / "docs/python.md").read_text("utf-8"), {}
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(examples) >= 5
    for example in examples:
        exec(example, names)
        assert capsys.readouterr().out.splitlines() == re.findall(
            "^# → (.*)", example, re.MULTILINE
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub("`[^`]*`", "", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{file}#{anchor}"


@pytest.mark.parametrize("page", ["development.md", "extending.md"])
def test_every_file_that_the_developers_pages_name_is_there(page):
    text = (CHECKOUT / "docs" / page).read_text("utf-8")
    folders = [CHECKOUT / name for name in ("hpner", "pages", "tests")]
    paths = [*folders, *(path for folder in folders for path in folder.rglob("*"))]
    named = re.findall(r"`(?:\.\./)?([\w/]+(?:\.py|\.js|\.css|/))`", text)
    to_be_written = ("NAME.py", "patterns.py", "inline.py")
    assert len(named) > 15
    for name in named:
        assert name.endswith(to_be_written) or any(path.match(name) for path in paths), name
