import shutil
from urllib.parse import parse_qs

import pytest

from hpner.system import locations
from hpner.ui.selection import to_query
from tests.ui.driver import html_of, opened, press

FILES = {
    "high-precision": ("conll2003.json", "results.json"),
    "structure-regularization": ("curves-jnlpba.json", "curves.json"),
}


def test_a_sentence_says_whether_each_claim_held():
    first = html_of(opened("papers"))
    assert "main claim was not confirmed on ORG, PER and LOC." in first
    assert "an O bias keeps less recall than a threshold; this held on ORG, PER and LOC." in first
    second = html_of(opened("papers", paper="structure-regularization"))
    assert "is more accurate did not hold." in second and "is faster did not hold." in second


@pytest.mark.parametrize("is_damaged", [False, True])
@pytest.mark.parametrize("paper", FILES)
def test_a_users_results_can_be_removed_even_if_damaged(paper, is_damaged):
    shipped, name = FILES[paper]
    folder = locations.home() / "papers/mine"
    folder.mkdir(parents=True)
    shutil.copy(locations.SHIPPED_RESULTS / shipped, folder / name)
    if is_damaged:
        (folder / name).write_text("{")
    app = press(opened("papers", paper=paper, results="mine"), "Delete mine for good")
    assert not folder.exists() and not [*app.warning, *app.error]
    assert "claim" in html_of(app)


def test_the_controls_of_both_papers_are_in_the_address():
    def reloaded(app):
        return opened("papers", **parse_qs(to_query(app.session_state["selection"])))

    app = opened("papers").multiselect[0].set_value(["SSVM"]).run()
    assert list(reloaded(app).multiselect[0].value) == ["SSVM"]
    app = opened("papers", paper="structure-regularization").toggle[0].set_value(False).run()
    app = reloaded(app.multiselect[0].set_value(["JNLPBA, as shipped"]).run())
    assert list(app.multiselect[0].value) == ["JNLPBA, as shipped"] and not app.toggle[0].value
