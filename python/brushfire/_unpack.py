"""Compressed files and archives, by Python's own modules, for a build without libarchive."""

import importlib
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from . import _native
from ._errors import InputError, ResourceError

_PACKED_SUFFIXES = {".gz", ".bz2", ".xz", ".zst", ".zstd", ".zip", ".tar", ".tgz"}
_MOST_LAYERS = 8  # an archive can hold itself
_CERTAIN = 4  # the highest rank of a member


def _copy(opened: Any, to: Path) -> None:  # noqa: ANN401
    with opened as source, to.open("wb") as target:
        shutil.copyfileobj(source, target, 1 << 20)


def _damage() -> tuple[type[Exception], ...]:
    """What the modules raise on damaged data."""
    lzma = [sys.modules["lzma"].LZMAError] if sys.modules.get("lzma") else []
    return EOFError, OSError, tarfile.TarError, zipfile.BadZipFile, zlib.error, *lzma


def _unpack_with(module: str, path: Path, to: Path) -> None:
    try:  # a Python that was built from source often lacks bz2 or lzma
        codec = importlib.import_module(module)
    except ImportError:
        raise ResourceError(f"{path}: this Python has no {module} module; unpack the file first") from None
    _copy(codec.open(path), to)


def _unpack_zstd(path: Path, to: Path) -> None:
    for name in ("compression.zstd", "backports.zstd"):
        try:
            zstd = importlib.import_module(name)
        except ImportError:
            continue
        try:
            return _copy(zstd.open(path), to)
        except zstd.ZstdError as error:
            raise EOFError(error) from None
    if shutil.which("zstd") is None:
        raise ResourceError(f"{path}: to read zstd, install backports.zstd or the zstd command")
    with path.open("rb") as source, to.open("wb") as target:
        done = subprocess.run(["zstd", "-dc"], stdin=source, stdout=target, stderr=subprocess.PIPE, text=True)
    if done.returncode != 0:
        raise EOFError(done.stderr.strip())


_FILTERS: dict[tuple[bytes, ...], Callable[[Path, Path], None]] = {
    (b"\x1f\x8b\x08",): partial(_unpack_with, "gzip"),
    tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)): partial(_unpack_with, "bz2"),
    (b"\xfd7zXZ\x00",): partial(_unpack_with, "lzma"),
    (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"): _unpack_zstd,
}


def _choose(names: Sequence[str], wanted: str | None) -> str:
    ranks = [_native.rank_member(os.fsencode(name), os.fsencode(wanted or "")) for name in names]
    best = max(ranks, default=0)
    if best == 0 or (best < _CERTAIN and ranks.count(best) > 1):
        problem = (
            "cannot tell which member is the graph" if wanted is None else f"no single member is {wanted!r}"
        )
        held = ", ".join(map(repr, names[:10])) + (", ..." if len(names) > 10 else "")
        raise InputError(f"{problem}; the archive holds {held}. Choose with `member`")
    return names[ranks.index(best)]


def _open_member(zipped: zipfile.ZipFile, name: str) -> IO[bytes]:
    try:
        return zipped.open(name)
    except RuntimeError:
        raise InputError(
            f"{name!r} is encrypted, or packed by a method that Python lacks; unpack it first"
        ) from None


def _unpack_zip(path: Path, to: Path, member: str | None, own_name: str) -> str:
    with zipfile.ZipFile(path) as zipped:
        names = [entry.filename for entry in zipped.infolist() if not entry.is_dir()]
        if member or not names or not _native.holds_arrays(os.fsencode(own_name), os.fsencode(names[0])):
            _copy(_open_member(zipped, name := _choose(names, member)), to)
            return name
        with to.open("wb") as target:  # the loaders take the arrays of a .npz in turn, each below its name
            for name in names:
                target.write(os.fsencode(name) + b"\n")
                with _open_member(zipped, name) as array:
                    shutil.copyfileobj(array, target, 1 << 20)
        return "arrays.npz"


def _unpack_layer(path: Path, to: Path, member: str | None, own_name: str) -> str | None:
    """Returns the member taken, "" after a compression, or None if the file is plain."""
    with path.open("rb") as file:
        head = file.read(512)
    for signatures, unpack in _FILTERS.items():
        if head.startswith(signatures):
            unpack(path, to)
            return ""
    if head.startswith(b"PK\x03\x04"):
        return _unpack_zip(path, to, member, own_name)
    if head[257:263] in (b"ustar\x00", b"ustar "):
        with tarfile.open(path, "r:") as tar:
            name = _choose([entry.name for entry in tar if entry.isfile()], member)
            _copy(tar.extractfile(name), to)
            return name
    return None


def unpack(path: Path, member: str | None, folder: Path) -> Path:
    """The plain file inside `path`, written to `folder` with its own extension; or `path`, if it is plain."""
    name, inner, in_archive = PurePosixPath(path.name), path, False
    if not path.is_file():  # a pipe can be read only once
        _copy(path.open("rb"), inner := folder / "piped")
    for layer in range(_MOST_LAYERS):
        try:
            taken = _unpack_layer(inner, folder / str(layer), None if in_archive else member, name.name)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except _damage() as error:
            if getattr(error, "errno", None) is not None:  # bz2 reports damage as a bare OSError
                raise
            raise InputError(f"{path}: it is truncated or damaged ({error}); fetch it again") from None
        if taken is None:
            break
        if inner != path:
            inner.unlink()
        inner = folder / str(layer)
        if taken:
            name, in_archive = PurePosixPath(taken), True
    if member is not None and not in_archive:
        raise InputError(f"{path}: it is no archive, so `member` does not apply")
    if inner == path:
        if name.suffix.lower() not in _PACKED_SUFFIXES:
            return path
        (inner := folder / "link").symlink_to(path.absolute())  # browsers unpack, and keep the name
    while name.suffix.lower() in _PACKED_SUFFIXES:
        name = name.with_suffix("")
    return inner.rename(folder / f"graph{name.suffix[:16]}")
