import pytest

import hpner
from hpner.corpus import catalog as corpus_catalog
from hpner.corpus.documents import documents as documents_of
from hpner.corpus.reading.options import ReadOptions
from hpner.models import catalog
from hpner.models.kinds.hugging_face import HuggingFaceModel
from hpner.models.model import Loading
from hpner.models.settings import Settings
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.workspace import adding, uploads
from tests.classifiers import save_classifier
from tests.evaluating import evaluate, splits
from tests.examples import TINY_CORPUS

HOSTILE = ["../../x.conll", "/etc/x", "..\\..\\x", "..", "", "a/../b", "x\0y", "C:x", "é" * 300]
GOLD = "a B-X\nb O\n\nc B-X\n"


@pytest.mark.parametrize("name", HOSTILE)
def test_no_name_places_a_file_outside_the_workspace(tmp_path, monkeypatch, name):
    (scratch := tmp_path / "deep/er").mkdir(parents=True)
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    staged = uploads.Staged([(name, GOLD.encode())])
    assert (
        staged.files[0].resolve().is_relative_to(staged.folder) and staged.folder.parent == scratch
    )
    with pytest.raises(InputError, match="cannot be a name"):
        adding.add_corpus(name, {"test": staged.files[0]}, ReadOptions())
    adding.add_corpus("mine", {"test": staged.files[0]}, ReadOptions())
    made = {path for path in tmp_path.rglob("*") if path.is_file()} - {*staged.files}
    assert made == {locations.home() / "corpora/mine" / n for n in ("test.txt", "reading.json")}


def test_an_added_corpus_keeps_its_options_and_its_name_is_then_taken(write):
    file = write("café 1\n".encode("latin-1"))
    options = ReadOptions("latin-1", ("O", "B-X"))
    adding.add_corpus("mine", {"test": file}, options)
    [sentence] = splits(corpus_catalog.corpora()["mine"])["test"].sentences
    assert (sentence.tokens, sentence.mentions[0].type) == (("café",), "X")
    with pytest.raises(InputError, match="is taken"):
        adding.add_corpus("mine", {"test": file}, options)


def test_uploaded_brat_files_are_one_split():
    staged = uploads.Staged(
        [("a.txt", b"Oslo"), ("a.ann", b"T1\tLOC 0 4\tOslo"), ("tools.conf", b"")]
    )
    adding.add_corpus("mine", {"test": staged.files[0]}, ReadOptions())
    assert splits(corpus_catalog.corpora()["mine"])["test"].types == ("LOC",)


@pytest.fixture
def add(write, tmp_path):
    for name, text in {"dev": TINY_CORPUS, "test": GOLD}.items():
        write(text, f"corpus/{name}.conll")

    def add(text, name="mine"):
        split, paired = adding.paired(
            write(text, "sent"), ReadOptions(), splits(tmp_path / "corpus")
        )
        adding.add_predictions(name, "corpus", split, paired.mentions)
        return catalog.at_hand().taggers[name], split

    return add


def test_scored_predictions_find_their_split_and_have_a_curve(add):
    tagger, split = add("a B-X 0.9\nb B-X 0.4\n\nc B-X 0.2\n")
    assert split.name == "test" and tagger.abilities.has_scores
    outcome = evaluate("mine", tagger, split, Settings({"X": 0.3}, o_bias=2))
    assert outcome.curve("X").precision.tolist() == pytest.approx([1, 1 / 2, 2 / 3])
    assert outcome.findings.is_predicted.sum() == 2


def test_predictions_without_scores_are_one_point_that_no_threshold_moves(add):
    tagger, split = add("a B-X\nb B-X\n\nc B-X\n")
    outcome = evaluate("mine", tagger, split, Settings({"X": 0.9}))
    assert outcome.curve("X").precision.tolist() == pytest.approx([2 / 3])
    assert [outcome.matched(p).findings.is_predicted.sum() for p in (0.6, 0.7)] == [3, 0]


def test_a_name_takes_one_file_for_each_split(add):
    add(GOLD)
    assert len(add(TINY_CORPUS)[0].model.by_digest) == 2
    with pytest.raises(InputError, match="is taken"):
        add(GOLD)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a O\n\nc B-X\n", "sentence 1 differs"), ("a B-X 97\nb O 99\n\nc B-X 80\n", "from 80 to 97")],
)
def test_predictions_that_cannot_be_shown_are_refused(add, text, cause):
    with pytest.raises(InputError, match=cause):
        add(text)


def test_a_hub_models_logits_are_kept_until_its_weights_change(write, tmp_path, monkeypatch):
    folder, split = save_classifier(tmp_path / "model"), splits(write(GOLD))["all"]
    adding.add_model("mine", HuggingFaceModel.find(folder))

    def scores():
        model = catalog.at_hand().taggers["mine"].model.load(Loading(may_cache=True))
        return model.read(split.sentences).mentions(o_bias=-5).score.tolist()

    first = scores()
    monkeypatch.setattr(HuggingFaceModel, "_load_classifier", lambda *_: pytest.fail("loaded"))
    assert first and scores() == first
    (folder / "model.safetensors").write_bytes(b"retrained")
    with pytest.raises(pytest.fail.Exception, match="loaded"):
        scores()


def test_types_find_their_namesakes():
    renames = adding.likely_renames(("PER", "LOC", "ORG", "MISC"), ("person", "loc", "ORG", "org"))
    assert renames == {"PER": "person", "LOC": "loc", "ORG": "ORG", "MISC": "MISC"}


def test_a_split_copy_has_each_document_whole_and_once():
    def documents(corpus):
        files = uploads.read_corpus(corpus_catalog.corpora()[corpus]).values()
        whole = [
            [[(s.tokens, s.mentions) for s in d] for d in documents_of(f.sentences)] for f in files
        ]
        return [len(file) for file in whole], sorted(repr(d) for file in whole for d in file)

    sizes, copied = documents(adding.add_split_copy("sample"))
    assert sorted(sizes) == [19, 38, 131] and copied == documents("sample")[1]


def test_a_split_copy_keeps_parts_of_speech_and_chunks(write):
    write("Oslo NNP B-NP B-LOC\n\n" * 20, "workspace/corpora/mine")
    [sentence, *_] = hpner.read(f"{adding.add_split_copy('mine')}/test.jsonl")
    assert (sentence.pos, sentence.chunk) == (("NNP",), ("B-NP",))


def test_a_split_copy_is_made_once_unless_its_corpus_has_changed(write):
    write("Oslo B-LOC\n\n" * 20, "workspace/corpora/mine")
    assert adding.add_split_copy("mine") == adding.add_split_copy("mine") == "mine-split"
    write("Bergen B-LOC\n\n" * 20, "workspace/corpora/mine")
    assert adding.add_split_copy("mine") == "mine-split-2"


def test_each_split_keeps_its_own_encoding(write):
    words = {"train": ("Malmö", "cp1252"), "dev": ("Омск", "cp1251"), "test": ("東京", "utf-8")}
    files = {s: write(f"{word} B-LOC\n".encode(code), s) for s, (word, code) in words.items()}
    write("Омск".encode("cp1251"), "brat/a.txt")
    files["dev"] = write("T1\tLOC 0 4\tОмск".encode("cp1251"), "brat/a.ann").parent
    adding.add_corpus("mine", files, ReadOptions(), {"train": "cp1252", "dev": "cp1251"})
    read = uploads.read_corpus(adding.corpus_folder("mine"))
    assert {s: read[s].sentences[0].tokens[0] for s in read} == {
        s: w for s, (w, _) in words.items()
    }
