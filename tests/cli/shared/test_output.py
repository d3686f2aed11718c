"""A terminal obeys control characters, so those in users' text reach it only as escapes."""

import io
import json
import os
import pickle
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

import hpner
from hpner.cli.shared import output
from hpner.system.errors import InputError, explain, printable, printable_json
from hpner.system.files import new_folder
from tests.cli.runner import run
from tests.processes import HPNER

# ESC and C1's CSI both start a command, and U+202E turns the rest of the line round.
ODD = "X\x1b[2J\x9b2J\x07\x7f\u202e"
SHOWN = r"X\x1b[2J\x9b2J\x07\x7f\u202e"
CORPUS = f"a{ODD}\tB-{ODD}\nb\tB-PER\n\n"


def is_harmless(output):
    return all(character.isprintable() or character in "\t\n" for character in output)


def test_every_control_character_is_escaped_and_no_letter_is():
    everything = [chr(code) for code in range(0x3000)]
    controls = [c for c in everything if unicodedata.category(c) == "Cc"]
    turning = ("LRO", "RLO", "LRE", "RLE", "PDF", "LRI", "RLI", "FSI", "PDI")
    controls += [c for c in everything if unicodedata.bidirectional(c) in turning]
    assert printable("".join(controls)).isprintable()
    ordinary = "Malmö 東京 می\u200cرود 👩\u200d🔬 C:\\new"
    assert printable(ordinary) == ordinary


@given(st.text() | st.just(ODD))
def test_escaping_twice_changes_nothing_and_json_keeps_its_value(text):
    assert printable(printable(text)) == printable(text)
    assert json.loads(printable_json(json.dumps(text, ensure_ascii=False))) == text


def test_printed_json_holds_a_file_name_that_is_not_utf_8(capsys):
    value = {ODD: os.fsdecode(b"caf\xe9"), "plain": "Malmö"}
    output.print_json(value)
    printed = capsys.readouterr().out
    assert is_harmless(printed) and "Malmö" in printed
    assert json.loads(printed) == value


def test_an_error_is_one_harmless_line_even_from_a_worker():
    error = InputError.at(f"{ODD}\n", 1, "cause")
    assert str(error) == str(pickle.loads(pickle.dumps(error))) == rf"{SHOWN}\n:1: cause"
    assert explain(FileNotFoundError(2, "missing", ODD)) == f"{SHOWN}: missing"


def test_an_error_names_an_odd_folder_and_not_its_scratch_folder(tmp_path):
    folder = tmp_path / ODD / "out"
    with pytest.raises(InputError) as refusal, new_folder(folder) as partial:
        raise InputError.at(partial / "file", None, "cause")
    assert str(refusal.value) == f"{tmp_path}/{SHOWN}/out/file: cause"


@pytest.mark.parametrize(
    "arguments",
    [
        ["convert", ODD],
        ["tag", f"./{ODD}", "sample/dev.conll"],
        ["tag", "crf", "sample/dev.conll", "--cost", f"{ODD}=2", "--cost", f"{ODD}=3"],
        [ODD],
        [f"--{ODD}"],
        ["convert", "a", f"--{ODD}"],
        ["convert", "a", ODD],
        ["convert", "a", "--to", ODD],
    ],
)
def test_a_refusal_shows_the_escapes(arguments):
    result = run(*arguments)
    assert result.status and SHOWN in result.err and is_harmless(result.err)


def test_the_help_keeps_its_lines():
    assert "\nCommands:\n" in run().err


def test_a_note_shows_the_escapes_in_a_command_and_in_a_warning(write):
    file = write(f"a\tB-{ODD}\nb\tB-{ODD.lower()}\n", ODD)
    said = run("convert", file).err
    with pytest.warns(UserWarning) as warned:
        hpner.read(file)
    for message in (said, str(warned[0].message)):
        assert message.count(SHOWN) == 2 and is_harmless(message)


def test_a_progress_bar_shows_the_escapes():
    bar = output.progress_bar()
    bar.add_task(ODD)
    console = Console(file=io.StringIO(), width=200)
    console.print(bar.get_renderable())
    assert SHOWN in console.file.getvalue()


def test_the_report_shows_the_escapes_and_stays_aligned(write):
    report = run("score", write(CORPUS), write(CORPUS)).out
    assert SHOWN in report and is_harmless(report)
    assert len({len(line) for line in report.splitlines() if line}) == 1


def test_scores_as_json_are_harmless_and_keep_their_types(write):
    printed = run("score", write(CORPUS), write(CORPUS), "--json").out
    assert is_harmless(printed) and ODD in json.loads(printed)["by_type"]


@pytest.mark.parametrize("command", [["convert"], ["tag", "crf"]])
@pytest.mark.parametrize("token", [ODD, "a\x7f"])
def test_json_lines_are_harmless_and_keep_their_tokens(write, command, token):
    printed = run(*command, write(f"{token}\tO\n")).out
    assert is_harmless(printed) and json.loads(printed)["text"] == token


def test_columns_are_exact_in_a_pipe(write):
    assert run("convert", write(CORPUS), "--to", "conll").out == CORPUS


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
@pytest.mark.parametrize("command", [["convert", "--to", "conll"], ["templates"]])
def test_data_on_a_terminal_shows_the_escapes_and_keeps_its_tabs(write, command):
    screen, terminal = os.openpty()
    subprocess.run([*HPNER, *command, write(CORPUS)], stdout=terminal, check=True)
    os.close(terminal)
    with os.fdopen(screen, encoding="utf-8") as shown:
        assert shown.readline() == f"a{SHOWN}\tB-{SHOWN}\n"
