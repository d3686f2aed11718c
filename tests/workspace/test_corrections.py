import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from hpner.corpus.corrections.layer import NO_SENTENCE, OTHER_LABELS
from hpner.corpus.splits import Corpus
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.workspace import corrections
from tests.correcting import correct, labels, shown

FIRST = "Bank B-ORG\nof O\nOslo B-LOC\nfell O\n\n"
SECOND = "Varga B-PER\nspoke O\n\n"
BANK, OSLO, WHOLE_NAME = (0, 0, "ORG"), (2, 2, "LOC"), (0, 2, "ORG")


@pytest.fixture
def path(write):
    return write(FIRST + SECOND)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (None, WHOLE_NAME, [WHOLE_NAME]),
        (None, (3, 3, "X"), [BANK, OSLO, (3, 3, "X")]),
        (OSLO, None, [BANK]),
        (OSLO, (2, 2, "ORG"), [BANK, (2, 2, "ORG")]),
        (OSLO, (1, 3, "LOC"), [BANK, (1, 3, "LOC")]),
    ],
)
def test_a_correction_changes_the_gold_and_not_the_file_and_is_undone(path, old, new, expected):
    made = correct(shown(path), 0, old, new)
    assert labels(shown(path).sentences[0]) == expected
    assert labels(shown(path).original.sentences[0]) == [BANK, OSLO]
    assert path.read_text() == FIRST + SECOND
    corrections.undo(shown(path), made.id)
    assert shown(path).sentences == shown(path).original.sentences


def test_an_edit_that_changes_nothing_is_not_stored(path):
    assert correct(shown(path), 0, OSLO, OSLO) is None
    assert correct(shown(path), 0, None, OSLO) is None
    assert not corrections.of(path)


def test_where_mentions_nest_a_new_one_replaces_only_its_twin(write):
    write(json.dumps({"format": 2, "overlaps": "keep"}), "reading.json")
    path = write(FIRST)
    correct(shown(path), 0, None, WHOLE_NAME)
    correct(shown(path), 0, None, (2, 2, "GPE"))
    assert labels(shown(path).sentences[0]) == [BANK, WHOLE_NAME, (2, 2, "GPE")]


def test_tabs_that_correct_at_once_lose_nothing(write):
    path = write("".join(f"word{number} O\n" for number in range(16)))
    stale = shown(path)
    with ThreadPoolExecutor(8) as tabs:
        list(tabs.map(lambda token: correct(stale, 0, None, (token, token, "X")), range(16)))
    assert labels(shown(path).sentences[0]) == [(token, token, "X") for token in range(16)]


def test_a_tab_cannot_overwrite_a_correction_that_it_has_not_seen(path):
    stale = shown(path)
    correct(shown(path), 0, OSLO, (2, 2, "ORG"))
    for old, new in ((OSLO, None), (None, WHOLE_NAME)):
        with pytest.raises(InputError, match="just been corrected otherwise"):
            correct(stale, 0, old, new)
    assert labels(shown(path).sentences[0]) == [BANK, (2, 2, "ORG")]


def test_a_correction_that_another_builds_on_is_undone_only_after_it(path):
    apart = correct(shown(path), 0, BANK, None)
    first = correct(shown(path), 0, OSLO, (2, 2, "ORG"))
    correct(shown(path), 0, (2, 2, "ORG"), (2, 3, "ORG"))
    with pytest.raises(InputError, match="builds on this one"):
        corrections.undo(shown(path), first.id)
    corrections.undo(shown(path), apart.id)
    assert labels(shown(path).sentences[0]) == [BANK, (2, 3, "ORG")]


def test_corrections_follow_a_changed_file_or_are_set_aside_until_it_is_back(path):
    correct(shown(path), 0, OSLO, None)
    correct(shown(path), 1, None, (0, 1, "PER"))
    as_corrected = [[BANK], [(0, 1, "PER")]]

    path.write_text("Oslo B-LOC\n\n" + FIRST + SECOND)
    assert list(map(labels, shown(path).sentences)) == [[(0, 0, "LOC")], *as_corrected]

    path.write_text(FIRST.replace("B-LOC", "B-GPE") + SECOND)
    assert [each.why for each in shown(path).layered.set_aside] == [OTHER_LABELS]
    assert labels(shown(path).sentences[0]) == [BANK, (2, 2, "GPE")]

    path.write_text("Rain B-ORG\nin O\nBergen B-LOC\nfell O\n")
    assert [each.why for each in shown(path).layered.set_aside] == [NO_SENTENCE] * 2
    later = correct(shown(path), 0, BANK, None)
    corrections.discard(path, [later.id])

    path.write_text(FIRST + SECOND)
    assert list(map(labels, shown(path).sentences)) == as_corrected


def test_a_held_out_dev_split_and_its_train_split_take_their_own_corrections(write):
    path = write("".join(f"word{n} O\n\n" for n in range(40)), "mine/train.conll").parent
    for name in ("train", "dev"):
        correct(shown(path, name), 1, None, (0, 0, name))
    train, dev = replace(Corpus.open(path), corrections=corrections.of(path)).train_and_dev()
    assert (train, dev) == (shown(path, "train").sentences, shown(path, "dev").sentences)
    assert (labels(train[1]), labels(dev[1])) == ([(0, 0, "train")], [(0, 0, "dev")])
    assert shown(path, "train").count == shown(path, "dev").count == 1


def test_a_correction_made_as_the_file_changes_goes_to_the_sentence_that_was_shown(write):
    text = "".join(f"word{n} O\n\n" for n in range(40))
    file = write(text, "mine/train.conll")
    dev = shown(file.parent, "dev")
    tokens = dev.sentences[1].tokens
    file.write_text(f"new O\n\n{text}")
    correct(dev, 1, None, (0, 0, "X"))
    now = replace(Corpus.open(file.parent), corrections=corrections.of(file.parent)).split("train")
    assert [sentence.tokens for sentence in now if sentence.mentions] == [tokens]


def test_a_damaged_file_of_corrections_is_refused_and_never_overwritten(path):
    correct(shown(path), 0, OSLO, None)
    before = shown(path)
    [file] = locations.home().rglob(corrections.FILE_NAME)
    damaged = file.read_text().replace('"last": 2', '"last": 9')
    file.write_text(damaged)
    with pytest.raises(InputError, match="outside its sentence"):
        correct(before, 0, BANK, None)
    assert file.read_text() == damaged
