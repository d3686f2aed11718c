from urllib.parse import parse_qs

import pytest
from streamlit.testing.v1 import AppTest

from hpner.ui import controls
from hpner.ui.selection import to_query


def a_page():
    import streamlit as st

    from hpner.ui import controls

    controls.Percent("sure", 95.0, (50.0, 99.9)).box("Sure")
    controls.Whole("passes", 5, (1, 9)).box("Passes")
    controls.PercentByType("own", (50.0, 100.0)).box("Own", "ORG")
    st.toggle("Fast", **controls.Flag("fast").bound())
    st.text_input("Name", **controls.Text("name", "").bound())
    st.multiselect("Voters", "abc", **controls.Names("voter", "abc", "a").bound())
    controls.Flag("more").expander("More")
    st.text([tab.open for tab in controls.Choice("tab", ["One", "Two"]).tabs()])


def opened(query=""):
    app = AppTest.from_function(a_page, default_timeout=120)
    app.query_params.update(parse_qs(query, keep_blank_values=True))
    assert not app.run().exception
    return app


def address(app):
    return to_query(app.session_state["selection"])


def values(app):
    boxes = [*app.number_input, *app.toggle, *app.text_input, *app.multiselect]
    return [box.value for box in boxes]


def test_controls_come_back_from_their_address_and_defaults_stay_out_of_it():
    app = opened()
    assert address(app) == ""
    for box, typed in zip(app.number_input, [0.9, 7, 0.975], strict=True):
        box.set_value(typed)
    app.toggle[0].set_value(True)
    app.text_input[0].set_value("a&b")
    app.multiselect[0].set_value([]).run()
    assert values(app) == values(opened(address(app))) == [90, 7, 97.5, True, "a&b", []]
    app.number_input[2].set_value(None).run()
    assert "own" not in address(app)
    assert opened("tab=Two").text[0].value == "[False, True]"


def test_a_typed_percentage_outside_its_limits_is_refused_and_not_rounded_to_one():
    app = opened("sure=80")
    app.number_input[0].set_value(20).run()
    assert app.number_input[0].value == 80
    assert "from 50 to 99.9" in app.toast[0].value


@pytest.mark.parametrize(
    "part", ["sure=nan", "sure=5", "passes=1.5", "own=ORG:7", "fast=2", "voter=z", "tab=Three"]
)
def test_an_impossible_value_is_named_and_the_default_is_used(part):
    app = opened(part)
    [warning] = app.warning
    assert part.partition("=")[0] in warning.value
    assert address(app) == ""


def test_a_control_cannot_take_the_name_of_a_shared_parameter():
    with pytest.raises(ValueError, match="precision"):
        controls.Flag("precision")
