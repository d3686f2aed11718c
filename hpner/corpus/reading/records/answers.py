"""What holds for a whole file of a system's answers: its failures, and the texts that it lacks."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from hpner.corpus.reading.records.entries import Entry
from hpner.corpus.reading.records.label_keys import NOT_JSON
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.word_edges import located
from hpner.system.errors import counted
from hpner.text.sentences import Sentence, TokenOffsets

UNLABELLED = 'the record has no list of "spans" or "ner_tags", so it may be unlabelled'
FAILED = "records whose answer is null, read as having no mentions"
_NUMBERED_ID = re.compile(r"\D{0,30}(\d{1,18})")
_FEWEST_TO_SHOW_DISORDER = 3


class GoldTokens:
    """The gold's own tokens for a text, at whose edges its strings are then found."""

    def __init__(self, gold: Sequence[Sentence]) -> None:
        units = [[sentence] for sentence in gold if not sentence.is_raw]
        units += _documents([sentence for sentence in gold if not sentence.is_raw])
        words = ([token for sentence in unit for token in sentence.tokens] for unit in units)
        self._by_text = {"".join("".join(each).split()): each for each in words}

    def of(self, text: str) -> TokenOffsets | None:
        words = self._by_text.get("".join(text.split()))
        return located(words, text) if words else None


def _documents(gold: Sequence[Sentence]) -> list[list[Sentence]]:
    groups = groupby(gold, key=lambda sentence: sentence.document)
    return [list(group) for document, group in groups if document is not None]


def check_failures(file: SourceFile, entries: Sequence[Entry]) -> None:
    """Count the null answers. In a file that is no system's output, null may mean unlabelled."""
    failed = [entry for entry in entries if entry.has_failed]
    if not failed:
        return
    not_json = file.notes[NOT_JSON].count if NOT_JSON in file.notes else 0
    if not_json and len(failed) == len(entries):
        part = "predictions" if file.role == "predictions" else "spans"
        advice = f"if the mentions are under another key, name it with --keys {part}=KEY"
        raise file.fault(failed[0].line, f"no answer here is a list, or JSON; {advice}")
    has_strings = any(entry.strings and entry.strings.listed for entry in entries)
    if file.role != "predictions" and not has_strings and file.format != "answers":
        raise file.fault(failed[0].line, UNLABELLED)
    file.note(FAILED, failed[0].line, len(failed) - not_json)


def check_sides(file: SourceFile, entries: Sequence[Entry]) -> None:
    """Refuse answers in which most types are in the text, and their strings are not."""
    listed = [(entry, each) for entry in entries if entry.strings for each in entry.strings.listed]
    swapped = [e for e, each in listed if each.type in e.text and each.text not in e.text]
    if len(swapped) > 1 and 2 * len(swapped) > len(listed):
        advice = 'write ["Kestrel", "ORG"] or {"ORG": ["Kestrel"]}'
        raise file.fault(swapped[0].line, f"its strings and types have changed places; {advice}")


def add_gold_texts(file: SourceFile, entries: Sequence[Entry]) -> None:
    """Give answers that came alone the gold's texts, in order, if there are as many of those."""
    alone = [entry for entry in entries if not (entry.text or entry.sentence)]
    if not alone:
        return
    from hpner.text.splitting.raw import raw_texts, whole_text  # slow to import, and seldom needed

    advice = 'give each answer its "text"'
    if not file.gold:
        cause = "this answer has no text, so it is read only as predictions, beside their gold"
        raise file.fault(alone[0].line, f"{cause}; {advice}")
    choices = {"text": list(raw_texts(file.gold)), "document": _documents(file.gold)}
    units = next((each for each in choices.values() if len(each) == len(entries)), None)
    if units is None:
        counts = f"{counted(len(entries), 'answer')} for {counted(len(choices['text']), 'text')}"
        cause = f"this answer has no text, and there are {counts} of the gold"
        raise file.fault(
            alone[0].line, f"{cause}; {advice}, or write null for each that is missing"
        )
    _check_ids(file, alone)
    for entry, unit in zip(entries, units, strict=True):
        if not (entry.text or entry.sentence):
            texts = (whole_text(text)[0] for text in raw_texts(unit))
            entry.text = " ".join(texts)
    _check_order(file, alone)
    file.note("answers with no text, matched to the gold's in order", alone[0].line, len(alone))


def _check_ids(file: SourceFile, entries: Sequence[Entry]) -> None:
    """Refuse numbered answers that are out of order, as those of a batch of requests come back."""
    matches = [(entry, _NUMBERED_ID.fullmatch(entry.id)) for entry in entries if entry.id]
    numbered = [(entry, int(match[1])) for entry, match in matches if match]
    for (_, before), (entry, after) in pairwise(numbered if len(numbered) == len(matches) else ()):
        if after <= before:
            cause = f"these answers have no texts, and their ids are out of order at {entry.id}"
            raise file.fault(entry.line, f'{cause}; sort them, or give each its "text"')


def _check_order(file: SourceFile, entries: Sequence[Entry]) -> None:
    """Refuse answers of which most have no string in the text that their place gives them."""
    answered = [(entry, entry.strings.listed) for entry in entries if entry.strings]
    answered = [(entry, listed) for entry, listed in answered if listed]
    strays = []
    for entry, listed in answered:
        text = "".join(entry.text.casefold().split())
        if not any("".join(each.text.casefold().split()) in text for each in listed):
            strays.append(entry)
    are_enough = len(strays) >= min(_FEWEST_TO_SHOW_DISORDER, len(entries)) > 1
    if are_enough and 2 * len(strays) > len(answered):
        cause = f"{len(strays):,} of these {len(answered):,} answers have no string in their text"
        advice = 'they seem not to be in the gold\'s order, so give each its "text"'
        raise file.fault(strays[0].line, f"{cause}; {advice}")
