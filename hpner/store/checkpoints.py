"""A checkpoint's files. Free of torch, so that pages can list models quickly.

Tensor files are named by their content and `model.json` is renamed into place last, so a crash
at any point leaves the old checkpoint or the new one.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from hpner import locations
from hpner.analysis.seen import Seen
from hpner.errors import InputError
from hpner.store.card import CARD_NAME, TENSOR_FILE, Card, damaged, read_card
from hpner.store.ensembles import ENSEMBLE_NAME
from hpner.store.files import write_whole
from hpner.store.packed import Packed, digest, unpack_seen
from hpner.store.points import POINT_NAME


def prepare_destination(folder: Path, *, overwrite: bool) -> None:
    """Call it before training, so that an unusable folder costs no time."""
    try:
        if folder.is_file():
            raise InputError.at(folder, None, "this is a file; a checkpoint is a folder")
        if (folder / POINT_NAME).exists():
            raise InputError.at(folder, None, "an exported tagger is here; choose another folder")
        if (folder / ENSEMBLE_NAME).exists():
            raise InputError.at(
                folder, None, "an ensemble is here; delete it, or choose another folder"
            )
        if (folder / CARD_NAME).exists():
            if not overwrite:
                cause = "a checkpoint is already here; choose another folder, or use --overwrite"
                raise InputError.at(folder, None, cause)
            if not any(TENSOR_FILE.fullmatch(path.name) for path in folder.iterdir()):
                read_card(folder)  # another program's model.json is not ours to replace
        elif any(not TENSOR_FILE.fullmatch(path.name) for path in folder.glob("[!.]*")):
            raise InputError.at(folder, None, "the folder holds other files; choose a new one")
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise InputError.at(folder, None, f"{nearest} is not a folder that you can write to")
    except OSError as error:
        raise InputError.from_os(error, folder) from None


def write(
    packed: Packed, folder: Path, *, overwrite: bool = False, share_vectors: bool = False
) -> None:
    """`share_vectors` keeps the table in the folder above, for the checkpoints beside this one."""
    prepare_destination(folder, overwrite=overwrite)
    card = packed.card
    files = dict(zip(_weights_paths(folder, card), packed.weights, strict=True))
    files[(folder.parent if share_vectors else folder) / _name("vectors", card.vectors)] = (
        packed.vectors
    )
    if card.seen and packed.seen:
        files[folder / _name("seen", card.seen)] = packed.seen
    for path, content in files.items():
        if not _holds(path, content):  # a shared backbone is large
            write_whole(path, content)
    write_whole(folder / CARD_NAME, card.to_json().encode())
    for path in folder.iterdir():
        if TENSOR_FILE.fullmatch(path.name) and path not in files:
            path.unlink()


def read(folder: Path) -> Packed:
    card = read_card(folder)
    weights = read_weights(folder, card)
    vectors = _checked_bytes(_vectors_path(folder, card), card.vectors)
    return Packed(card, weights, vectors, _seen_bytes(folder, card))


def read_seen(folder: Path) -> Seen | None:
    return unpack_seen(_seen_bytes(folder, read_card(folder)))


def read_weights(folder: Path, card: Card) -> tuple[bytes, ...]:
    return tuple(map(_checked_bytes, _weights_paths(folder, card), card.weights))


def shipped_vectors(model: str = "crf") -> bytes:
    return read(locations.SHIPPED_CHECKPOINTS / model).vectors


def verify(folder: Path, card: Card) -> None:
    """For listing models: a file is read again only if it has been written to."""
    paths = (*_weights_paths(folder, card), _vectors_path(folder, card))
    for path, sha256 in zip(paths, (*card.weights, card.vectors), strict=True):
        with _reading(path):
            written = path.stat()
        _verify_once(path, sha256, written.st_size, written.st_ctime_ns)


@lru_cache(maxsize=4096)
def _verify_once(path: Path, sha256: str, *_written: int) -> None:
    _checked_bytes(path, sha256)


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.read_bytes() == content
    except OSError:
        return False


def _seen_bytes(folder: Path, card: Card) -> bytes | None:
    return _checked_bytes(folder / _name("seen", card.seen), card.seen) if card.seen else None


def _weights_paths(folder: Path, card: Card) -> list[Path]:
    return [folder / _name("weights", weights) for weights in card.weights]


def _vectors_path(folder: Path, card: Card) -> Path:
    """The checkpoint's own table or, if it has none, one that it shares."""
    name = _name("vectors", card.vectors)
    places = (folder / name, folder.parent / name, locations.SHIPPED_CHECKPOINTS / name)
    return next((path for path in places if path.is_file()), places[0])


def _name(part: str, sha256: str) -> str:
    return f"{part}-{sha256[:12]}.safetensors"


def _checked_bytes(path: Path, sha256: str) -> bytes:
    with _reading(path):
        content = path.read_bytes()
    if digest(content) != sha256:
        raise damaged(path, f"this file does not match its digest in {CARD_NAME}")
    return content


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise damaged(path, "this file is missing") from None
    except OSError as error:
        raise InputError.from_os(error, path) from None
