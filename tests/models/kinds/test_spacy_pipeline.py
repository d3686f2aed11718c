import json
import math
import shutil

import pytest
import spacy
from spacy.tokens import Doc

import hpner
from hpner.models import catalog
from hpner.system import locations
from hpner.system.errors import InputError
from tests.classifiers import save_classifier
from tests.cli.runner import run
from tests.examples import named_spans
from tests.pipelines import EXAMPLES, save_ruler, save_trained
from tests.ui.driver import html_of, opened

TEXT = " ".join(EXAMPLES) + "  Then Kestrel Rail met\nAnna Varga in Halstad.\n\nOslo won.\n"
CORPUS = "".join(
    f"-DOCSTART- O\n\nIlse B-PER\nVarga I-PER\njoined O\nKestrel B-ORG\nRail I-ORG\nin O\n"
    f"Oslo B-LOC\n. O\n{n} O\n\nnobody O\ncame O\nto O\nthe O\noffice{n} O\n. O\n\n"
    for n in range(60)
)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return save_trained(tmp_path_factory.mktemp("ner"))


def placed(record):
    return [(span["start"], span["end"], span["label"]) for span in record["spans"]]


def own(spans):
    return sorted((span.start_char, span.end_char, span.label_) for span in spans)


def test_its_mentions_are_the_pipelines_own_in_raw_text_and_in_tokens(trained, sample_dev):
    pipeline, tagger = spacy.load(trained), hpner.load(f"spacy:{trained}")
    [record] = tagger.tag(TEXT)
    assert placed(record) == own(pipeline(TEXT).ents)
    assert named_spans(record)[8] == ("Oslo", "GPE")  # in Oslo-based, which hpner keeps whole

    sentences = sample_dev[:50]
    docs = pipeline.pipe(Doc(pipeline.vocab, list(sentence.tokens)) for sentence in sentences)
    expected = [own(doc.ents) for doc in docs]
    assert list(map(placed, tagger.tag(sentences))) == expected and any(expected)


def test_what_it_has_learnt_scores_higher_than_what_it_guesses(trained, sample_dev):
    tagger = hpner.load(f"spacy:{trained}")
    learnt = [span["score"] for record in tagger.tag(list(EXAMPLES)) for span in record["spans"]]
    guessed = [span["score"] for record in tagger.tag(sample_dev[:50]) for span in record["spans"]]
    assert len(learnt) == 9 and 0 < min(guessed) < 0.6 < 0.9 < min(learnt) <= max(learnt) <= 1


def test_a_lone_tokens_score_is_its_moves_probability(trained):
    pipeline = spacy.load(trained)
    recognizer, docs = pipeline.get_pipe("ner"), [Doc(pipeline.vocab, ["Dunedin"])]
    [state] = recognizer.moves.init_batch(docs)
    [logits] = recognizer.model.predict(docs).predict([state])
    names = map(recognizer.moves.get_class_name, range(len(logits)))
    allowed = [x for x, n in zip(logits, names, strict=True) if recognizer.moves.is_valid(state, n)]
    [span] = hpner.load(trained).tag([["Dunedin"]])[0]["spans"]
    expected = math.exp(max(allowed)) / sum(map(math.exp, allowed))
    assert span["score"] == pytest.approx(expected, abs=1e-5)


def test_a_beam_recognizer_gives_its_own_entities_with_their_marginals(tmp_path):
    pipeline = spacy.load(save_trained(tmp_path, "beam_ner", steps=15))
    recognizer, doc = pipeline.get_pipe("beam_ner"), pipeline(TEXT)
    [marginals] = recognizer.scored_ents(recognizer.predict([pipeline.make_doc(TEXT)]))
    [record] = hpner.load(f"spacy:{tmp_path}").tag(TEXT)
    assert placed(record) == own(doc.ents) != []
    expected = [marginals[entity.start, entity.end, entity.label_] for entity in doc.ents]
    assert [span["score"] for span in record["spans"]] == pytest.approx(expected, abs=1e-5)


def test_a_span_categorizer_gives_its_spans_and_scores_even_if_they_overlap(tmp_path):
    text = "Nobody came to the Oslo-based office."
    group = spacy.load(save_trained(tmp_path, "spancat", steps=80))(text).spans["sc"]
    [record] = hpner.load(f"spacy:{tmp_path}").tag(text)
    assert named_spans(record) == [("Oslo", "GPE"), ("Oslo-based", "MISC")]
    scores = sorted(span["score"] for span in record["spans"])
    assert scores == pytest.approx(sorted(group.attrs["scores"]), abs=1e-5)


@pytest.mark.parametrize("place", [{"before": "ner"}, {"after": "ner"}])
def test_a_rule_beside_a_recognizer_scores_one(trained, tmp_path, place):
    pipeline = spacy.load(trained)
    ruler = pipeline.add_pipe("entity_ruler", config={"overwrite_ents": True}, **place)
    ruler.add_patterns([{"label": "FIRM", "pattern": "Kestrel Rail"}])
    pipeline.add_pipe("merge_entities")
    pipeline.to_disk(tmp_path)
    [record] = hpner.load(f"spacy:{tmp_path}").tag(TEXT)
    assert placed(record) == own(spacy.load(tmp_path)(TEXT).ents)
    assert {span["score"] for span in record["spans"] if span["label"] == "FIRM"} == {1}
    assert min(span["score"] for span in record["spans"]) < 1


def test_rules_alone_have_no_scores_and_go_by_spacys_tokens(tmp_path, write):
    folder = save_ruler(tmp_path / "rules", {"Coca-Cola": "ORG", "10": "NUMBER"})
    file = write("<b>Coca-Cola</b> is 10km away.", "notes.txt")
    record = json.loads(run("tag", f"spacy:{folder}", file, "--text").out)
    assert named_spans(record) == [("Coca-Cola", "ORG"), ("10", "NUMBER")]
    assert "score" not in record["spans"][0]
    for option, cause in {"--threshold": "has no scores", "--o-bias": "take an O bias"}.items():
        assert cause in run("tag", f"spacy:{folder}", file, "--text", option, 0.5).err


def test_an_entity_may_span_a_line_break_or_a_stop_and_is_never_cut(tmp_path):
    folder = save_ruler(tmp_path, {"New\nYork": "LOC", "Yahoo! Finance": "ORG", "slept. Then": "X"})
    text = "Anna left New\nYork for Yahoo! Finance in Oslo. She slept. Then she woke."
    tagger = hpner.load(folder)
    [record] = tagger.tag(text)
    assert named_spans(record) == [("New\nYork", "LOC"), ("Yahoo! Finance", "ORG")]
    assert len(list(tagger.splitter.split(text))) == 3


def test_an_export_stays_the_tagger_that_was_measured(trained, tmp_path, write):
    folder = shutil.copytree(trained, tmp_path / "private-place/mine")
    (folder / "notes.txt").write_text("not for others")
    renames, out = {"GPE": "LOC", "PERSON": "PER", "DATE": None}, tmp_path / "out"
    tuned = hpner.tune(f"spacy:{folder}", write(CORPUS), 0.5, type="LOC", types=renames, out=out)
    least = tuned["thresholds"]["LOC"]
    expected = hpner.load(f"spacy:{folder}", types=renames).tag(TEXT, threshold={"LOC": least})
    shutil.rmtree(folder)
    printed = run("tag", out, write(TEXT, "notes.txt"), "--text", "--out", tmp_path / "tagged")
    lines = (tmp_path / "tagged/notes.txt.jsonl").read_text().splitlines()
    assert not printed.status and hpner.load(out).tag(TEXT) == expected
    assert [span for line in lines for span in named_spans(json.loads(line))] == named_spans(
        expected[0]
    )
    assert not list(out.rglob("notes.txt"))
    assert "private-place" not in (out / "point.json").read_text()

    (out / "model/pipeline/ner/cfg").write_text("{}")
    with pytest.raises(InputError, match="files have changed"):
        catalog.locate(out).model.verify()


def test_an_installed_package_is_found_and_its_code_is_not_run(trained, tmp_path, monkeypatch):
    shutil.copytree(trained, tmp_path / "xx_tiny/xx_tiny-1.0.0")
    (tmp_path / "xx_tiny/__init__.py").write_text("raise SystemExit")
    monkeypatch.syspath_prepend(tmp_path)
    assert hpner.load("spacy:xx_tiny").types == ("DATE", "GPE", "ORG", "PERSON")


def test_what_cannot_be_run_is_refused_with_its_cause(trained, tmp_path):
    spacy.blank("en").to_disk(tmp_path / "blank")
    custom = shutil.copytree(trained, tmp_path / "custom") / "config.cfg"
    custom.write_text(custom.read_text().replace('factory = "ner"', 'factory = "mine"'))
    (shutil.copytree(trained, tmp_path / "cut") / "ner/model").write_bytes(b"\x85")
    causes = {
        "en_core_web_none": "no such folder or package",
        "": "no such folder or package",
        "json": "it has no config.cfg",
        tmp_path: "several pipelines",
        tmp_path / "blank": "it finds no mentions",
        tmp_path / "custom": "'mine'.*install the package that registers it",
        tmp_path / "cut": "spaCy cannot load this pipeline",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            hpner.load(f"spacy:{name}")


def test_it_joins_an_ensemble_under_its_fellows_types(trained, tmp_path):
    text, renames = "Ilse Varga joined Kestrel Rail in Oslo.", "PERSON=PER,GPE=LOC,DATE="
    run("ensemble", f"spacy:{trained}", "crf", "--map", renames, "--out", tmp_path / "both")
    both = hpner.load(tmp_path / "both")
    oslo = [m.tag(text)[0]["spans"][-1] for m in (both, hpner.load("crf"), hpner.load(trained))]
    assert both.splitter == hpner.load("crf").splitter
    assert both.types == ("LOC", "MISC", "ORG", "PER") and oslo[0]["label"] == "LOC"
    assert oslo[0]["score"] == pytest.approx((oslo[1]["score"] + oslo[2]["score"]) / 2, abs=2e-6)


def test_it_teaches_a_student_under_the_corpuss_types(trained, tmp_path, write):
    bert = save_classifier(tmp_path / "bert", kind="BertModel")
    asked = ["distill", f"spacy:{trained}", write(CORPUS), "--backbone", bert, "--epochs", 1]
    asked += ["--copies", 1, "--out", tmp_path / "student"]
    assert "does not tag LOC, so it cannot teach it; --map" in run(*asked).err
    assert "The teacher labels" in run(*asked, "--map", "GPE=LOC,PERSON=PER").err
    assert hpner.load(tmp_path / "student").types == ("LOC", "ORG", "PER")


def test_the_app_shows_it_on_every_page(trained, write):
    write(CORPUS, "workspace/corpora/mine/test.conll")
    catalog.locate(f"spacy:{trained}", {"GPE": "LOC"}).save(locations.home() / "models/theirs")
    query = {"corpus": "mine", "model": "theirs", "type": "LOC", "precision": "50", "o_bias": "2"}
    pages = {p: opened(p, **query) for p in ("trade_off", "compare", "sentences", "export")}
    assert not [error for app in pages.values() for error in app.error]
    assert "theirs" in html_of(pages["compare"])
    assert "recall 100%" in pages["export"].success[0].value.replace("\\", "")
