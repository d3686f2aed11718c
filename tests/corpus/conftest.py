import pytest

from hpner.corpus.files import read_file
from hpner.corpus.reading.options import ReadOptions
from tests.examples import surfaces


@pytest.fixture
def read(write):
    """Read some content, and give its mentions and all that the reader said."""

    def read(content, name="a.jsonl", role="gold", **options):
        notes = []
        sentences = read_file(write(content, name), ReadOptions(**options, hear=notes.append), role)
        return surfaces(sentences), " ".join(map(str, notes))

    return read
