"""Writing sentences as columns."""

import io
import os
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from hpner.corpus.files import read_any_format
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError, shorten
from hpner.text.plain_files import refuse_binary
from hpner.text.schemes import iob2_tags
from hpner.text.sentences import Sentence, tokens_and_mentions


def as_columns(path: Path, sentences: Sequence[Sentence]) -> str:
    """Write a token, a tab and an IOB2 tag on each line. `path` is the source, for messages."""
    for sentence in sentences:
        _check_mentions(path, sentence)
    text = "".join(f"{line}\n" for line in _lines(sentences))
    if _reads_back(text, sentences):  # columns cannot hold every token
        return text
    unfit = (each for each in sentences if not _reads_back("\n".join(_lines([each])), [each]))
    first = next(unfit, sentences[0])
    cause = f"a column file cannot hold the tokens or types of {shorten(' '.join(first.tokens))}"
    raise InputError.at(path, first.line, f"{cause}; use --to jsonl")


def _check_mentions(path: Path, sentence: Sentence) -> None:
    """Refuse the mentions that one tag for each token cannot stand for."""
    if sentence.invented:
        string = shorten(sentence.invented[0].text)
        cause = f"a column file cannot hold {string}, a string that is not in the text"
        raise InputError.at(path, sentence.line, f"{cause}; use --to jsonl")
    for pair in pairwise(sentence.mentions):
        if pair[1].first <= pair[0].last:
            both = " and ".join(f"{m.type} {shorten(' '.join(sentence.name_of(m)))}" for m in pair)
            cause = f"a column file cannot hold mentions that overlap, such as {both}"
            advice = "use --to jsonl, or --overlaps longest or shortest"
            raise InputError.at(path, sentence.line, f"{cause}; {advice}")


def _lines(sentences: Sequence[Sentence]) -> Iterator[str]:
    document = None
    for sentence in sentences:
        if sentence.document != document:
            document = sentence.document
            yield from ("-DOCSTART-\tO", "")
        yield from map("\t".join, zip(sentence.tokens, iob2_tags(sentence), strict=True))
        yield ""


def _reads_back(text: str, sentences: Sequence[Sentence]) -> bool:
    file = SourceFile(Path(os.devnull), ReadOptions(), "gold")
    lines = (line.removeprefix("\ufeff") for line in io.StringIO(text, newline=None))
    try:
        refuse_binary(file.path, text.encode(), "UTF-8")
        return tokens_and_mentions(read_any_format(file, lines)) == tokens_and_mentions(sentences)
    except InputError:
        return False
