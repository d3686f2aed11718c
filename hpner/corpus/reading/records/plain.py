"""Plain records as entries: a text or its tokens, with tags, spans or strings.

Hugging Face, Prodigy and doccano write such records, and a `Shape` makes them of another tool's.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import msgspec

from hpner.corpus.reading.records import token_lists
from hpner.corpus.reading.records.answers import UNLABELLED
from hpner.corpus.reading.records.entries import (
    MISSING,
    Entry,
    Record,
    Shape,
    Strings,
    Unit,
    first_of,
    integer,
    lowered,
    value_at,
)
from hpner.corpus.reading.records.ids import id_of
from hpner.corpus.reading.records.items import Item, spans_in, strings_in
from hpner.corpus.reading.records.label_keys import (
    NO_LABELS,
    Labels,
    check_one_side,
    is_prodigys_answer,
    labels_of,
)
from hpner.corpus.reading.records.rivals import note_rivals
from hpner.corpus.reading.records.token_lists import Words
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.tags import TagReader
from hpner.corpus.reading.word_edges import located
from hpner.system.errors import InputError, shorten
from hpner.text.sentences import Invented, Sentence, Source, TokenOffsets

TEXT_KEYS = ("text", "sentence", "content", "full_text", "data")
TOKEN_KEYS = ("tokens", "words")
_LISTS_OF_RECORDS = ("paragraphs", "sentences", "annotations", "data", "rows", "documents")
_IN_CODE_POINTS = ("spans", "ents")  # Prodigy's and spaCy's, whose offsets are Python's
_IDS = ("custom_id", "id", "index", "idx")
_ENCODER = msgspec.json.Encoder(enc_hook=str)
_WORD = re.compile(r"[^\W\d_]{2}")
_TOKENS_NOT_IN_TEXT = "records whose tokens are not their text, so offsets count the tokens"


def entries_of(
    file: SourceFile, tags: TagReader, shapes: Mapping[str, Shape], value: Any, at: Entry
) -> Iterator[Entry]:
    """Give an entry for each labelled text in a value, with the line and the number of `at`."""
    if isinstance(value, Sentence):  # one of hpner's own records, which is read already
        if file.role == "predictions":
            check_one_side(file, "labels")
        file.add_types(at.line, [mention.type for mention in value.mentions])
        at.sentence = value
        yield at
        return
    for record, unit in _unwrapped(file, shapes, value, at.line):
        if file.role != "text" and _is_rejected(record):
            file.note("tasks that were rejected or ignored, left out", at.line)
            continue
        entry = Entry(at.line, at.number, task=_task(record, at.number))
        annotator = first_of(record, ("annotator", "_annotator_id", "_session_id"))
        entry.annotator = "" if annotator is None else str(annotator)
        entry.invented = _invented(file, record.pop("invented", None), at.line)
        if file.role == "text":
            entry.record_id = id_of(file, record, at.line)
        _fill(file, tags, record, unit, entry)
        if entry.sentence or entry.text.strip() or entry.strings:
            yield entry
        else:
            file.note("records with no text, left out", at.line)


def _invented(file: SourceFile, listed: Any, line: int) -> list[Invented]:
    """Read the strings that hpner's own records list as not being in their text."""
    if file.role == "text" or not isinstance(listed, list):
        return []
    _check_characters(listed)
    return [string for item in listed for string in strings_in(file, Item(item, {}), line)]


def _is_rejected(record: Record) -> bool:
    if record.get("_view_id") == "ner":
        raise InputError("this answers yes or no to one span, and so may lack the text's others")
    if not record.get("answer"):
        return False
    answer = str(record["answer"]).strip().lower()
    if "spans" in record and answer.isalpha() and not is_prodigys_answer(answer):
        raise InputError(f'its "answer" is {shorten(answer)}, and not accept, reject or ignore')
    return answer in ("reject", "ignore")


def _unwrapped(
    file: SourceFile, shapes: Mapping[str, Shape], value: Any, line: int
) -> Iterator[tuple[Record, Unit]]:
    if isinstance(value, list | tuple) and [type(part) for part in value] == [str, dict]:
        value = {"text": value[0], **value[1]}  # spaCy's training pairs
    elif file.role == "predictions" and isinstance(value, list | str | None):
        value = {"predictions": value}  # an answer alone
    if value is None:
        file.note("records that are null, left out", line)
        return
    if not isinstance(value, dict):
        raise InputError('expected a JSON object with a "text" or a list of "tokens"')
    record = lowered(value)
    shape = next((each for each in shapes.values() if each.recognises(value)), None)
    inner = first_of(record, _LISTS_OF_RECORDS)
    is_wrapped = isinstance(inner, list) and not shape and file.format != "dygie"
    if is_wrapped and _text(file, record) is None and _token_list(file, record) is None:
        for each in inner:
            yield from _unwrapped(file, shapes, each, line)
        return
    shape = shapes.get(file.format or "", shape)
    if shape:
        yield from ((lowered(each), shape.unit) for each in shape.records(file, value, line))
    else:
        yield record, "characters"


def _named(file: SourceFile, record: Record, part: str) -> Any:
    value = value_at(record, file.keys[part]) if part in file.keys else None
    return None if value is MISSING else value


def _text(file: SourceFile, record: Record) -> str | None:
    for value in (_named(file, record, "text"), *map(record.get, TEXT_KEYS)):
        if isinstance(value, str):
            return value
    return None


def _check_key_of_text(record: Record, text: str) -> None:
    """Refuse a date or a number under a key such as `data`, where another key holds words."""
    if isinstance(record.get("text"), str) or not text.strip() or _WORD.search(text):
        return
    for key, value in record.items():
        if isinstance(value, str) and " " in value.strip() and _WORD.search(value):
            cause = f"its text could be {shorten(text)}, or what is under {shorten(key)}"
            raise InputError(f"{cause}; name the key with --keys text=KEY")


def _token_list(file: SourceFile, record: Record) -> list[Any] | None:
    for value in (_named(file, record, "tokens"), *map(record.get, TOKEN_KEYS)):
        if isinstance(value, list):
            return value
    return None


def _task(record: Record, number: int) -> str | None:
    """Give what Label Studio or Prodigy calls a text. They write a record for each annotator."""
    if "annotation_id" in record:
        return str(record.get("id") or f"record {number}")
    return str(record["_input_hash"]) if "_input_hash" in record else None


def _fill(file: SourceFile, tags: TagReader, record: Record, unit: Unit, entry: Entry) -> None:
    """Put a record's text and labels into its entry."""
    text, tokens = _text(file, record), _token_list(file, record)
    for part in file.keys.keys() & {"text", "tokens"}:
        if value_at(record, file.keys[part]) is MISSING:
            file.lacks_key(file.keys[part], entry.line)
    if text is None and tokens is None:
        if file.role == "predictions" or record.get("text", MISSING) is not None:
            _fill_answer_alone(file, record, entry)
        return
    if file.role == "text" and text and not tokens and "text" not in file.keys:
        _check_key_of_text(record, text)
    words, offsets = token_lists.words_and_offsets(tokens, text) if tokens else ((), None)
    if not (words or (text or "").strip()):
        return
    is_one_sentence = bool(words) and "sents" not in record
    if is_one_sentence and file.role == "text" and text and not offsets:
        offsets = located(words, text)
        file.note(_TOKENS_NOT_IN_TEXT, entry.line, int(not offsets))
    if is_one_sentence:
        file.check_length(entry.line, len(words))
    labels = _labels(file, record, entry.line, len(words))
    _check_characters([words, text, labels.items])
    entry.has_failed = labels.has_failed
    if labels.outer_key:
        note_rivals(file, record, labels.outer_key, text or " ".join(words), entry.line)

    if not labels.are_spans:
        mentions = token_lists.from_tags(tags, record, words, labels.items, entry.line)
    else:
        items = [Item(item, file.keys) for item in labels.items]
        if _are_strings(file, items):
            entry.strings = _strings(file, labels, items, entry.line)
            if text is None:
                joined = Sentence(words).text_and_offsets()
                text, offsets = joined.text, joined.offsets
            _fill_text(file, record, entry, text, offsets)
            return
        counted: Unit | None = None
        if not (is_one_sentence and token_lists.name_tokens(items, offsets)):
            has_plain_tokens = bool(tokens) and isinstance((tokens or [])[0], str)
            counted = _unit(file, unit, items, words if has_plain_tokens else (), text)
        if counted == "characters" and text is not None:
            _fill_text(file, record, entry, text, offsets)
            entry.spans = [span for item in items for span in spans_in(item, text, entry.line)]
            entry.counts_code_points = labels.key in _IN_CODE_POINTS
            return
        if not words:
            raise InputError('its spans count tokens, and it has no list of "tokens"')
        mentions = token_lists.from_token_spans(file, items, words, entry.line, counted)
    source = Source(text, tuple(offsets)) if text and offsets and text != " ".join(words) else None
    pos, chunk = (token_lists.strings_of(record, kind, len(words)) for kind in ("pos", "chunk"))
    document = _document(file, record)
    entry.sentence = Sentence(words, mentions, document, entry.line, source, pos, chunk)


def _fill_text(
    file: SourceFile, record: Record, entry: Entry, text: str, offsets: TokenOffsets | None
) -> None:
    entry.text = text
    if isinstance(record.get("meta"), dict) or "document" in file.keys:
        entry.document = _document(file, record)
    entry.tokens = token_lists.in_sentences(record, offsets) if offsets else None


def _fill_answer_alone(file: SourceFile, record: Record, entry: Entry) -> None:
    labels = labels_of(file, record, entry.line, tokens=0) if file.role == "predictions" else None
    items = [Item(item, file.keys) for item in labels.items] if labels and labels.are_spans else []
    if labels is None or (labels.items and not _are_strings(file, items)):
        cause = (
            f'expected a "text" or a list of "tokens" among its keys, {shorten(", ".join(record))}'
        )
        raise InputError(f"{cause}; name its key with --keys text=KEY or --keys tokens=KEY")
    _check_characters(labels.items)
    entry.strings = _strings(file, labels, items, entry.line)
    names = " ".join(string.text for string in entry.strings.listed)  # all there is of its text
    if names:
        note_rivals(file, record, labels.outer_key, names, entry.line)
    entry.has_failed = labels.has_failed
    id_ = first_of(record, _IDS)
    entry.id = "" if id_ is None else str(id_)


def _are_strings(file: SourceFile, items: list[Item]) -> bool:
    if file.format == "answers" or not items:
        return bool(items)
    with_offsets = sum([item.has_offsets for item in items])
    if 0 < with_offsets < len(items):
        advice = "give them to all, or pass them over with --format answers"
        raise InputError(f"only some of its mentions have offsets; {advice}")
    return not with_offsets


def _strings(file: SourceFile, labels: Labels, items: list[Item], line: int) -> Strings:
    listed = [string for item in items for string in strings_in(file, item, line)]
    return Strings(listed, labels.in_order)


def _unit(file: SourceFile, unit: Unit, items: list[Item], words: Words, text: str | None) -> Unit:
    """Say what a record's offsets count: as its format has it, as the user says, or as it shows."""
    asked = file.options.offsets
    if unit != "characters":
        return unit
    if asked == "tokens" and (words or file.role == "gold"):  # or it is meant for the other file
        return "tokens"
    if text is None or (words and items and not asked):
        return token_lists.shown_unit(items, words, text)
    return unit


def _check_characters(content: object) -> None:
    try:
        with suppress(TypeError):  # such as for a key that is None, in a cell that Python wrote
            _ENCODER.encode(content)
    except UnicodeEncodeError:
        raise InputError("the text holds half of a UTF-16 pair, which is not a character") from None


def _labels(file: SourceFile, record: Record, line: int, tokens: int) -> Labels:
    if file.role == "text":
        return NO_LABELS
    labels = labels_of(file, record, line, tokens=tokens)
    if labels is None:
        part = "predictions" if file.role == "predictions" else "spans"
        advice = f"if one of {shorten(', '.join(record))} holds them, give --keys {part}=KEY"
        raise InputError(f"{UNLABELLED}; {advice}, or if its keys are types, --format answers")
    if labels.items and not (labels.are_spans or tokens):
        cause = f'"{labels.key}" lists {shorten(str(labels.items[0]))}'
        raise InputError(f"{cause}, which is no mention with a type, and no token has it as a tag")
    kept = [s for s in labels.items if not (isinstance(s, dict) and _is_rejected(s))]
    if len(kept) == len(labels.items):
        return labels
    file.note("spans that were rejected, left out", line, len(labels.items) - len(kept))
    return labels._replace(items=kept)


def _document(file: SourceFile, record: Record) -> int | None:
    name = _named(file, record, "document")
    if name is not None:
        return file.document_number(str(name))
    meta = record.get("meta")
    value = meta.get("document") if isinstance(meta, dict) else record.get("document_id")
    is_a_name = isinstance(value, str) and value.strip()
    if isinstance(meta, dict) and "file" in meta and (is_a_name or type(value) is int):
        return file.document_number((str(meta["file"]), value))  # each file counts its own
    if is_a_name:
        return file.document_number(value)
    return integer(value, "document") if type(value) in (int, float) else None
