"""`hpner package`: from a tagger to a wheel that has been checked against it."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hpner.models import registry
from hpner.models.file_digests import files_digest
from hpner.models.folders import README_NAME
from hpner.models.model import Model
from hpner.models.packages import naming, source, wheel
from hpner.models.packages.card import model_card
from hpner.models.packages.check_text import CheckText, usual_text
from hpner.models.packages.checking import Agreement, check
from hpner.models.packages.inside.loading import MODEL_FOLDER, load_from, write_unpromised_names
from hpner.models.point import write_point
from hpner.models.tagger import Tagger
from hpner.system import errors, files
from hpner.system.errors import InputError

_UNNUMBERED = "0.1.0+"  # a digest follows, or pip would take a new model for the installed one
_COMPONENT = "hpner.models.packages.inside.component"
_BYTES_AT_ONCE = 2**20
_INIT = '''"""A named-entity tagger, packaged by hpner. {readme} has its promise and licences."""

import sys
from pathlib import Path

from {errors} import InputError

__all__ = ["InputError", "load"]


def load():
    """Load the tagger. Its `tag(texts)` gives records, and its `mentions(texts)` a DataFrame."""
    from {loading} import load_from

    return load_from(Path(__file__).parent)


if sys.modules.get("spacy.language"):  # spaCy looks for components only when it is imported
    import {component}
'''


class Built(NamedTuple):
    wheel: Path
    agreement: Agreement


def check_request(
    tagger: Tagger, name: str, out: Path, version: str | None, *, overwrite: bool
) -> None:
    """Refuse what cannot be packaged or written. Call it before long work."""
    naming.check_name(name)
    if version is not None:
        naming.check_version(version)
    if tagger.model.why_not_portable:
        raise InputError(refusal(tagger))
    files.check_writable(out)
    _earlier_wheels(out, name, version, overwrite=overwrite)


def refusal(tagger: Tagger) -> str:
    """Say why a tagger whose model is not portable cannot be packaged."""
    return f"{tagger.name} cannot be packaged: {tagger.model.why_not_portable}"


def build(
    tagger: Tagger,
    name: str,
    out: Path,
    *,
    version: str | None = None,
    text: CheckText | None = None,
    overwrite: bool = False,
) -> Built:
    """Write a tagger's wheel into `out`, if it tags `text` as the tagger does."""
    check_request(tagger, name, out, version, overwrite=overwrite)
    loaded = tagger.loaded("cpu")
    with tempfile.TemporaryDirectory() as scratch:
        package = Path(scratch) / name
        parts = _save_tagger(loaded, package)
        modules = _copy_source(parts, package)
        content = files_digest(wheel.files_under(package))
        (package / README_NAME).touch()  # loading reads the card, which tells of the check
        agreement = check(package, loaded, text or usual_text(tagger))

        credits = dict.fromkeys(note for part in parts for note in part.credits)
        card = model_card(name, tagger, credits, agreement)
        (package / README_NAME).write_bytes(card.encode())
        numbered = version or _UNNUMBERED + f"h{content[:8]}"
        component = f"{source.copied_name(_COMPONENT, name)}:make_component"
        wheel.describe(package, numbered, card, source.libraries_of(modules), component)
        staged = Path(scratch) / wheel.wheel_name(name, numbered)
        wheel.write_wheel(package, numbered, staged)

        with files.claimed(out), staged.open("rb") as file:
            earlier = _earlier_wheels(out, name, version, overwrite=overwrite)
            files.write_whole(out / staged.name, iter(partial(file.read, _BYTES_AT_ONCE), b""))
            for path in earlier - {out / staged.name}:
                files.remove(path)
    return Built(out / staged.name, agreement)


def _earlier_wheels(out: Path, name: str, version: str | None, *, overwrite: bool) -> set[Path]:
    """Find what the new wheel replaces: that of its version, or any other that has no number."""
    found = set(out.glob(wheel.wheel_name(name, version or f"{_UNNUMBERED}*")))
    if found and not overwrite:
        cause = "this package is already here; choose another folder or --version, or --overwrite"
        raise InputError.at(min(found), None, cause)
    return found


def _save_tagger(tagger: Tagger, package: Path) -> list[Model]:
    """Save a tagger in its portable form, and give the models that this consists of."""
    folder = package / MODEL_FOLDER
    folder.mkdir(parents=True)
    tagger.model.save_portable(folder, folder)
    if tagger.point:
        write_point(package, replace(tagger.point, splitter=tagger.splitter))
    write_unpromised_names(package, tagger)
    manifests = [path for path in wheel.files_under(folder) if path.name in registry.KINDS]
    return [registry.open_model(path.parent) for path in manifests]


def _copy_source(parts: list[Model], package: Path) -> set[str]:
    """Give a package the source that these models need, and name the modules."""
    imported = {"errors": errors.__name__, "loading": load_from.__module__, "component": _COMPONENT}
    entries = list(imported.values())
    for part in parts:
        entries += [type(part).__module__, *part.modules]
    modules = source.needed_modules(entries)
    source.copy_modules(modules, package)
    copies = {key: source.copied_name(module, package.name) for key, module in imported.items()}
    (package / "__init__.py").write_bytes(_INIT.format(readme=README_NAME, **copies).encode())
    return modules
