"""Reading, writing and telling files apart."""

import errno
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from bookcheck.problems import BookError, Problem

_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_NO_ROOM_BYTES = 1_000_000


def read_text(path: Path) -> str:
    """Read UTF-8, with or without a byte-order mark and with any line ending."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BookError(
            Problem(path, line, "this is not UTF-8 text; save the file as UTF-8")
        ) from None


def read_stored(path: Path) -> dict[str, Any]:
    """Read what we stored as JSON. If it is missing or damaged, we know nothing."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return {}


def write_if_changed(path: Path, content: bytes) -> bool:
    """Write beside ``path`` and rename, so that no reader sees half a file."""
    if path.is_file() and path.read_bytes() == content:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return True


def visible_files(path: Path, skip: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a file, or a folder's files, without hidden ones or installed code."""
    if path in skip:
        return
    if path.is_file():
        yield path
    elif path.is_dir() and not any((path / m).exists() for m in _ENVIRONMENT_MARKS):
        for child in sorted(path.iterdir()):
            if not child.name.startswith((".", "__pycache__", "node_modules")):
                yield from visible_files(child, skip)


def digest(parts: Iterable[object]) -> str:
    """Return a name that changes whenever any of ``parts`` does."""
    return hashlib.sha256(ascii(list(parts)).encode()).hexdigest()


def file_digest(path: Path) -> str | None:
    """Digest a file, if there is one, whichever line endings Git gave it."""
    return content_digest(path.read_bytes()) if path.is_file() else None


def content_digest(content: bytes) -> str:
    is_text = b"\0" not in content
    content = content.replace(b"\r\n", b"\n") if is_text else content
    return hashlib.sha256(content).hexdigest()


def raise_if_disk_filled(log: str, folder: Path | str) -> None:
    """Name the cause when a process failed for want of room in ``folder``."""
    is_said = any(os.strerror(code) in log for code in (errno.ENOSPC, errno.EDQUOT))
    if is_said or shutil.disk_usage(folder).free < _NO_ROOM_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder))
