"""Writing sentences as columns."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from hpner.corpus.files import read_text_lines
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError, shorten
from hpner.text.plain_files import refuse_binary
from hpner.text.schemes import iob2_tags
from hpner.text.sentences import Sentence


def as_columns(path: Path, sentences: Sequence[Sentence]) -> str:
    """Token, tab and IOB2 tag. `path` is the sentences' own file, for messages.

    Columns cannot hold every token, so the text is read back to be sure of it.
    """
    text = "".join(f"{line}\n" for line in _column_lines(sentences))
    found = _read_back(text)
    if found != [_content(sentence) for sentence in sentences]:
        alone = ((s, _read_back("\n".join(_column_lines([s])))) for s in sentences)
        odd = next((s for s, again in alone if again != [_content(s)]), sentences[0])
        cause = f"a column file cannot hold the tokens or types of {shorten(' '.join(odd.tokens))}"
        raise InputError.at(path, odd.line, f"{cause}; use --to jsonl")
    return text


def _column_lines(sentences: Sequence[Sentence]) -> Iterator[str]:
    document = None
    for sentence in sentences:
        if sentence.document != document:
            document = sentence.document
            yield from ("-DOCSTART-\tO", "")
        yield from map("\t".join, zip(sentence.tokens, iob2_tags(sentence), strict=True))
        yield ""


def _read_back(text: str) -> list[object] | None:
    lines = (line.removeprefix("\ufeff") for line in io.StringIO(text, newline=None))
    try:
        refuse_binary(Path("-"), text.encode(), "UTF-8")
        return [
            *map(_content, read_text_lines(SourceFile(Path("-"), ReadOptions(), "gold"), lines))
        ]
    except InputError:
        return None


def _content(sentence: Sentence) -> object:
    return sentence.tokens, [(m.first, m.last, m.type) for m in sentence.mentions]
