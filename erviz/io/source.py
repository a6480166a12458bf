"""The bytes of a path or a file object, and their text."""

import io
import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from erviz.data import Advice, InputError, limits

# Told of whatever a reader skipped or assumed, in a sentence.
Notify = Callable[[str], None]

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Excel workbook (.xls), or one locked with a password",
    b"%PDF": "a PDF document",
    b"{\\rtf": "a rich-text document",
    b"\x1f\x8b": "a compressed file",
    b"PAR1\x15": "a Parquet file",
    b"SQLite format": "a database",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


@dataclass(frozen=True)
class File:
    """A file in memory, with the name by which messages call it."""

    name: str
    data: bytes

    @property
    def is_zip(self) -> bool:
        """Whether this is a zip archive, as every xlsx workbook is."""
        return self.data.startswith(b"PK\x03\x04")

    @property
    def opening(self) -> bytes:
        """The first characters, less white space and byte-order marks, whatever the encoding."""
        return self.data[:1000].translate(None, b"\0\xef\xbb\xbf\xff\xfe \t\r\n")

    @property
    def is_json(self) -> bool:
        """Whether the name or the opening says JSON."""
        opens_so = self.opening.startswith((b'{"', b'[{"')) or b'"format_version":' in self.opening
        return opens_so or self.name.lower().endswith(".json")


FileSource = str | os.PathLike[str] | IO[Any] | File


def warn(note: str) -> None:
    """Pass a reader's note on as a Python warning."""
    warnings.warn(note, stacklevel=3)


def load(source: FileSource) -> File:
    """Read a whole file, unless it is empty or too large. A file object is left where it was."""
    if isinstance(source, File):
        return source
    is_path = isinstance(source, str | os.PathLike)
    name = str(source if is_path else getattr(source, "name", "The file"))
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).expanduser().open("rb") as stream:
                data = _read(stream, name)
        elif hasattr(source, "read"):
            data = _read(source, name)
        else:
            raise InputError(f"Cannot read a {type(source).__name__}. Give a path or a file.")
    except InputError:
        raise
    except UnicodeError:
        raise InputError(f"{name} was opened in the wrong encoding. Open it as binary.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {name[:200]}: {reason}. Check the path.") from None
    if not data:
        raise InputError(f"{name} is empty. Choose a file that has data in it.")
    return File(name, data)


def encoding_of(file: File, named: str | None = None) -> str:
    """The codec that decodes the file: UTF-8, UTF-16 or Windows-1252, unless one is `named`."""
    for magic, kind in _OTHER_FORMATS.items():
        if file.data.startswith(magic):
            raise InputError(f"{file.name} is {kind}. Save the table as CSV or plain xlsx.")
    if named is None:
        found = charset_normalizer.from_bytes(file.data, cp_isolation=["utf_8", "utf_16", "cp1252"])
        if (best := found.best()) is None:
            raise not_text(file)
        return best.encoding
    try:
        io.TextIOWrapper(io.BytesIO(), named)  # also refuses codecs that are not for text
    except (LookupError, ValueError):
        raise InputError(f"Unknown encoding {named!r}. Name one such as cp1251.") from None
    return named


def not_text(file: File, encoding: str = "UTF-8, UTF-16 or Windows-1252") -> InputError:
    """The error for bytes that do not decode."""
    return InputError(
        Advice(
            f"{file.name} is not text in {encoding}. "
            "Save it as CSV in UTF-8, or name its encoding.",
            "encoding",
        )
    )


def _read(stream: IO[Any], name: str) -> bytes:
    cure = "Split the file, or drop columns that you do not need."
    start = stream.tell() if stream.seekable() else None
    if start is not None:
        size = stream.seek(0, os.SEEK_END) - start
        stream.seek(start)
        limits.enforce(size, limits.FILE_BYTES, "bytes", cure, name)
    chunks, size = [], 0
    while chunk := stream.read(1 << 24):  # a pipe does not know its size
        chunks.append(chunk.encode() if isinstance(chunk, str) else chunk)
        size += len(chunks[-1])
        limits.enforce(size, limits.FILE_BYTES, "bytes or more", cure, name)
    if start is not None:
        stream.seek(start)
    return b"".join(chunks)
