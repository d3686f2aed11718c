import ast
import graphlib
import re

import grimp
import pytest
from importlinter.cli import lint_imports

from hpner.models import registry
from hpner.system import locations

CHECKOUT = locations.APP.parent


def test_imports_run_downward():
    assert lint_imports(config_filename=str(CHECKOUT / "pyproject.toml"), no_cache=True) == 0


def circle_among(imports):
    """`imports` holds pairs of an importer and what it imports."""
    sorter = graphlib.TopologicalSorter()
    for importer, imported in imports:
        if importer != imported:
            sorter.add(importer, imported)
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


def test_no_files_or_packages_import_each_other_in_a_circle_at_any_depth():
    """It counts imports inside functions and for annotations, and a package against its parent."""
    graph = grimp.build_graph("hpner", exclude_type_checking_imports=False, cache_dir=None)
    imports = [(a, b) for a in graph.modules for b in graph.find_modules_directly_imported_by(a)]
    assert len(imports) > 500 and not circle_among(imports)

    def package(module, depth):
        parts = module.split(".")
        return ".".join((parts if graph.find_children(module) else parts[:-1])[:depth])

    for depth in range(2, max(module.count(".") for module in graph.modules) + 2):
        assert not circle_among((package(a, depth), package(b, depth)) for a, b in imports)


def test_nothing_asks_what_kind_a_model_is():
    kinds = "|".join(kind.__name__ for kind in registry.all_kinds())
    asking = re.compile(rf"(isinstance|issubclass)\(.*\b({kinds})\b|\bis (not )?({kinds})\b")
    sources = [*CHECKOUT.glob("hpner/**/*.py"), *CHECKOUT.glob("pages/*.py")]
    assert not [path for path in sources if asking.search(path.read_text("utf-8"))]


@pytest.mark.parametrize("page", sorted(CHECKOUT.glob("pages/*.py")), ids=lambda page: page.stem)
def test_a_page_knows_nothing_of_torch_or_files(page):
    nodes = list(ast.walk(ast.parse(page.read_bytes())))
    imported = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    imported += [a.name for node in nodes if isinstance(node, ast.Import) for a in node.names]
    allowed = ("streamlit", "hpner.ui", "hpner.figures", "hpner.workspace", "hpner.evaluation")
    assert imported and all(name.startswith(allowed) for name in imported)
