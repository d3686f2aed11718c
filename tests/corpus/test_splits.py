import pytest

from hpner.corpus.splits import Corpus
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.text.sentences import types_of


@pytest.mark.parametrize(
    "names",
    [
        ("eng.train", "eng.testa", "eng.testb"),
        ("train.tsv", "devel.tsv", "test.tsv"),
        ("wnut17train.conll", "emerging.dev.conll", "emerging.test.annotated"),
        ("Train.txt", "valid.txt", "TEST.txt"),
    ],
)
def test_splits_are_found_under_their_usual_names(write, tmp_path, names):
    for name in (*names, "README.md", ".DS_Store", f"{names[0]}.bak"):
        write("a O\n", name)
    files = Corpus.open(tmp_path).files
    assert tuple(files[split].name for split in ("train", "dev", "test")) == names


def test_two_files_for_one_split_are_refused(write, tmp_path):
    for name in ("dev.txt", "valid.txt"):
        write("a O\n", name)
    with pytest.raises(InputError, match=r"both dev\.txt and valid\.txt"):
        Corpus.open(tmp_path)


def test_a_lone_file_trains_with_whole_documents_held_out_and_evaluates_whole():
    corpus = Corpus.open(locations.SAMPLE_CORPUS / "train.conll")
    train, dev = corpus.train_and_dev()
    assert dev and dev == corpus.train_and_dev()[1]
    assert not {s.document for s in train} & {s.document for s in dev}
    assert corpus.evaluation_splits == ("all",)
    assert len(corpus.split("all")) == len(train) + len(dev)


def test_the_samples_splits_have_all_four_types_and_share_no_sentence():
    corpus = Corpus.open(locations.SAMPLE_CORPUS)
    splits = [corpus.split(name) for name in ("train", "dev", "test")]
    assert {types_of(split) for split in splits} == {("LOC", "MISC", "ORG", "PER")}
    assert len({s.tokens for split in splits for s in split}) == sum(map(len, splits))


@pytest.mark.parametrize(
    ("name", "sentences", "mentions"),
    [
        ("conll2003", (14_041, 3_250, 3_453), (23_499, 5_942, 5_648)),
        ("conll2002-nl", (15_806, 2_895, 5_195), (13_344, 2_616, 3_941)),
        ("conll2002-es", (8_323, 1_915, 1_517), (18_798, 4_352, 3_559)),
        ("wnut17", (3_394, 1_009, 1_287), (1_975, 836, 1_079)),
        ("ncbi-disease", (5_424, 923, 940), (5_134, 787, 960)),
    ],
)
def test_public_corpora_have_their_published_sizes(corpora, name, sentences, mentions):
    if not (corpora / name).is_dir():
        pytest.skip(f"{name} is not in HPNER_CORPORA")
    splits = [Corpus.open(corpora / name).split(split) for split in ("train", "dev", "test")]
    assert tuple(map(len, splits)) == sentences
    assert tuple(sum(len(s.mentions) for s in split) for split in splits) == mentions


def test_jnlpba_has_its_published_mentions_and_documents(corpora):
    if not (corpora / "jnlpba").is_dir():
        pytest.skip("jnlpba is not in HPNER_CORPORA")
    corpus = Corpus.open(corpora / "jnlpba")
    (train, dev), test = corpus.train_and_dev(), corpus.test()
    assert [sum(len(s.mentions) for s in split) for split in (train + dev, test)] == [51_301, 8_662]
    assert [len({s.document for s in split}) for split in (train, dev, test)] == [1_800, 200, 404]
