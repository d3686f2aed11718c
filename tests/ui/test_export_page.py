import re

import pytest

from hpner.system import locations
from hpner.workspace import adding
from tests.evaluating import splits
from tests.ui.driver import choice, html_of, opened, press


def labels(app):
    return [button.label for button in app.button]


def box(app, label):
    return next(each for each in app.number_input if each.label == label)


def add_systems(corpus, split, every_by_name):
    """Add predictions that are all right, but cover only one sentence in so many."""
    for name, every in every_by_name.items():
        kept = split.gold.where(split.gold.sentence % every == 0)
        adding.add_predictions(name, corpus, split, kept)


def test_the_default_gives_way_to_what_can_be_promised_and_a_chosen_precision_never_does():
    app = opened("export", model="crf")
    percent = box(app, "Precision (%)").value
    assert percent < 95 and f"ORG: at least {percent:g}% precision" in app.success[0].value
    assert "default of 95% cannot be promised" in app.info[0].value
    asked = opened("export", model="crf", precision=f"{percent:g}")
    assert asked.success[0].value == app.success[0].value and not asked.info

    for tab in (opened("export", model="crf", precision="95"), app):
        if tab is app:
            box(app, "Precision (%)").set_value(95).run()
        assert not tab.success and "95% precision cannot be promised" in tab.warning[0].value
        assert f"Ask for {percent:g}% on ORG" in labels(tab)


def test_each_of_several_types_opens_on_the_precision_that_its_box_shows():
    app = opened("export", model="crf", type="")
    promised = [re.match(r"(\w+): at least (\d+)%", said.value).groups() for said in app.success]
    assert len({percent for _, percent in promised}) > 1
    for type_, percent in promised:
        assert (box(app, f"Precision on {type_} (%)").value or 95) == int(percent)


def test_a_types_own_precision_goes_with_its_box():
    app = opened("export", model="crf", promise=["LOC", "PER"], precision="80")
    box(app, "Precision on PER (%)").set_value(70).run()
    assert "PER: at least 70%" in app.success[1].value
    assert not any(each.number_input for each in app.expander)
    app.multiselect[0].unselect("LOC").run()
    assert "PER: at least 80%" in app.success[0].value
    app.multiselect[0].select("LOC").run()
    assert "PER: at least 80%" in app.success[0].value


def test_advice_has_a_button_and_only_a_model_with_costs_is_told_to_raise_them():
    test = splits(locations.SAMPLE_CORPUS)["test"]
    late = test.gold.where(test.gold.length > 1)
    wrong = type(late)(late.sentence, late.first + 1, late.last, late.type, late.score)
    adding.add_predictions("theirs", "sample", test, wrong)
    app = opened("export", model="theirs", precision="99")
    assert "cost" not in " ".join([app.warning[0].value, *labels(app)])
    assert "Add another system" in labels(app)

    app = opened("export", model=["crf", "ssvm"], export="ssvm", promise="MISC", precision="100")
    press(app, "Raise the cost of a false MISC")
    assert choice(app, "Type").value == "MISC"


@pytest.mark.parametrize("has_dev", [False, True])
def test_where_dev_cannot_choose_export_opens_on_the_model_that_compare_names(write, has_dev):
    for name in ["test.conll", "dev.conll"] if has_dev else ["test.conll"]:
        path = write(
            (locations.SAMPLE_CORPUS / name).read_bytes(), f"workspace/corpora/mine/{name}"
        )
    add_systems("mine", splits(path.parent)["test"], {"a": 4, "b": 1, "c": 2})
    query = {"corpus": "mine", "model": ["a", "b", "c"]}
    assert "b keeps the most recall" in html_of(opened("compare", **query))
    app = opened("export", **query)
    assert choice(app, "Model or pin").value == "b"
    assert not any("flatters" in warning.value for warning in app.warning)
    assert choice(opened("export", **query, hide="b"), "Model or pin").value == "c"
