"""Writing uploads into a folder under their own names, with each zip archive unpacked."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from hpner.corpus.reading.source_file import MOST_BYTES
from hpner.system.errors import InputError, naming
from hpner.system.windows import allowed_name

MOST_FILES = 200_000  # in one archive
_LONGEST_NAME_IN_BYTES, _DEEPEST = 240, 12
_NOT_IN_A_NAME = re.compile(r"[\x00-\x1f]")
_IS_ENCRYPTED = 0x1  # among a member's flags


def is_an_archive(name: str) -> bool:
    return name.lower().endswith(".zip")


def place_of(name: str) -> Path:
    """Turn an upload's name into a path that cannot leave its folder, since it may be anything."""
    parts = [_NOT_IN_A_NAME.sub("_", part) for part in re.split(r"[/\\]", name) if part.strip(". ")]
    short = [part.encode(errors="replace")[-_LONGEST_NAME_IN_BYTES:] for part in parts[-_DEEPEST:]]
    return Path(*(allowed_name(part.decode(errors="ignore")) for part in short or [b"upload"]))


def write_out(uploads: Sequence[tuple[Path, bytes]], folder: Path) -> None:
    """Write each upload at its place in a folder. An archive becomes a folder of its name."""
    for place, content in uploads:
        if is_an_archive(place.name):
            _unpack(content, folder / place)
        else:
            _write(folder / place, content)


def _unpack(content: bytes, folder: Path) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            _check(members, folder)
            for member in members:
                _write(folder / place_of(member.filename), archive.read(member))
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        cause = f"this zip archive cannot be unpacked ({error}); make it again"
        raise InputError.at(folder, None, cause) from None


def _check(members: Sequence[zipfile.ZipInfo], folder: Path) -> None:
    """Refuse an archive by its list of files. No file is ever unpacked past its listed size."""
    size = sum(member.file_size for member in members)
    if not members:
        cause = "this zip archive holds no files"
    elif any(member.flag_bits & _IS_ENCRYPTED for member in members):
        cause = "this zip archive has a password; make it again without one"
    elif len(members) > MOST_FILES:
        cause = f"it holds {len(members):,} files, and the limit is {MOST_FILES:,}; split it"
    elif size > MOST_BYTES:
        limit = f"the limit is {MOST_BYTES // 10**6} MB"
        cause = f"unpacked, it holds {size / 10**6:,.0f} MB, and {limit}; split it"
    else:
        return
    raise InputError.at(folder, None, cause)


def _write(path: Path, content: bytes) -> None:
    if path.exists():
        raise InputError.at(path, None, "two of the files have this name; rename one")
    with naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
