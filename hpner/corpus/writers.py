"""Writing sentences as columns, or as JSON Lines where columns would lose something."""

import io
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from hpner.corpus.files import read_any_format
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError, shorten
from hpner.text.plain_files import refuse_binary
from hpner.text.records import as_record
from hpner.text.schemes import iob2_tags
from hpner.text.sentences import NEW_TEXT, Sentence, tokens_and_mentions
from hpner.text.splitting.raw import raw_texts, spans_in_whole, whole_text


class Written(NamedTuple):
    """A file's text, the ending of its name, and the sentences that reading it gives."""

    text: str
    suffix: str
    read_back: list[Sentence]


def as_whole_file(sentences: Sequence[Sentence], options: ReadOptions) -> Written:
    """Write a split as columns if those hold all of it, and otherwise as JSON Lines."""
    if all(sentence.source is None and _is_flat(sentence) for sentence in sentences):
        text = "".join(f"{line}\n" for line in _lines(sentences, with_all_columns=True))
        with suppress(InputError):
            read_back = _read(text, options)
            if _whole_content(read_back) == _whole_content(sentences):
                return Written(text, ".conll", read_back)
    text = "".join(as_json_lines(sentences))
    return Written(text, ".jsonl", _read(text, options))


def as_json_lines(sentences: Sequence[Sentence]) -> Iterator[str]:
    """Write a line for each sentence of tokens, and for each raw text, which must stay raw text."""
    for group in raw_texts(sentences):
        first = group[0]
        if first.is_raw:
            whole, _ = whole_text(group)
            text = whole.removeprefix(NEW_TEXT)  # which reading put before it
            shift = len(whole) - len(text)
            spans = [[s.start - shift, s.end - shift, s.type] for s in spans_in_whole(group)]
            record = {"text": text, "spans": spans, "meta": {"document": first.document}}
        else:
            columns = {"pos": first.pos, "chunk": first.chunk}
            record = as_record(first) | {name: each for name, each in columns.items() if each}
        yield f"{json.dumps(record)}\n"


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


def _is_flat(sentence: Sentence) -> bool:
    pairs = pairwise(sentence.mentions)
    return not sentence.invented and all(left.last < right.first for left, right in pairs)


def _lines(sentences: Sequence[Sentence], *, with_all_columns: bool = False) -> Iterator[str]:
    document = None
    for sentence in sentences:
        more = list(filter(None, [sentence.pos, sentence.chunk])) if with_all_columns else []
        if sentence.document != document:
            document = sentence.document
            yield from ("\t".join(["-DOCSTART-", *["-X-"] * len(more), "O"]), "")
        yield from map("\t".join, zip(sentence.tokens, *more, iob2_tags(sentence), strict=True))
        yield ""


def _reads_back(text: str, sentences: Sequence[Sentence]) -> bool:
    try:
        return tokens_and_mentions(_read(text, ReadOptions())) == tokens_and_mentions(sentences)
    except InputError:
        return False


def _read(text: str, options: ReadOptions) -> list[Sentence]:
    file = SourceFile(Path(os.devnull), options, "gold")
    refuse_binary(file.path, text.encode(), "UTF-8")
    lines = (line.removeprefix("\ufeff") for line in io.StringIO(text, newline=None))
    return list(read_any_format(file, lines))


def _whole_content(sentences: Sequence[Sentence]) -> list[object]:
    """Give all that a model or a measure takes from sentences of tokens."""
    columns = [(sentence.pos, sentence.chunk) for sentence in sentences]
    new_documents = [left.document != right.document for left, right in pairwise(sentences)]
    return [tokens_and_mentions(sentences), columns, new_documents]
