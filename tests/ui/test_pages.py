import functools
import json
import re
from urllib.parse import parse_qs

import pytest

import hpner
from hpner.decoding.costs import Costs
from hpner.evaluation.evaluator import Evaluator
from hpner.models import catalog
from hpner.papers.storage import results as stored
from hpner.system import cache, locations
from hpner.training.options import Scale, options_for
from hpner.ui import components, corpus_view
from hpner.ui.resolving import resolve
from hpner.ui.selection import Selection, to_query
from hpner.ui.trade_off.sliders import sliders
from hpner.workspace import adding, jobs, names
from tests.evaluating import splits
from tests.examples import TINY_CORPUS
from tests.ui.driver import choice, html_of, opened, press, shown_table

PAGES = ["trade_off", "compare", "sentences"]
DEV, TEST = (locations.SAMPLE_CORPUS / f"{split}.conll" for split in ("dev", "test"))


@pytest.fixture
def drawn(monkeypatch):
    """The latest figures that the pages sent to the browser, by their grid."""
    by_grid = {}
    mount = components.mount

    def spy(name, key, data, **callbacks):
        if name == "sliders":
            by_grid["trade-off"] = json.loads(data)["frame"]["figures"]
        elif data and "figures" in data:
            by_grid[data["grid"]] = data["figures"]
        return mount(name, key, data, **callbacks)

    monkeypatch.setattr(components, "mount", spy)
    return by_grid


def scores_of(tagger, path, **settings):
    """By the public functions alone."""
    gold = hpner.read(path)
    return hpner.score(gold, tagger.tag(gold, **settings))


def percents(scores, type_):
    """Precision, recall and F1."""
    ratios = scores["by_type"][type_] if type_ else scores["overall"]
    return [
        None if ratios[name] is None else round(100 * ratios[name], 2)
        for name in ("precision", "recall", "f1")
    ]


@pytest.fixture
def add_corpus(write):
    return lambda content: write(content, "workspace/corpora/mine")


def test_the_opening_view_is_dev_of_the_sample_with_the_shipped_models():
    app = opened()
    assert [box.value for box in app.selectbox[:3]] == ["sample", "dev", "ORG"]
    assert app.multiselect[0].value == ["crf", "ssvm", "semi-ssvm", "distilled"]
    assert not [*app.error, *app.warning, *app.info]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize(
    "query",
    [{"type": ""}, {"threshold": "ORG:1", "o_bias": "10"}, {"matched": "1", "precision": "100"}],
    ids=["all types", "nothing predicted", "matched at 100"],
)
def test_every_page_stands_the_extremes(page, query):
    assert opened(page, **query).get("download_button")


@pytest.mark.parametrize("page", [*PAGES, "export"])
def test_every_page_says_when_no_model_knows_the_corpuss_types(add_corpus, page):
    add_corpus("gout B-Disease\n")
    assert "No model here tags" in opened(page, corpus="mine").info[0].value


def test_a_model_trained_since_is_shown_without_being_chosen_and_on_text_new_to_it(add_corpus):
    file = add_corpus("".join(f"Annika B-WHO\nleft{n} O\n\n" for n in range(100)))
    app = opened(corpus="mine")
    hpner.train(file, "perceptron", epochs=1, out=locations.home() / "models" / "learnt")
    assert app.run().multiselect[0].value == ["learnt"]
    fresh = opened(corpus="mine")
    assert choice(fresh, "Split").value == "dev" and not fresh.warning
    assert "learnt on 90% of it" in choice(fresh, "Split").select("all").run().warning[0].value


@pytest.mark.parametrize("what", ["corpus", "split", "type", "model"])
def test_an_unknown_name_in_the_address_gives_one_message(what):
    [warning] = opened(**{what: "absent"}).warning
    assert f"There is no {what} 'absent'" in warning.value


def test_a_malformed_corpus_gives_one_message_and_another_can_be_chosen(add_corpus):
    add_corpus("a O\nb\nc O\n")
    app = opened(corpus="mine")
    [error] = app.error
    assert "mine:2:" in error.value
    choice(app, "Corpus").select("sample").run()
    assert not [*app.error, *app.exception]


def test_a_damaged_checkpoint_gives_one_message_and_the_other_models_work():
    folder = locations.home() / "models" / "mine"
    hpner.load("crf").save(folder)
    assert "mine" in opened().multiselect[0].options
    weights = next(folder.glob("weights*"))
    weights.write_bytes(weights.read_bytes()[:-1] + b"?")
    app = opened()
    [error] = app.error
    assert "damaged" in error.value
    assert app.multiselect[0].value == ["crf", "ssvm", "semi-ssvm", "distilled"]


def test_leaving_a_model_out_of_compare_leaves_it_on_trade_off():
    app = opened("compare")
    app.multiselect[0].unselect("ssvm").run()
    assert app.multiselect[0].value == ["crf", "semi-ssvm", "distilled"]
    app.switch_page("pages/trade_off.py").run()
    assert app.multiselect[0].value == ["crf", "ssvm", "semi-ssvm", "distilled"]


def test_a_change_of_filter_returns_to_the_first_page():
    app = opened("sentences", sheet="2")
    assert any("Page 2 of" in caption.value for caption in app.caption)
    choice(app, "Error kind").select("anything").run()
    assert any("Page 1 of" in caption.value for caption in app.caption)


def test_costs_stay_with_their_type_when_another_is_in_view():
    app = opened(cost="5")
    choice(app, "Type").select("PER").run()
    assert app.session_state["selection"].costs == Costs("ORG", 5)


def test_a_smaller_beta_pins_a_stricter_threshold():
    thresholds = []
    for beta in ("0.2", "2"):
        app = opened(model="crf", beta=beta)
        press(app, "Fβ")
        [pin] = app.session_state["selection"].pins
        thresholds.append(pin.settings.thresholds["ORG"])
    assert thresholds[0] > thresholds[1]


def test_trade_off_marks_the_point_that_the_sliders_settings_give(drawn):
    app = opened(model="ssvm", type="PER", threshold="PER:0.6", cost="3", o_bias="0.5")
    settings = {"threshold": {"PER": 0.6}, "cost": {"PER": 3}, "o_bias": 0.5}
    precision, recall, _ = percents(scores_of(hpner.load("ssvm"), DEV, **settings), "PER")
    [point] = [trace for trace in drawn["trade-off"][0]["data"] if trace["mode"] == "markers"]
    assert (point["y"], point["x"]) == ([precision], [recall]) and not app.warning


def o_bias_curves(drawn):
    traces = drawn["compare"][0]["data"]
    return [trace for trace in traces if trace.get("line", {}).get("dash") == "dot"]


def test_compare_draws_an_o_bias_curve_for_each_model_and_none_for_predictions(drawn):
    dev = splits(locations.SAMPLE_CORPUS)["dev"]
    adding.add_predictions("theirs", "sample", dev, dev.gold)
    app = opened("compare", model=["crf", "theirs", "ssvm"])
    assert "theirs" in [trace.get("name") for trace in drawn["compare"][0]["data"]]
    assert not o_bias_curves(drawn)
    next(toggle for toggle in app.toggle if "O bias" in toggle.label).set_value(True).run()
    assert [trace["name"] for trace in o_bias_curves(drawn)] == ["crf", "ssvm"]


def test_an_o_bias_curve_has_what_tag_gives_at_the_pages_costs_and_no_threshold(drawn):
    dragged = {"target": "ORG", "cost": "3", "threshold": "ORG:0.9", "o_bias": "1"}
    costs = {"crf": None, "ssvm": {"ORG": 3}}  # crf takes none
    taggers = {name: hpner.load(name) for name in costs}

    @functools.cache
    def scores_at(name, bias):
        return scores_of(taggers[name], DEV, cost=costs[name], o_bias=bias)

    for type_ in ("ORG", ""):
        opened("compare", model=list(costs), type=type_, o_bias_curves="1", **dragged)
        for name, trace in zip(costs, o_bias_curves(drawn), strict=True):
            biases = trace["customdata"]
            assert trace["name"] == name
            assert min(biases) < 0 < max(biases) and len(set(trace["x"])) > 5
            expected = [percents(scores_at(name, bias), type_)[:2] for bias in biases]
            assert [list(point) for point in zip(trace["y"], trace["x"], strict=True)] == expected


def test_the_papers_rule_takes_the_best_dev_f1_at_each_level_and_reports_it_on_test():
    tagger, gold = hpner.load("ssvm"), hpner.read(DEV)
    found = []
    for record, sentence in zip(tagger.tag(gold, cost={"PER": 2}), gold, strict=True):
        right = {(m.first, m.last) for m in sentence.mentions if m.type == "PER"}
        spans = [span for span in record["spans"] if span["label"] == "PER"]
        found += [(s["score"], (s["token_start"], s["token_end"]) in right) for s in spans]
    total = sum(mention.type == "PER" for sentence in gold for mention in sentence.mentions)
    kept = {
        least: [ok for score, ok in found if score >= least] for least, _ in sorted(found)[::-1]
    }
    expected = {}
    for level in range(90, 101):
        reaching = [least for least, oks in kept.items() if 100 * sum(oks) >= level * len(oks)]
        expected[level] = max(reaching, key=lambda t: sum(kept[t]) / (len(kept[t]) + total))
    assert len(set(expected.values())) > 2

    app = opened("compare", model="ssvm", type="PER", cost="2", split="test", rule="1")
    rows = shown_table(app, "Level")
    assert {int(row["Level"]): float(row["Threshold"]) for row in rows} == expected
    for row in rows[::5]:
        settings = {"threshold": {"PER": float(row["Threshold"])}, "cost": {"PER": 2}}
        on_dev, on_test = (
            percents(scores_of(tagger, path, **settings), "PER") for path in (DEV, TEST)
        )
        assert [float(cell) for cell in list(row.values())[3:]] == on_dev[:2] + on_test


def test_papers_shows_every_table_of_the_shipped_results(drawn):
    app = opened("papers")
    results = stored.read_results(stored.listed()["CoNLL-2003, as shipped"], stored.Results)
    f1s = sorted(float(row["F1"]) for row in shown_table(app, "F1 by seed"))
    assert f1s == pytest.approx(sorted(row["f1"] for row in results.table_1), abs=0.005)
    points = {
        (figure["layout"]["title"]["text"], trace["name"], *point)
        for figure in drawn["papers"]
        for trace in figure["data"]
        for point in zip(trace["x"], trace["y"], strict=True)
    }
    rows = [row for row in results.figure_2 if row["method"] in app.multiselect[0].value]
    assert rows and points == {(r["type"], r["method"], r["recall"], r["precision"]) for r in rows}
    assert len(app.get("download_button")) == 5
    assert "within chance of the CRF&#x27;s on ORG, PER and LOC" in html_of(app)


def test_papers_shows_the_second_papers_shipped_curves():
    app = opened("papers", paper="structure-regularization")
    assert len(app.multiselect[0].value) == 3
    assert len(app.get("download_button")) == 2
    assert "pieces raise F1 in none and lower it in 11" in html_of(app)
    assert any("no part-of-speech or chunk column" in caption.value for caption in app.caption)


def test_a_model_that_needs_a_column_says_so_and_leaves_the_others_on_show(write, tmp_path):
    corpus = write(TINY_CORPUS.replace(" ", " N "))
    out = tmp_path / "workspace/models/needy"
    hpner.train(corpus, "feature-crf", templates="conll2002", epochs=1, out=out)
    app = opened(corpus="sample", model=["needy", "crf"])
    assert "needy needs a part-of-speech column" in app.warning[0].value
    assert app.multiselect[0].value == ["crf"]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("split", ["dev", "test"])
def test_predictions_for_one_split_work_on_every_page_beside_a_model(page, split):
    test = splits(locations.SAMPLE_CORPUS)["test"]
    adding.add_predictions("theirs", "sample", test, test.gold)
    pin = '[1,"theirs",{},null,0]'
    app = opened(
        page,
        model=["theirs", "crf"],
        split=split,
        pin=pin,
        rule="1",
        o_bias_curves="1",
        only="theirs",
    )
    assert not [*app.error, *app.warning]
    assert any("No predictions for dev: theirs" in i.value for i in app.info) == (split == "dev")


def test_data_removes_what_was_added(add_corpus):
    path, app = add_corpus(TINY_CORPUS), opened("data", corpus="mine")
    choice(app, "From the workspace").select("mine (corpus)").run()
    press(app, "Delete it for good")
    assert not path.exists() and not [*app.exception, *app.warning]


def test_export_gives_thresholds_for_predictions_and_asks_for_a_test_split(write):
    test = splits(locations.SAMPLE_CORPUS)["test"]
    adding.add_predictions("theirs", "sample", test, test.gold)
    app = opened("export", model="theirs")
    assert "ORG: at least 95% precision" in app.success[0].value and not app.text_area
    write(TINY_CORPUS, "workspace/corpora/mine/train.conll")
    assert "needs a test split" in opened("export", corpus="mine").info[0].value


def test_export_keeps_its_model_and_types_until_another_type_is_in_view():
    app = opened("export", type="LOC", precision="80")
    choice(app, "Model or pin").select("semi-ssvm").run().multiselect[0].select("PER").run()
    app.switch_page("pages/train.py").run().switch_page("pages/export.py").run()
    reloaded = opened("export", **parse_qs(to_query(app.session_state["selection"])))
    for tab in (app, reloaded):
        assert choice(tab, "Model or pin").value == "semi-ssvm"
        assert tab.multiselect[0].value == ["LOC", "PER"]
    choice(app.switch_page("pages/compare.py").run(), "Type").select("ORG").run()
    assert app.switch_page("pages/export.py").run().multiselect[0].value == ["ORG"]


def test_export_names_the_types_that_it_tags_with_no_promise():
    captions = opened("export", model="crf", type="PER", precision="85").caption
    assert any("also tags LOC, MISC and ORG, with no promise" in c.value for c in captions)


def test_data_says_where_to_set_the_option_that_a_message_names(write):
    file = write("Oslo B-LOC B-ORG\n")
    [error] = opened("data").text_input[0].set_value(str(file)).run().error
    assert "--" not in error.value and "Tag column under Reading options" in error.value


def test_two_added_systems_meet_without_the_shipped_models(write):
    corpus = write("Annika B-PER\nleft O\n", "workspace/corpora/conll2003/test.conll")
    app, shown = opened("data", corpus="conll2003"), []
    for name in ("ours", "theirs"):
        app.segmented_control[0].set_value("Add predictions").run()
        app.text_input[0].set_value(str(write(corpus.read_text(), f"{name}.conll"))).run()
        shown.append(press(app, "Add these").session_state["selection"].models)
    assert shown == [("crf", "ssvm", "semi-ssvm", "distilled", "ours"), ("ours", "theirs")]


def test_sentences_ranks_first_the_label_that_was_taken_out_of_the_gold(add_corpus):
    sentence = "He O\nflew O\nto O\nGermany {}\non O\nMonday O\n. O\n\n"
    add_corpus(sentence.format("B-LOC") + sentence.format("O") + sentence.format("B-LOC"))
    app = opened("sentences", corpus="mine", type="LOC")
    next(toggle for toggle in app.toggle if "gold labels" in toggle.label).set_value(True).run()
    [card] = re.findall("<article.*?</article>", html_of(app))
    assert "Sentence 2," in card and "“Germany” is LOC" in card


@pytest.fixture
def started(monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", lambda _: None)
    return lambda: [job.request for job in jobs.listed()[0].values()]


def test_the_best_recipe_is_its_own_model_whatever_was_chosen_before(started):
    app = opened("train")
    choice(app, "Model").select("perceptron").run()
    press(choice(app, "Model").select("best").run(), "Start training")
    [request] = started()
    assert (request.task, request.options) == ("best", options_for("best"))


@pytest.mark.parametrize("paper", jobs.PAPER_TASKS.values())
def test_papers_starts_each_papers_experiments(started, paper):
    press(opened("papers", paper=paper), "Start the experiments")
    assert [jobs.PAPER_TASKS[request.task] for request in started()] == [paper]


def test_a_lone_test_file_can_be_split_to_train_on(write, started):
    write(TINY_CORPUS, "workspace/corpora/mine/test.conll")
    app = opened("train", corpus="mine")
    assert "no training split" in app.info[0].value
    press(press(app, "Split it"), "Start training")
    assert [request.listed_as for request in started()] == ["mine-split"] and not app.info


def test_export_opens_on_the_model_that_is_best_on_dev():
    sample = splits(locations.SAMPLE_CORPUS)
    for name, share in {"on-dev": {"dev": 1, "test": 4}, "on-test": {"dev": 4, "test": 1}}.items():
        for split in sample.values():
            kept = split.gold.where(split.gold.sentence % share[split.name] == 0)
            adding.add_predictions(name, "sample", split, kept)
    assert choice(opened("export", model=["on-test", "on-dev"]), "Model or pin").value == "on-dev"


@pytest.mark.parametrize("type_", ["ORG", ""])
@pytest.mark.parametrize(
    ("word", "figure"), [("missed", r"finds (\d+) mentions"), ("false", r"and \S+ makes (\d+)")]
)
def test_compare_opens_the_sentences_that_its_verdict_counts(type_, word, figure):
    app = opened("compare", type=type_, precision="90")
    number = re.search(figure, html_of(app))[1]
    press(app, f"Read the {number} {word}")
    assert any(f"**{number} mentions" in m.value for m in app.markdown)
    app.switch_page("pages/compare.py").run()
    assert len(app.multiselect[0].value) == 4 and not app.session_state["selection"].matched


def test_costs_are_disabled_with_a_reason_when_no_model_takes_them():
    taggers, _ = catalog.at_hand()
    view, selection, _ = resolve(Selection(models=("crf",)), locations.SAMPLE_CORPUS, taggers)
    costs = [slider for slider in sliders(view, selection) if "cost" in slider.field]
    assert [slider.disabled for slider in costs] == [True] * 3 and "by likelihood" in costs[-1].note


def test_a_split_copy_does_not_open_on_the_models_that_learnt_the_original(add_corpus):
    file = add_corpus("".join(f"Annika B-WHO\nleft{n} O\n\n" for n in range(400)))
    hpner.train(file, "perceptron", epochs=1, out=locations.home() / "models" / "learnt")
    adding.add_split_copy("mine")
    assert "No model here tags" in opened(corpus="mine-split").info[0].value
    assert "flatter" in opened(corpus="mine-split", model="learnt").warning[0].value


def test_export_can_promise_new_names_alone():
    app = opened("export", model="crf", type="PER", precision="80")
    assert "Names that training never held had" in app.success[0].value
    assert "on names that training never held" in app.checkbox[0].check().run().success[0].value


def test_removing_a_model_frees_its_name(started):
    jobs.start("mine", jobs.Request("model", "c", "c", options_for("crf"), Scale()))
    hpner.load("crf").save(locations.home() / "models/mine")
    adding.remove(adding.removable()["model"]["mine"])
    assert not started() and names.free_name("mine") == "mine"


@pytest.mark.parametrize("can_cache", [True, False])
def test_a_first_chart_does_not_wait_for_the_student_and_names_no_leader(monkeypatch, can_cache):
    legends, mount = [], components.mount

    def spy(name, key, data, **callbacks):
        if name == "sliders":
            legends.append(json.loads(data)["frame"]["legend"])
        return mount(name, key, data, **callbacks)

    monkeypatch.setattr(components, "mount", spy)
    monkeypatch.setattr(corpus_view, "SENTENCES_WORTH_PUTTING_OFF", 10)
    monkeypatch.setattr(corpus_view, "EVALUATOR", Evaluator())
    if not can_cache:
        monkeypatch.setattr(cache, "write", lambda *_: None)
    opened().run()
    first, second, third = legends
    assert "Still to come: distilled." in first and first.count("distilled") == 1
    assert "most recall" in second and "most recall" not in first and second == third
