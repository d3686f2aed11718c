"""Writing a package's folder as a wheel. The same folder always gives the same bytes."""

import base64
import hashlib
import shutil
import zipfile
from collections.abc import Collection
from pathlib import Path

from hpner.models.packages.source import LIBRARIES

PYTHON = ">=3.11"
_TAG = "py3-none-any"
_LAYOUT = f"Wheel-Version: 1.0\nGenerator: hpner\nRoot-Is-Purelib: true\nTag: {_TAG}\n"
_OPTIONAL = "spacy"
_LARGEST_DEFLATED = 64 * 10**6  # larger files are floats, which take long and hardly shrink
_READABLE_FILE = 0o100644 << 16


def wheel_name(name: str, version: str) -> str:
    return f"{name}-{version}-{_TAG}.whl"


def describe(
    package: Path, version: str, card: str, libraries: Collection[str], component: str
) -> None:
    """Write the package's `.dist-info` beside it. `component` is its spaCy factory."""
    name = package.name
    headers = [
        "Metadata-Version: 2.1",
        f"Name: {name}",
        f"Version: {version}",
        "Summary: A named-entity tagger, packaged by hpner",
        f"Requires-Python: {PYTHON}",
        f"Provides-Extra: {_OPTIONAL}",
        *(f"Requires-Dist: {_requirement(library)}" for library in sorted(libraries)),
        "Description-Content-Type: text/plain",
    ]
    files = {
        "METADATA": "\n".join([*headers, "", card]),
        "WHEEL": _LAYOUT,
        "entry_points.txt": f"[spacy_factories]\n{name} = {component}\n",
    }
    folder = _about(package, version)
    folder.mkdir()
    for file, text in files.items():
        (folder / file).write_bytes(text.encode())


def write_wheel(package: Path, version: str, wheel: Path) -> None:
    """Zip a package that has been described."""
    about = _about(package, version)
    rows = []
    with zipfile.ZipFile(wheel, "w") as archive:
        for path in [*files_under(package), *files_under(about)]:
            inside = path.relative_to(package.parent).as_posix()
            entry = _entry(inside, path.stat().st_size)
            with path.open("rb") as file, archive.open(entry, "w") as zipped:
                shutil.copyfileobj(file, zipped)
            rows.append(f"{inside},sha256={_hash_of(path)},{entry.file_size}\n")
        record = f"{about.name}/RECORD"
        archive.writestr(_entry(record, 0), "".join([*rows, f"{record},,\n"]))


def files_under(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _about(package: Path, version: str) -> Path:
    return package.with_name(f"{package.name}-{version}.dist-info")


def _requirement(library: str) -> str:
    marker = f'; extra == "{_OPTIONAL}"' if library == _OPTIONAL else ""
    return f"{library}{LIBRARIES[library]}{marker}"


def _entry(name: str, size: int) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)
    entry.file_size = size
    entry.external_attr = _READABLE_FILE
    entry.compress_type = zipfile.ZIP_DEFLATED if size <= _LARGEST_DEFLATED else zipfile.ZIP_STORED
    return entry


def _hash_of(path: Path) -> str:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").digest()
    return base64.urlsafe_b64encode(digest).decode().rstrip("=")
