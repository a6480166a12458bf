"""The bytes of a path or a file object, and their text."""

import codecs
import gzip
import io
import os
import re
import sys
import warnings
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from erviz.data import Advice, InputError, limits
from erviz.io.recognition import OTHER_FORMATS, file_format, is_parquet

# Told of whatever a reader skipped or assumed, in a sentence.
Notify = Callable[[str], None]

STANDARD_STREAM = "-"

_BYTES_AT_ONCE = 1 << 24
_SAVE_AGAIN = "Save it again in UTF-8, or name its encoding."
_SPLIT = "Split the file, or drop columns that you do not need."
# Left to choose among all the Latin code pages, chardet often misreads Windows-1252.
_GUESSES = {
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp932": "cp932 (Japanese)",
    "gb18030": "GB 18030 (Chinese)",
    "cp949": "cp949 (Korean)",
}


@dataclass(frozen=True)
class File:
    """A file in memory, with the name by which messages call it."""

    name: str
    data: bytes
    uploaded: bool = False  # to the app, whose limits are lower
    parts: tuple["File", ...] = ()  # in place of `data`, the Parquet files of a folder

    @cached_property
    def format(self) -> str:
        """See `file_format`."""
        return "parquet" if self.parts else file_format(self.name, self.data)

    @property
    def is_workbook(self) -> bool:
        """Whether it has sheets."""
        return self.format in ("xlsx", "xls", "ods")

    @property
    def is_parquet(self) -> bool:
        """Whether it is a Parquet file, or a folder of them."""
        return self.format == "parquet"

    @property
    def is_json(self) -> bool:
        """Whether it is one JSON document, as a saved session is."""
        return self.format == "json"

    @property
    def is_text(self) -> bool:
        """Whether it has an encoding."""
        return not (self.is_workbook or self.is_parquet)


FileSource = str | os.PathLike[str] | IO[Any] | File


def warn(note: str) -> None:
    """Pass a reader's note on as a Python warning."""
    warnings.warn(note, stacklevel=3)


def expanded(path: str | os.PathLike[str]) -> Path:
    """With the home folder for a leading ~. Unlike pathlib, it leaves ~names.csv alone."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def load(source: FileSource, uploaded: bool = False) -> File:
    """Read and unpack a whole file, unless it is empty or too large.

    A file object is left where it was. The path "-" is standard input.
    """
    file = source if isinstance(source, File) else replace(_loaded(source), uploaded=uploaded)
    if file.data.startswith(b"\x1f\x8b"):
        file = _unpacked(file)
    if not (file.data or file.parts):
        raise InputError(f"{file.name} is empty. Choose a file that has data in it.")
    return file


def decoded(file: File, named: str | None = None) -> tuple[str, str | None]:
    """The file's text, less a byte-order mark, and the name of its encoding if that is a guess."""
    if file.format in OTHER_FORMATS:
        raise InputError(f"{file.name} is {file.format}. Save the table as CSV, xlsx or Parquet.")
    data = file.data.removeprefix(codecs.BOM_UTF8)  # or Windows-1252 would make it letters
    encoding = named or ("ascii" if data.isascii() else _detected(data))
    try:
        text = data.decode(encoding)
        if named:
            text.encode()  # some codecs let half of a surrogate pair through
    except UnicodeError:
        fault = f"{file.name} is not text in {named or 'a usual encoding'}."
        raise InputError(Advice(f"{fault} {_SAVE_AGAIN}", "encoding")) from None
    except (LookupError, ValueError):
        raise InputError(f"Unknown encoding {named!r}. Name one such as cp1251.") from None
    if (zero := text.find("\0")) >= 0:
        line = text.count("\n", 0, zero) + 1
        fault = f"{file.name}, line {line}: there is a zero byte, which is not text."
        raise InputError(Advice(f"{fault} {_SAVE_AGAIN}", "encoding"))
    return text.lstrip("\ufeff"), None if named else _GUESSES.get(encoding)


def _detected(data: bytes) -> str:
    import chardet  # slow to load

    choices = ["utf-8", "utf-16", *_GUESSES]
    found = chardet.detect(data, max_bytes=len(data), include_encodings=choices, compat_names=False)
    return found["encoding"] or "utf-8"


def _loaded(source: str | os.PathLike[str] | IO[Any]) -> File:
    is_path = isinstance(source, str | os.PathLike)
    name = str(source if is_path else getattr(source, "name", "The file"))
    try:
        if not isinstance(source, str | os.PathLike):
            if not hasattr(source, "read"):
                kind = type(source).__name__
                raise InputError(f"Cannot read a {kind}. Give a path, a file or a DataFrame.")
            return File(name, _read(source, name))
        if name == STANDARD_STREAM:
            return File("Standard input", _read(sys.stdin.buffer, "Standard input"))
        if name and expanded(source).is_dir():
            return _folder(expanded(source), name)
        with expanded(source).open("rb") as stream:
            return File(name, _read(stream, name))
    except InputError:
        raise
    except UnicodeError:
        raise InputError(f"{name} was opened in the wrong encoding. Open it as binary.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {name[:200]}: {reason}. Check the path.") from None


def _folder(folder: Path, name: str) -> File:
    paths = parquet_paths(folder, name)
    size = sum((folder / path).stat().st_size for path in paths)
    limits.enforce(size, limits.FILE_BYTES, "bytes", _SPLIT, name)
    return File(name, b"", parts=tuple(File(path, (folder / path).read_bytes()) for path in paths))


def parquet_paths(folder: Path, name: str) -> list[str]:
    """The files that Spark, Dask or Hive wrote as one table, in the order of their numbers."""
    if (folder / "_delta_log").is_dir():
        raise InputError(
            f"{name} is a Delta table, whose folder also holds rows that were deleted. "
            "Export the table as plain Parquet."
        )
    paths = []
    for place, folders, files in os.walk(folder):
        folders[:] = [inner for inner in folders if inner[0] not in "._" or "=" in inner]
        for path in (Path(place, file) for file in files if file[0] not in "._"):
            with path.open("rb") as stream:
                is_part = is_parquet(stream.read(1000))
            if is_part:
                paths.append(path.relative_to(folder).as_posix())
            elif path.suffix.lower() not in (".md", ".txt", ".json", ".crc"):
                raise InputError(
                    f"{name} is a folder, and {path.name} in it is not Parquet. "
                    "Name the files themselves, or give a folder of Parquet files."
                )
    if not paths:
        raise InputError(f"{name} is a folder with no Parquet files. Name a file.")
    return sorted(paths, key=lambda text: re.sub(r"\d+", lambda n: n[0].zfill(20), text))


def _unpacked(file: File) -> File:
    most = limits.UPLOAD_BYTES if file.uploaded else limits.FILE_BYTES
    try:
        with gzip.open(io.BytesIO(file.data)) as stream:
            data = _drained(stream, _BYTES_AT_ONCE, most, "bytes or more, unpacked,", file.name)
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{file.name} is cut short or damaged. Copy or pack it again.") from None
    return replace(file, data=data)


def _read(stream: IO[Any], name: str) -> bytes:
    start, step = stream.tell() if stream.seekable() else None, _BYTES_AT_ONCE
    if start is not None:
        size = stream.seek(0, os.SEEK_END) - start
        stream.seek(start)
        limits.enforce(size, limits.FILE_BYTES, "bytes", _SPLIT, name)
        step = max(size, step)  # one piece needs no joining
    data = _drained(stream, step, limits.FILE_BYTES, "bytes or more", name)
    if start is not None:
        stream.seek(start)
    return data


def _drained(stream: Any, step: int, most: int, what: str, name: str) -> bytes:
    """All of a stream that may not know its size."""
    chunks, size = [], 0
    while chunk := stream.read(step):
        step = _BYTES_AT_ONCE
        chunks.append(chunk.encode() if isinstance(chunk, str) else chunk)
        size += len(chunks[-1])
        limits.enforce(size, most, what, _SPLIT, name)
    return b"".join(chunks)
