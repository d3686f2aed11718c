import subprocess
import sys

import pytest

from hpner.system.errors import counted, in_words


def test_errors_and_locations_load_no_library():
    """Every command imports them before it can answer --help."""
    code = "import sys, hpner.system.errors, hpner.system.locations; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "torch", "pandas", "msgspec", "regex", "filelock"} & set(loaded)


def test_only_one_of_a_thing_is_singular():
    assert [counted(number, "name") for number in (0, 1, 1000)] == [
        "0 names",
        "1 name",
        "1,000 names",
    ]


@pytest.mark.parametrize(
    ("names", "expected"), [("A", "A"), ("ABC", "A, B and C"), ("ABCD", "A, B and 2 more")]
)
def test_a_long_list_ends_in_a_count_of_the_rest(names, expected):
    assert in_words(list(names), most=3) == expected
