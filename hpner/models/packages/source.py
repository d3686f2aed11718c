"""Copying the part of hpner's source that a package needs, under the package's own name."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hpner.system import locations

# All that a package may import, in the versions that hpner asks for. Each has its name on PyPI.
LIBRARIES = {
    "filelock": ">=4",
    "jaxtyping": ">=0.3",
    "msgspec": ">=0.21",
    "numpy": ">=2",
    "onnxruntime": ">=1.20",
    "pandas": ">=2.2.2",
    "regex": ">=2024.4.16",
    "safetensors": ">=0.5",
    "spacy": ">=3.8.2,<4",
    "tokenizers": ">=0.22.1,<1",
}
COPY_FOLDER = "_hpner"
_ROOT = "hpner"


class Imports(NamedTuple):
    """The modules that a file imports when it is loaded, and those that its functions may."""

    at_once: set[str]
    later: set[str]


def needed_modules(entries: Iterable[str]) -> set[str]:
    """Find all that some modules can import, except what needs a library that a package lacks."""
    found = set()
    waiting = list(entries)
    assert all(map(_is_portable, waiting)), "a packaged module imports what a package lacks"
    while waiting:
        module = waiting.pop()
        if module in found or not _path_of(module) or not _is_portable(module):
            continue
        found.add(module)
        imports = _imports(module)
        waiting += [*imports.at_once, *imports.later]
    return found


def libraries_of(modules: Iterable[str]) -> set[str]:
    imported = {name for module in modules for names in _imports(module) for name in names}
    return {name.partition(".")[0] for name in imported} & LIBRARIES.keys()


def copy_modules(modules: Iterable[str], package: Path) -> None:
    """Copy modules into a package's folder, with every name of a module changed to the copy's."""
    layers = "|".join(path.parent.name for path in locations.PACKAGE.glob("*/__init__.py"))
    module_name = re.compile(rf"(?<![\w./-]){_ROOT}(?=\.(?:{layers})\b)")
    for module in modules:
        path = _path_of(module)
        assert path
        copy = package / COPY_FOLDER / path.relative_to(locations.PACKAGE)
        copy.parent.mkdir(parents=True, exist_ok=True)
        source = module_name.sub(copied_name(_ROOT, package.name), path.read_text("utf-8"))
        copy.write_bytes(source.encode())
    about = '"""The part of hpner that this package runs, copied when it was built."""\n'
    (package / COPY_FOLDER / "__init__.py").write_bytes(about.encode())


def copied_name(module: str, package_name: str) -> str:
    return f"{package_name}.{COPY_FOLDER}{module.removeprefix(_ROOT)}"


def _path_of(module: str) -> Path | None:
    """Find a module of hpner's. The top one, which holds the public functions, is never copied."""
    root, *parts = module.split(".")
    if root != _ROOT or not parts:
        return None
    place = locations.PACKAGE.joinpath(*parts)
    for path in (place / "__init__.py", place.with_suffix(".py")):
        # Where names have no case, the class `Lattice` would pass for the file beside it.
        if path.is_file() and parts[-1].islower():
            return path
    return None


@cache
def _is_portable(module: str) -> bool:
    """Say whether a module can be loaded in a package."""
    root = module.partition(".")[0]
    if root != _ROOT:
        return root in LIBRARIES or root in sys.stdlib_module_names
    if not _path_of(module):
        return True
    # A folder's `__init__` may import its own files, each of which then counts for itself.
    others = (name for name in _imports(module).at_once if not module.startswith(f"{name}."))
    return all(map(_is_portable, others))


@cache
def _imports(module: str) -> Imports:
    path = _path_of(module)
    assert path
    imports = Imports(at_once={module.rpartition(".")[0]}, later=set())
    for statement in ast.parse(path.read_bytes()).body:
        is_plain = isinstance(statement, ast.Import | ast.ImportFrom)
        names = imports.at_once if is_plain else imports.later
        names.update(_imported_in(statement))
    return imports


def _imported_in(node: ast.AST) -> Iterator[str]:
    """Give what a statement imports. A name after `from` may be a module, or may lie in one."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield str(node.module)
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from _imported_in(child)
