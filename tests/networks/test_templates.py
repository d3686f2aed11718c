import pytest
from hypothesis import given
from hypothesis import strategies as st

from hpner.networks.templates import ATTRIBUTES, parse_templates
from hpner.system.errors import InputError
from hpner.training.options import TEMPLATE_SETS, read_templates


@pytest.mark.parametrize(
    ("attribute", "expected"),
    [
        ("pattern", "AA--aa-"),
        ("shape", "A-0a0"),
        ("suffix3", "ra1"),
        ("prefix9", ""),
        ("capitals", ""),
    ],
)
def test_attributes_of_a_word(attribute, expected):
    assert ATTRIBUTES[attribute]("IL-2ra1") == expected


@pytest.mark.parametrize(("name", "count"), list(zip(TEMPLATE_SETS, (55, 33, 49), strict=True)))
def test_the_shipped_sets_parse(name, count):
    assert len(read_templates(name)) == count


def test_templates_as_people_type_them_read_as_clean_ones(write):
    typed = (
        "\ufeff# mine\r\n\r\n  Word [ 0 ]\t# the word\r\nshape[+1], lower[−1]\r\nlower[last + 1]"
    )
    expected = ("word[0]", "lower[-1] shape[1]", "lower[last+1]")
    assert read_templates(write(typed, "mine.txt")) == expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sufix3[0]", "unknown attribute 'sufix3'; did you mean suffix3"),
        ("gazetteer[0]", "choose from word, lower"),
        ("word[0", "is not a term"),
        ("word", "is not a term"),
        ("word[x]", "is not a term"),
        ("U00:%x[-2,0]", "is not a term"),
        ("word[-11]", "the offset -11 is not from -10 to 10"),
        ("WORD[+0]", "repeats line 2"),
    ],
)
def test_a_bad_template_is_refused_with_its_line(line, cause):
    with pytest.raises(InputError, match=rf"mine\.txt:3: .*{cause}"):
        parse_templates(f"# mine\nword[0]\n{line}\n", "mine.txt")


@given(st.text("word[]-1 #\nfirst+"))
def test_any_text_is_refused_or_parses_to_what_parses_to_itself(text):
    try:
        templates = parse_templates(f"shape[0]\n{text}", "text")
    except InputError as error:
        assert str(error).startswith("text:")
    else:
        assert parse_templates("\n".join(templates), "again") == templates
