import sys

import pytest
from streamlit.testing.v1 import AppTest

import hpner
from hpner import locations
from hpner.models.costs import Costs
from hpner.workflows import adding
from hpner.workflows.splits import splits
from tests.examples import TINY_CORPUS

PAGES = ["trade_off", "compare", "sentences"]


def opened(page="trade_off", **query):
    app = AppTest.from_file(str(locations.APP), default_timeout=120)
    app.query_params.update(query)
    app.run()
    if page != "trade_off":
        app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    return app


def choice(app, label):
    return next(box for box in app.selectbox if box.label == label)


@pytest.fixture(autouse=True)
def _keep_main(monkeypatch):
    """AppTest makes app.py the main module, which later tests' worker processes would import."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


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


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("content", ["gout B-Disease\n", "nothing O\n"])
def test_every_page_says_when_no_model_knows_the_corpuss_types(add_corpus, page, content):
    add_corpus(content)
    assert "Not trained to tag" in opened(page, corpus="mine").info[0].value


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
        next(button for button in app.button if "Fβ" in button.label).click().run()
        [pin] = app.session_state["selection"].pins
        thresholds.append(pin.settings.thresholds["ORG"])
    assert thresholds[0] > thresholds[1]


def test_compare_offers_o_bias_curves_and_the_papers_rule():
    plain, more = opened("compare"), opened("compare", o_bias_curves="1", rule="1")
    assert len(more.get("download_button")) == len(plain.get("download_button")) + 1


def test_papers_shows_every_table_of_the_shipped_results():
    assert len(opened("papers").get("download_button")) == 5


def test_figures_on_the_file_that_a_model_learnt_from_come_with_a_warning(add_corpus):
    hpner.train(add_corpus(TINY_CORPUS), epochs=1, out=locations.home() / "models" / "learnt")
    [warning] = opened(corpus="mine", model="learnt").warning
    assert "Trained on most of this file" in warning.value


def test_papers_shows_the_second_papers_shipped_curves():
    app = opened("papers", paper="structure-regularization")
    assert len(app.multiselect[0].value) == 3
    assert len(app.get("download_button")) == 2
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
    next(button for button in app.button if button.label == "Delete it for good").click().run()
    assert not path.exists() and not [*app.exception, *app.warning]


def test_export_gives_thresholds_for_predictions_and_asks_for_a_test_split(write):
    test = splits(locations.SAMPLE_CORPUS)["test"]
    adding.add_predictions("theirs", "sample", test, test.gold)
    app = opened("export", model="theirs")
    assert "ORG: at least 95% precision" in app.success[0].value and not app.text_area
    write(TINY_CORPUS, "workspace/corpora/mine/train.conll")
    assert "has no test split" in opened("export", corpus="mine").info[0].value


def test_sentences_ranks_doubtful_gold():
    app = opened("sentences")
    next(toggle for toggle in app.toggle if "gold labels" in toggle.label).set_value(True).run()
    assert not app.exception and "Gold says" in app.get("html")[-1].proto.body


def test_the_best_recipe_is_its_own_model_whatever_was_chosen_before():
    app = opened("train")
    app.selectbox[2].select("perceptron").run()
    app.selectbox[1].select("best").run()
    assert app.selectbox[2].value == "semi-crf"
