"""A package's model card, in plain text."""

from collections.abc import Iterable

from hpner.models import promise_text
from hpner.models.packages.checking import Agreement
from hpner.models.tagger import Tagger
from hpner.system.errors import printable

_ABOUT_HASHES = (
    "To tell new names from others, it holds hashes of the names in its training text. They show "
    "whether a name that someone tries was among those."
)
_USAGE = """To run it:
    import {name}
    tagger = {name}.load()
    tagger.tag(["Some text."])         # a record for each text
    tagger.mentions(["Some text."])    # a DataFrame, with a row for each mention
In spaCy:
    nlp.add_pipe("{name}")"""


def model_card(name: str, tagger: Tagger, credits: Iterable[str], agreement: Agreement) -> str:
    """Say what the package tags and promises, how it was checked, and whose work it holds."""
    facts = [f"It tags {', '.join(tagger.types)}.", str(agreement), "", *credits]
    if tagger.unpromised_names():
        facts.append(_ABOUT_HASHES)
    rest = "\n".join([*map(printable, facts), "", _USAGE.format(name=name)])
    if tagger.point:
        return promise_text.card(tagger.point, rest)
    lines = [
        printable(f"{tagger.name}, packaged by hpner"),
        "",
        "No precision is promised. For that, package a tagger from hpner tune or hpner verify.",
    ]
    return "\n".join([*lines, "", rest, ""])
