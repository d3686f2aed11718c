"""Layouts in which a column could be taken for another."""

import json

import pytest

import hpner
from hpner.corpus.files import read_file
from hpner.corpus.reading.options import ReadOptions
from hpner.system.errors import InputError
from tests.examples import surfaces

WORDS, TAGS = ["Anna", "left", "for", "Oslo"], ["B-PER", "O", "O", "B-LOC"]
MENTIONS, LABELS = [("Anna", "PER"), ("Oslo", "LOC")], ReadOptions(labels="O,B-PER,B-LOC")


def table(row, above="", sentences=2):
    """`row` may use s and n, which number the sentence and the token, and the word and its tag."""
    facts = [{"word": w, "tag": t, "bare": t[2:] or t} for w, t in zip(WORDS, TAGS, strict=True)]
    return "\n".join(
        above
        + "".join(
            row.format(s=s, n=n, at=20 * s + 5 * n, index=LABELS.labels.index(f["tag"]), **f) + "\n"
            for n, f in enumerate(facts, start=1)
        )
        for s in range(1, sentences + 1)
    )


@pytest.mark.parametrize(
    "text",
    [
        table("{s}\t{n}\t{word}\t{tag}"),
        table("bc/x_01 0 {n} {word} NNP {tag}", sentences=3),
        table("{s}-{n}\t{word}\t{tag}"),
        table("{at}\t{at}\t{word}\t{tag}"),
        table("news\t{word}\t{tag}"),
        table("s{s}\t{word}\t{tag}").replace("\n\n", "\n"),
        table("{word} O O {tag}"),
        table("{tag}\t{word}"),
        "word,tag,id\n" + table("{word},{tag},{s}").replace("\n\n", "\n"),
        table("{word} {bare} 0.9"),
        table("{word} {index} 1.0"),
        table("{word}\t{tag}\u00a0"),
        table('{s}\t"{word}"\t"{tag}"'),
        "# global.columns = ID FORM NE\n" + table("{n}\t{word}\t{tag}"),
        table("{n}\t{word}\t{tag}", "#\thttp://example.org\t[2009-10-17]\n"),
        table("{word} _ _ {tag}", "# id 5a-3b\tdomain=en\n"),
        "TOKEN\tNE-COARSE-LIT\tNE-FINE-LIT\n" + table("{word}\t{tag}\tO", "# hipe:id = x\n"),
        "word,actual,predicted\n" + table("{word},{tag},O"),
        "token,iob,entity\n" + table("{word},{tag}").replace("B-", "B,"),
        "Anna/PER left/O for/O Oslo/LOC\n" * 2,
        (json.dumps({"tokens": WORDS, "ner_tags": ["PER", "O", "O", "LOC"]}) + "\n") * 2,
    ],
)
def test_the_words_and_their_tags_are_found(write, text):
    sentences = read_file(write(text), LABELS)
    assert [s.tokens for s in sentences[:2]] == [tuple(WORDS)] * 2
    assert surfaces(sentences[:1]) == MENTIONS


def test_tokens_that_are_numbers_are_no_ids(write):
    assert read_file(write("1996 CD B-DATE\n12 CD O\n"))[0].tokens == ("1996", "12")


def tasks(*predictions):
    span = {"type": "labels", "value": {"start": 0, "end": 4, "labels": ["PER"]}}
    task = {"data": {"text": "Anna left"}, "annotations": [{"result": [span]}]}
    return json.dumps([task | {"predictions": each} for each in predictions])


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        (table("{word} {bare} O"), None),
        (table("{word} {index} 0"), None),
        (table("{word} {tag} B-other"), None),
        ("word,label,preds\n" + table("{word},{tag},O"), None),
        ("word,actual,model_prediction\n" + table("{word},{tag},O"), None),
        (json.dumps({"tokens": WORDS, "ner_tags": TAGS, "predicted_labels": ["O"] * 4}), None),
        (tasks([{"result": []}]), None),
        ("word,label,bert\n" + table("{word},{tag},O"), "both hold tags"),
        (json.dumps({"tokens": WORDS, "ner_tags": TAGS, "bert": ["O"] * 4}), "hold tags"),
        (table("{word} O {tag}"), "both hold tags"),
        (table("{n} {word} {tag} B-other"), "both hold tags"),
        (table("{word} {tag} O/0.7"), "more than a tag"),
        (tasks([{"result": []}], []), "only some of the tasks have predictions"),
    ],
)
def test_a_file_with_both_sides_is_never_scored_against_itself(write, text, refusal):
    file = write(text)
    if refusal:
        with pytest.raises(InputError, match=refusal):
            hpner.score(file, file, labels=LABELS.labels)
    else:
        overall = hpner.score(file, file, labels=LABELS.labels)["overall"]
        assert overall["tp"] == 0 < overall["fn"]


def test_a_saved_tag_column_is_only_the_golds(write):
    write('{"format": 1, "tag_column": 2}', "reading.json")
    file = write(table("{word} {tag} O"))
    assert hpner.score(file, file)["overall"]["recall"] == 0
