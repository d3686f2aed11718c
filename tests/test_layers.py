import ast

import pytest
from importlinter.cli import lint_imports

from hpner import locations

CHECKOUT = locations.APP.parent


def test_imports_run_downward():
    assert lint_imports(config_filename=str(CHECKOUT / "pyproject.toml"), no_cache=True) == 0


@pytest.mark.parametrize("page", sorted(CHECKOUT.glob("pages/*.py")), ids=lambda page: page.stem)
def test_a_page_knows_nothing_of_torch_or_files(page):
    nodes = list(ast.walk(ast.parse(page.read_bytes())))
    imported = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    imported += [a.name for node in nodes if isinstance(node, ast.Import) for a in node.names]
    allowed = ("streamlit", "hpner.ui", "hpner.figures", "hpner.workflows", "hpner.analysis")
    assert imported and all(name.startswith(allowed) for name in imported)
