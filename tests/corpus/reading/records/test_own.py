"""hpner's own records take a short way, which must end where that of plain records does."""

import json
from dataclasses import replace

import pytest

import hpner
from hpner.corpus.files import read_file
from hpner.corpus.formats import json_lines
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.reading.records.own import own_sentence
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError
from hpner.text.records import as_line, as_record
from hpner.text.sentences import Mention, Sentence, Source

SENTENCE = Sentence(
    ("Ilse", "Varga", ",", "Oslo"),
    (Mention(0, 1, "PER", 0.5), Mention(3, 3, "LOC")),
    document=12,
    source=Source("Ilse Varga, Oslo", ((0, 4), (5, 10), (10, 11), (12, 16))),
)
VALUES = [None, -1, 0, 1, 3, 4, 16, 99, 2.0, 1e301, True, "", " ", " X ", "Ilse", [], {}]


def places_in(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places_in(inner)


def changed_records():
    record = as_record(replace(SENTENCE, id="a"), "a.txt")
    for holder, key in list(places_in(record)):
        kept = holder[key]
        for value in VALUES:
            holder[key] = value
            yield json.dumps(record)
        holder[key] = kept


def outcome(path, role):
    notes = []
    try:
        return read_file(path, ReadOptions(hear=notes.append), role), notes
    except InputError as error:
        return str(error)


def test_a_record_with_any_value_changed_reads_as_it_does_the_long_way(tmp_path, monkeypatch):
    path = tmp_path / "tagged.jsonl"
    file = SourceFile(path, ReadOptions(), "predictions")
    taken = [line for line in changed_records() if own_sentence(file, line, 1)]
    assert len(taken) > 50
    path.write_text("\n".join(taken))
    short = [outcome(path, role) for role in ("gold", "predictions")]
    monkeypatch.setattr(json_lines, "own_sentence", lambda *_: None)
    assert short == [outcome(path, role) for role in ("gold", "predictions")]
    assert len(short[0][0]) == len(taken)


@pytest.mark.parametrize("as_file", [True, False])
def test_a_perfect_tagger_is_scored_though_its_meta_shares_a_word_with_the_text(tmp_path, as_file):
    gold = [Sentence(("Oslo", "start", "12"), (Mention(0, 0, "LOC"),), document=12)]
    path = tmp_path / "tagged.jsonl"
    path.write_text(as_line(gold[0]))
    assert hpner.score(gold, path if as_file else [as_record(gold[0])])["overall"]["tp"] == 1
