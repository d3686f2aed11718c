"""Bytes become text in one place, so every reader takes and refuses the same files."""

import gzip
import io
import os
import re
import zipfile
from pathlib import Path

import pytest

import hpner
from hpner.corpus.writers import as_columns
from hpner.networks.neural.pretrained import file_vectors
from hpner.system.errors import InputError
from hpner.text.plain_files import read_text
from hpner.text.sentences import Sentence
from hpner.text.splitting.raw import read_raw_text
from hpner.text.splitting.splitter import Splitter
from hpner.training.options import read_templates, template_text
from hpner.workspace import uploads

NAME = "Œuvre’s"  # Latin-1 has control characters where Windows-1252 has Œ and ’
SAMPLES = {
    "a.conll": f"{NAME} B-ORG\r\nleft O\r\n",
    "a.csv": f"word,tag\r\n{NAME},B-ORG\r\nleft,O\r\n",
    "a.jsonl": f'{{"tokens": ["{NAME}", "left"], "tags": ["B-ORG", "O"]}}\r\n',
    "a.json": f'[\r\n{{"tokens": ["{NAME}", "left"], "tags": ["B-ORG", "O"]}}\r\n]',
}


def zipped():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("word/document.xml", "<w:t>Oslo</w:t>")
    return archive.getvalue()


BINARY = {
    "a.docx": zipped(),
    "a.gz": gzip.compress(b"Oslo B-LOC\n", mtime=0),
    "a.pdf": b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n1 0 obj\n",
    "a.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
}
both_orders = pytest.mark.parametrize("order", ["utf-16-le", "utf-16-be"])


def marked(text, encoding):
    return f"\ufeff{text}".encode(encoding)


def raw_text(path, encoding=None):
    return list(read_raw_text(path, Splitter(), encoding))


@pytest.fixture
def piped():
    reading, writing = os.pipe()

    def piped(content):
        os.write(writing, content)
        os.close(writing)
        return Path(f"/dev/fd/{reading}")

    yield piped
    os.close(reading)


@both_orders
@pytest.mark.parametrize("name", SAMPLES)
def test_utf_16_with_a_mark_is_read_as_utf_8_is(write, name, order):
    expected = hpner.read(write(SAMPLES[name], name))
    assert expected[0].tokens == (NAME, "left")
    assert hpner.read(write(marked(SAMPLES[name], order), name)) == expected


@both_orders
def test_brat_files_may_be_utf_16(write, order):
    write(marked(f"😀 {NAME} left", order), "brat/a.txt")
    folder = write(marked(f"T1\tORG 2 9\t{NAME}\n", order), "brat/a.ann").parent
    [sentence] = hpner.read(folder)
    assert [(m.first, m.type) for m in sentence.mentions] == [(1, "ORG")]


@both_orders
def test_uploaded_raw_text_may_be_utf_16_and_offsets_do_not_count_the_mark(write, order):
    text = "Tova left.\r\n\r\nMalmö won."
    staged = uploads.Staged([("notes.txt", marked(text, order))])
    found = [sentence.source for sentence in raw_text(staged.files[0])]
    assert [(s.start, s.text) for s in found] == [(0, "Tova left."), (14, "Malmö won.")]


@both_orders
def test_templates_and_vectors_may_be_utf_16(write, order):
    templates = write(marked(template_text("default"), order), "templates")
    assert read_templates(templates) == read_templates("default")
    vectors = file_vectors(write(marked("malmö 1 0\nleft 0 1\n", order), "vectors"))
    assert vectors(["malmö"]).any()


@both_orders
def test_a_pipe_may_hold_utf_16(piped, order):
    [sentence] = hpner.read(piped(marked(SAMPLES["a.conll"], order)))
    assert sentence.tokens == (NAME, "left")


@pytest.mark.parametrize("mark", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("named", [None, "cp1252", "utf-16", "utf-32"])
def test_a_mark_outranks_the_encoding_named_for_a_commands_other_files(write, mark, named):
    assert read_text(write(marked(NAME, mark)), named) == NAME


@pytest.mark.parametrize("name", SAMPLES)
def test_the_advice_reads_windows_text_rightly(write, name):
    file = write(SAMPLES[name].encode("cp1252"), name)
    with pytest.raises(InputError, match="not valid UTF-8") as refusal:
        hpner.read(file)
    advised = re.search(r"--encoding ([\w-]+)", str(refusal.value))[1]
    assert hpner.read(file, advised)[0].tokens == (NAME, "left")


@both_orders
def test_the_advice_reads_utf_16_without_a_mark(write, order):
    file = write(SAMPLES["a.conll"].encode(order))
    with pytest.raises(InputError, match=f"--encoding .*{order}"):
        hpner.read(file)
    assert hpner.read(file, order)[0].tokens == (NAME, "left")


@pytest.mark.parametrize("reader", [read_templates, file_vectors])
@pytest.mark.parametrize("content", [b"caf\xe9 1 0\n", b"2 2\na \0\0\x80?"])
def test_no_option_is_advised_for_a_file_that_it_does_not_reach(write, reader, content):
    with pytest.raises(InputError, match="save it as UTF-8") as refusal:
        reader(write(content))
    assert "--encoding" not in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "encoding", "cause"),
    [
        (b"a O\n" * 5000 + b"\xe9 O\n", None, ":5001: not valid UTF-8"),
        ("\ufffd O\ra O\r".encode() + b"\xe9 O\r", None, ":3: not valid UTF-8"),
        (b"a O\n\x81 O\n", "cp1252", ":2: not valid cp1252; save it as UTF-8$"),
        (b"a\0\0\xdcb\0", "utf-16", ": not valid utf-16"),
        (marked("a O\nb O\n", "utf-16-le") + b"\0\xdc", None, ":3: not valid UTF-16-LE"),
        (marked("a O\nb O\n", "utf-16-be") + b"\0", None, ":3: not valid UTF-16-BE"),
    ],
    ids=["far down", "CR", "named", "no mark", "half a pair", "cut short"],
)
def test_a_bad_byte_is_named_by_its_line(write, content, encoding, cause):
    with pytest.raises(InputError, match=cause):
        hpner.read(write(content), encoding)


@pytest.mark.parametrize("reader", [hpner.read, raw_text])
@pytest.mark.parametrize("encoding", [None, "latin-1", "cp1252", "utf-16-le"])
@pytest.mark.parametrize("name", BINARY)
def test_a_binary_file_is_refused_as_binary_in_any_encoding(write, name, encoding, reader):
    with pytest.raises(InputError, match=rf"{name}(:\d)?: this is a binary file, not text"):
        reader(write(BINARY[name], name), encoding)


@pytest.mark.parametrize("name", BINARY)
def test_a_binary_file_is_refused_in_a_pipe_and_in_a_brat_folder(write, piped, name):
    write("", "brat/a.ann")
    for source in (piped(BINARY[name]), write(BINARY[name], "brat/a.txt").parent):
        with pytest.raises(InputError, match="this is a binary file"):
            hpner.read(source, "latin-1")


@pytest.mark.parametrize("token", ["a\0b", "%PDF-1.4"])
def test_columns_that_would_be_refused_as_binary_are_not_written(token):
    with pytest.raises(InputError, match="--to jsonl"):
        as_columns(Path("a"), [Sentence((token,))])


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_a_name_that_is_no_text_encoding_is_refused(write, encoding):
    with pytest.raises(InputError, match=encoding):
        hpner.read(write("a O\n"), encoding)
