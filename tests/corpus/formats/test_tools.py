"""Every case in cases/tools/: as its tool wrote it, and as Windows and Excel save it."""

import csv
import io
import json
import re
import shutil
from pathlib import Path

import pytest

from tests.cli.runner import run

TOOLS = Path(__file__).parent / "cases/tools"
CASES = json.loads((TOOLS / "expected.json").read_text("utf-8"))
# The cause that each refusal names, and the options of its advice, which give the expected result.
REFUSED = {
    "no_token_column.csv": ("no column holds tokens", None),
    "text_is_a_path_a.json": ("its text is the path of a file", None),
    "own_copy_unchecked_a.jsonl": ("point at 'left'.*not at 'Velm'", "--format answers"),
    "own_copy_unchecked_c.jsonl": ("point at 'left'.*not at 'Velm'", "--format answers"),
    "token_indexes_as_characters_a.jsonl": ("its offsets cut tokens", "--offsets tokens"),
    "tags_without_tokens_a.txt": ("no column holds tokens", "--keys tokens=1,tags=1,predictions=2"),
}


def as_a_spreadsheet(text):
    """Open a text with tabs and save it again, which pads its rows and quotes some cells."""
    rows = [line.split("\t") for line in text.splitlines()]
    width = max(map(len, rows))
    if width == 1:
        return text
    saved = io.StringIO()
    csv.writer(saved, delimiter="\t").writerows(row + [""] * (width - len(row)) for row in rows)
    return saved.getvalue()


SAVED = {
    "as it is": str.encode,
    "by Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "as UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "by a spreadsheet": lambda text: as_a_spreadsheet(text).encode(),
    "in a Markdown fence": lambda text: f"Here it is:\n\n```text\n{text}\n```\n".encode(),
}


def outcome(case, *options):
    command = case["command"]
    if command[0] == "score":
        result = run(*command, *options, "--json")
        assert result.status == 0, result.err
        return {key: json.loads(result.out)["overall"][key] for key in ("tp", "fp", "fn")}
    result = run(*command, *options)
    assert result.status == 0, result.err
    records = [json.loads(line) for line in result.out.splitlines()]
    mentions = [[r["text"][s["start"] : s["end"]], s["label"]] for r in records for s in r["spans"]]
    return {"mentions": mentions, "sentences": case["sentences"] and len(records)}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", CASES)
def test_a_case_gives_its_result_or_a_refusal_whose_advice_does(name, saved, tmp_path, monkeypatch):
    case, content = CASES[name], (TOOLS / name).read_bytes()
    is_binary = name.endswith(".spacy")
    (tmp_path / name).write_bytes(content if is_binary else SAVED[saved](content.decode()))
    shutil.copytree(TOOLS / "gold", tmp_path / "gold")
    monkeypatch.chdir(tmp_path)
    cause, advice = REFUSED.get(name, (None, ""))
    if cause:
        result = run(*case["command"])
        assert case["may_refuse"] and result.status == 1 and not result.out
        assert re.search(rf"{name}:\d+: .*{cause}.*{advice or ''}", result.err)
    if advice is not None:
        found = outcome(case, *advice.split())
        assert found == {key: case[key] for key in found}
