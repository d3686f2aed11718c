import pytest

from hpner.papers.storage import results as stored
from hpner.workspace import paper_results

FIRST, SECOND = ["results.json", "crf/model.json"], ["curves.json", "trials/1.json"]


@pytest.fixture
def folder(write, tmp_path):
    """The folder in which `hpner reproduce` leaves both papers' results of one corpus."""
    for name in FIRST + SECOND:
        write("{}", f"workspace/papers/mine/{name}")
    return tmp_path / "workspace/papers/mine"


@pytest.mark.parametrize(("removed", "other"), [(FIRST, SECOND), (SECOND, FIRST)])
def test_removing_one_papers_results_spares_the_others(folder, removed, other):
    paper_results.remove_results(folder / removed[0])
    left = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    assert left == set(other)
    paper_results.remove_results(folder / other[0])
    assert not folder.exists()


def test_the_shipped_results_cannot_be_removed(folder):
    assert paper_results.removable(stored.listed()) == {"mine": folder / "results.json"}
    assert paper_results.removable(stored.listed_curves()) == {"mine": folder / "curves.json"}
