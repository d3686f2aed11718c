from urllib.parse import parse_qs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hpner.decoding.costs import Costs
from hpner.evaluation.measures.search import KIND_FILTERS
from hpner.models.settings import Settings
from hpner.ui.selection import Pin, Selection, from_query, to_query

names = st.text("aZé:=&,\"'/ %+", min_size=1, max_size=5)
thresholds = st.dictionaries(names, st.integers(0, 10**6).map(lambda n: n / 10**6), max_size=2)
costs = st.none() | st.builds(Costs, names, st.just(2.5), st.just(0.0001))
selections = st.builds(
    Selection,
    corpus=names,
    type=st.just("") | names,
    models=st.lists(names, unique=True, max_size=3).map(tuple),
    thresholds=thresholds,
    other_cost=st.sampled_from([1.0, 0.0032]),
    pins=st.tuples(st.builds(Pin, st.just(3), names, st.builds(Settings, thresholds, costs))),
    matched=st.booleans(),
    kind=st.sampled_from(list(KIND_FILTERS)),
    words=names,
    page=st.integers(1, 3),
)


def read(query):
    return from_query(parse_qs(query, keep_blank_values=True))


@given(selections)
def test_an_address_gives_its_selection_back(selection):
    assert read(to_query(selection)) == (selection, [])


@pytest.mark.parametrize(
    "part",
    [
        "cost=99",
        "cost=nan",
        "threshold=ORG",
        "threshold=ORG:2",
        "pin=[1]",
        "pin=7",
        "kind=x",
        "sheet=0",
    ],
)
def test_a_bad_part_of_an_address_is_named_and_the_rest_is_used(part):
    selection, [fault] = read(f"corpus=mine&{part}")
    assert selection == Selection(corpus="mine")
    assert part.partition("=")[0] in fault
