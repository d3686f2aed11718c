import pytest

import hpner
from hpner.corpus.files import content_digest
from hpner.corpus.splits import Corpus
from hpner.system.errors import InputError
from tests.examples import surfaces

TEXT = "Ilse Varga 😀 left.\nShe joined Yarrow! Rail\nGroup, an Oslo-based firm.\n"
ANNOTATIONS = (
    "T2\tORG 30 42;43 48\tYarrow! Rail Group\n"
    "T1\tPER 0 10\tIlse Varga\n"
    "R1\tWorks Arg1:T1 Arg2:T2\t\n"
    "#1\tAnnotatorNotes T1\ta note\n"
    "T3\tloc 53 56\tOsl\n"
)
MENTIONS = [("Ilse Varga", "PER"), ("Yarrow ! Rail Group", "ORG"), ("Osl", "loc")]
COUNTING_CR = ANNOTATIONS.replace("30 42;43 48", "31 43;45 50").replace("53 56", "55 58")
FORMS = {
    "clean": (TEXT, ANNOTATIONS),
    "Windows line ends added later": (
        TEXT.replace("\n", "\r\n"),
        ANNOTATIONS.replace("\n", "\r\n"),
    ),
    "Windows line ends from the start": (TEXT.replace("\n", "\r\n"), COUNTING_CR),
    "Windows line ends removed later": (TEXT, COUNTING_CR),
    "byte order marks": ("\ufeff" + TEXT, "\ufeff" + ANNOTATIONS),
    "spaces for tabs": (TEXT, ANNOTATIONS.replace("\t", "  ")),
    "a space in the span": (TEXT, ANNOTATIONS.replace("0 10\tIlse Varga", "0 11\tIlse Varga ")),
    "a line twice": (TEXT, f"\n{ANNOTATIONS}T9\tPER 0 10\tIlse Varga"),
}


@pytest.fixture
def folder(write):
    def folder(text=TEXT, annotations=ANNOTATIONS, name="brat/a"):
        write(text, f"{name}.txt")
        return write(annotations, f"{name}.ann").parent

    return folder


@pytest.mark.parametrize("form", FORMS)
def test_a_folder_as_people_save_it_reads_as_a_clean_one(folder, form):
    sentences = hpner.read(folder(*FORMS[form]))
    assert surfaces(sentences) == MENTIONS
    assert [(len(s.tokens), s.line) for s in sentences] == [(5, 1), (14, 2)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T4\tPER 13 17;19 22\tleft She", "discontinuous span"),
        ("T4\tLOC 5 10\tVarga", "overlapping spans: PER at 0 to 10 and LOC at 5 to 10"),
        ("T4\tPER 20 23\tShe", "the offsets point at 'he '.*not at 'She'"),
        ("T4\tPER 500 503", "in a text of 70 characters"),
        ("T4\tPER 19\tShe", "is not a brat annotation"),
        ("T4\tPER 4 5", "only white space"),
    ],
)
def test_a_bad_annotation_is_refused_with_its_line(folder, line, cause):
    with pytest.raises(InputError, match=rf"a\.ann:6: .*{cause}"):
        hpner.read(folder(annotations=ANNOTATIONS + line))


@pytest.mark.parametrize(("keep", "kept"), [("whole", ["left . She"]), ("parts", ["left", "She"])])
def test_a_discontinuous_mention_is_kept_as_the_option_says(folder, keep, kept):
    with pytest.warns(match=r"a\.ann: discontinuous mentions, kept"):
        sentences = hpner.read(folder(annotations="T1\tX 13 17;19 22\tleft She"), fragments=keep)
    assert [surface for surface, _ in surfaces(sentences)] == kept


@pytest.mark.parametrize(("lone", "missing"), [("b.txt", "b.ann"), ("b.ann", "b.txt")])
def test_half_a_pair_is_refused(folder, write, lone, missing):
    write("", f"brat/{lone}")
    with pytest.raises(InputError, match=f"{missing},? is missing"):
        hpner.read(folder())


def test_each_text_is_a_document_and_dev_is_held_out_by_document(folder, write, tmp_path):
    for number in range(20):
        folder(name=f"corpus/train/batch{number % 2}/{number}")
    folder("Nothing here.", "", "corpus/test/a")
    write("About this corpus.", "corpus/test/README.txt")
    corpus = Corpus.open(tmp_path / "corpus")
    train, dev = ({s.document for s in split} for split in corpus.train_and_dev())
    assert (len(train), len(dev), train & dev) == (18, 2, set())
    assert [s.tokens for s in corpus.test()] == [("Nothing", "here", ".")]
    assert Corpus.open(tmp_path / "corpus/train").evaluation_splits == ("all",)


def test_a_folders_digest_follows_its_annotations(folder):
    assert content_digest(folder()) != content_digest(folder(annotations=""))
