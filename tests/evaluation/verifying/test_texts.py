from itertools import repeat

import pytest

from hpner.evaluation.verifying.texts import Texts
from hpner.system.errors import InputError
from hpner.text.documents import Document
from tests.cli.runner import run


def test_files_over_the_limit_are_refused_before_any_is_read(write):
    with write(b"\xff", "reports/large.txt").open("ab") as file:
        file.truncate(100 * 10**6 + 1)
    result = run("verify", "crf", file.name, "--precision", "0.9")
    assert result.status == 1 and "101 MB, and a review up to 100, so verify it in" in result.err


def test_text_of_unknown_length_is_refused_as_soon_as_it_passes_the_limit(monkeypatch):
    monkeypatch.setattr("hpner.evaluation.verifying.texts._MOST_MEGABYTES", 1)
    part = "word " * 20_000
    assert len(Texts.of("pipe", [Document("a", [part] * 10)]).contents[0]) == 10**6
    for documents in ([Document("a", repeat(part))], (Document("a", [p]) for p in repeat(part))):
        with pytest.raises(InputError, match="up to 1 million characters"):
            Texts.of("pipe", documents)
