"""A language model's answers: strings and types with no offsets."""

import csv
import io
import json

import pytest

import hpner
from hpner.corpus.files import read_file
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.splits import Corpus
from hpner.evaluation.splits import Split
from hpner.system.errors import InputError
from hpner.text.sentences import Invented
from hpner.workspace import adding
from tests.corpus.exports import MENTIONS, TAGS, TEXT, TOKENS, TRIPLES, lines
from tests.examples import surfaces

GOLD = "".join(f"{word} {tag}\n" for word, tag in zip(TOKENS, TAGS, strict=True))
GOLD += "\nVelm B-LOC\nwon O\n\nRain O\n"
TEXTS = [TEXT, "Velm won", "Rain"]
OBJECTS = [{"text": name, "type": type_} for name, type_ in [*MENTIONS, ("Paris", "LOC")]]
BY_TYPE = {"PER": ["Ilse Varga"], "LOC": ["Oslo", "Paris"], "ORG": []}
ANSWERS = {
    "objects": (OBJECTS, []),
    "other keys": ([{"entity": o["text"], "label": o["type"], "id": 1} for o in OBJECTS], []),
    "pairs": ([list(each.values()) for each in OBJECTS], []),
    "by type": (BY_TYPE, {}),
    "wrapped": ({"entities": OBJECTS}, {"entities": []}),
    "a fenced string": (f"```json\n{json.dumps(BY_TYPE)}\n```", "{}"),
}


def in_csv(answers):
    saved = io.StringIO()
    cells = (a if isinstance(a, str | None) else json.dumps(a) for a in answers)
    csv.writer(saved).writerows([("text", "response"), *zip(TEXTS, cells, strict=True)])
    return saved.getvalue()


def beside(key, **more):
    return lambda answers: lines(
        *({"text": text, key: each, **more} for text, each in zip(TEXTS, answers, strict=True))
    )


FILES = {
    "entities": beside("entities"),
    "beside the gold": beside("llm_output", entities=[[0, 4, "GOLD"]], prediction_time=0.2),
    "beside a named gold": beside("entities", gold=[[0, 4, "GOLD"]]),
    "alone, in lines": lambda answers: lines(*answers),
    "alone, in a list": lambda answers: json.dumps(answers, indent=1),
    "alone, with ids": lambda answers: lines(
        *({"id": n, "output": a} for n, a in enumerate(answers))
    ),
    "CSV": in_csv,
}


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("answer", ANSWERS)
def test_each_form_gives_its_mentions_its_invented_string_and_its_failure(write, answer, file):
    first, empty = ANSWERS[answer]
    path = write(FILES[file]([first, None, empty]), "a.csv" if file == "CSV" else "a.jsonl")
    notes = []
    found = read_file(path, ReadOptions(hear=notes.append), "predictions", read_file(write(GOLD)))
    assert surfaces(found) == MENTIONS
    assert [each.invented for each in found] == [(Invented("Paris", "LOC"),), (), ()]
    assert [note.count for note in notes if "answer is null" in note.what] == [1]


def test_types_may_be_a_records_own_keys(read):
    assert read(lines({"text": TEXT} | BY_TYPE))[0] == MENTIONS
    lower_case = lines({"text": TEXT, "city": ["Oslo"]})
    assert read(lower_case, format="answers")[0] == [("Oslo", "city")]


@pytest.mark.parametrize(
    ("text", "strings", "expected"),
    [
        ("Velm beat Velm, not Velmar", ["Velm A"], ["Velm A", "Velm A"]),
        ("Velm is no velm", ["Velm A"], ["Velm A"]),
        ("the VELM\nbank", ["Velm_Bank A"], ["VELM bank A"]),
        ("Velm Bank in Velm", ["Velm A", "Velm_Bank B"], ["Velm Bank B", "Velm A"]),
        ("Velm left Velm", ["Velm A", "Velm B"], ["Velm A", "Velm B"]),
        ("Orrin Inc. grew", ["Orrin_Inc A"], ["Orrin Inc A"]),
        ("AT&T and AT", ["AT A"], ["AT A"]),
        ("林青禾住在云溪镇", ["云溪镇 A"], ["云溪镇 A"]),
        ("Zoe\u0308’s", ["Zoë A"], ["Zoe\u0308 A"]),
        ("Ｖｅｌｍ won", ["Velm A"], ["Ｖｅｌｍ A"]),
        ("Velmar", ["Velm A"], []),
    ],
)
def test_a_string_is_placed_at_token_edges_exactly_first_and_the_longer_wins(
    read, text, strings, expected
):
    pairs = [each.split() for each in strings]
    record = {"text": text, "entities": [[name.replace("_", " "), type_] for name, type_ in pairs]}
    assert [" ".join(mention) for mention in read(lines(record))[0]] == expected


def test_strings_are_found_at_the_edges_of_the_golds_tokens(write):
    gold = write("Velm B-LOC\nand O\nVelm-based O\n")
    answer = {"text": "Velm and Velm-based", "entities": {"LOC": ["Velm"]}}
    assert hpner.score(gold, [answer])["overall"]["f1"] == 1


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([OBJECTS, []], "2 answers for 3 texts"),
        ([{"id": f"r{n}", "output": []} for n in (2, 1, 3)], "ids are out of order at r1"),
        ([{"X": [name]} for name in ("Velm", "Rain", "Oslo")], "not to be in the gold's order"),
        ([{"text": text, "entities": TRIPLES[:0], "prediction": "good"} for text in TEXTS], "JSON"),
        ([{"text": TEXT, "entities": TRIPLES, "gpt": OBJECTS}], "--keys predictions=gpt"),
        ([{"text": TEXT, "entities": TRIPLES, "gpt": json.dumps(BY_TYPE)}], "predictions=gpt"),
        ([{"text": TEXT, "gold": TRIPLES, "gpt": None}], '"gold" holds the gold'),
        ([{"text": TEXT, "pred": []}, {"text": TEXT, "entities": TRIPLES}], "only some of"),
        ([{"text": TEXT, "label": TRIPLES, "entities": None}], "name the system's"),
        ([{"text": TEXT, "entities": [each[::-1] for each in MENTIONS]}], "have changed places"),
    ],
)
def test_answers_that_cannot_be_matched_or_told_from_the_gold_are_refused(write, records, message):
    with pytest.raises(InputError, match=message):
        hpner.score(write(GOLD), write(lines(*records), "a.jsonl"))


def test_one_format_is_for_the_file_that_could_have_it(write):
    wrong = [each | {"start": 1, "end": 2} for each in OBJECTS]
    answers = write(beside("entities", meta={"tags": ["news"]})([wrong, [], []]), "a.jsonl")
    for gold in (write(GOLD), write(beside("spans")([TRIPLES, [], []]), "gold.jsonl")):
        assert hpner.score(gold, answers, format="answers")["overall"]["tp"] == 2
    spans = lines({"tokens": TOKENS, "ner": [[0, 1, "PER"]]})
    gold = write(GOLD.partition("\n\n")[0])
    for name in ("gliner", "auto,gliner"):
        assert hpner.score(gold, write(spans, "a.jsonl"), format=name)["overall"]["tp"] == 1


def test_the_data_page_matches_answers_alone_to_the_split_that_they_fit(write, tmp_path):
    write("Oslo B-LOC\n", "corpus/dev.conll")
    write(GOLD, "corpus/test.conll")
    corpus = Corpus.open(tmp_path / "corpus")
    splits = {name: Split(corpus, name) for name in corpus.evaluation_splits}
    split, paired = adding.paired(write(lines(BY_TYPE, None, {})), ReadOptions(), splits)
    assert split.name == "test" and {"PER", "LOC"} == set(paired.mentions.type)


def test_the_user_names_the_systems_key(write):
    file = write(lines({"text": TEXT, "entities": TRIPLES, "gpt": OBJECTS[:1]}), "a.jsonl")
    assert hpner.score(file, file, keys="predictions=gpt")["overall"]["recall"] == 0.5


@pytest.mark.parametrize(
    "content",
    [
        lines({"text": "Oslo", "y": [[0, 4, "LOC"]], "gpt": [["Oslo", "X"]]}),
        "word,y,gpt\nOslo,B-LOC,B-X",
    ],
)
def test_the_key_that_is_named_for_the_gold_is_never_the_systems(write, content):
    file = write(content)
    with pytest.raises(InputError, match="--keys predictions="):
        hpner.score(file, file, keys="tags=y")
    assert hpner.score(file, file, keys="tags=y,predictions=gpt")["overall"]["fp"] == 1


def test_an_answer_that_is_cut_off_is_a_failure(read):
    content = beside("output")([OBJECTS, '[{"text": "Ve', "Sorry, I cannot."])
    mentions, said = read(content, role="predictions")
    assert mentions == MENTIONS and "not JSON, read as having no mentions: 2" in said
