"""The bytes of a path or a file object, and their text."""

import codecs
import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from erviz.data import Advice, InputError, limits

# Told of whatever a reader skipped or assumed, in a sentence.
Notify = Callable[[str], None]

_BYTES_AT_ONCE = 1 << 24
_SAVE_AGAIN = "Save it again in UTF-8, or name its encoding."
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Excel workbook (.xls), or one locked with a password",
    b"%PDF": "a PDF document",
    b"{\\rtf": "a rich-text document",
    b"\x1f\x8b": "a compressed file",
    b"ARROW1": "an Arrow (Feather) file",
    b"SQLite format": "a database",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


@dataclass(frozen=True)
class File:
    """A file in memory, with the name by which messages call it."""

    name: str
    data: bytes
    uploaded: bool = False  # to the app, whose limits are lower

    @property
    def is_zip(self) -> bool:
        """Whether this is a zip archive, as every xlsx workbook is."""
        return self.data.startswith(b"PK\x03\x04")

    @property
    def is_parquet(self) -> bool:
        """Whether this starts as a Parquet file does, and not as a text that opens with PAR1."""
        return self.data.startswith((b"PAR1", b"PARE")) and b"\0" in self.data[:1000]

    @property
    def opening(self) -> bytes:
        """The first characters, less white space and byte-order marks, whatever the encoding."""
        return self.data[:1000].translate(None, b"\0\xef\xbb\xbf\xff\xfe \t\r\n")

    @property
    def is_json(self) -> bool:
        """Whether the name or the opening says JSON."""
        if self.is_zip or self.is_parquet:
            return False
        opens_so = self.opening.startswith((b'{"', b'[{"')) or b'"format_version":' in self.opening
        return opens_so or self.name.lower().endswith(".json")


FileSource = str | os.PathLike[str] | IO[Any] | File


def warn(note: str) -> None:
    """Pass a reader's note on as a Python warning."""
    warnings.warn(note, stacklevel=3)


def expanded(path: str | os.PathLike[str]) -> Path:
    """With the home folder for a leading ~. Unlike pathlib, it leaves ~names.csv alone."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def load(source: FileSource) -> File:
    """Read a whole file, unless it is empty or too large. A file object is left where it was."""
    if isinstance(source, File):
        return source
    is_path = isinstance(source, str | os.PathLike)
    name = str(source if is_path else getattr(source, "name", "The file"))
    try:
        if isinstance(source, str | os.PathLike):
            with expanded(source).open("rb") as stream:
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


def decoded(file: File, named: str | None = None) -> tuple[str, str]:
    """The file's text, less a byte-order mark, and the encoding that was `named` or found."""
    import ftfy  # slow to load

    for magic, kind in _OTHER_FORMATS.items():
        if file.data.startswith(magic):
            raise InputError(f"{file.name} is {kind}. Save the table as CSV, xlsx or Parquet.")
    data = file.data.removeprefix(codecs.BOM_UTF8)  # or Windows-1252 would make it letters
    try:
        text, encoding = (data.decode(named), named) if named else ftfy.guess_bytes(data)
    except UnicodeError:
        raise not_text(file, named or "UTF-16") from None
    except (LookupError, ValueError):
        raise InputError(f"Unknown encoding {named!r}. Name one such as cp1251.") from None
    if (zero := text.find("\0")) >= 0:
        line = text.count("\n", 0, zero) + 1
        fault = f"{file.name}, line {line}: there is a zero byte, which is not text."
        raise InputError(Advice(f"{fault} {_SAVE_AGAIN}", "encoding"))
    return text.lstrip("\ufeff"), encoding


def not_text(file: File, encoding: str) -> InputError:
    """The error for bytes that do not decode."""
    return InputError(Advice(f"{file.name} is not text in {encoding}. {_SAVE_AGAIN}", "encoding"))


def _read(stream: IO[Any], name: str) -> bytes:
    cure = "Split the file, or drop columns that you do not need."
    start, step = stream.tell() if stream.seekable() else None, _BYTES_AT_ONCE
    if start is not None:
        size = stream.seek(0, os.SEEK_END) - start
        stream.seek(start)
        limits.enforce(size, limits.FILE_BYTES, "bytes", cure, name)
        step = max(size, step)  # one piece needs no joining
    chunks, size = [], 0
    while chunk := stream.read(step):  # a pipe does not know its size
        step = _BYTES_AT_ONCE
        chunks.append(chunk.encode() if isinstance(chunk, str) else chunk)
        size += len(chunks[-1])
        limits.enforce(size, limits.FILE_BYTES, "bytes or more", cure, name)
    if start is not None:
        stream.seek(start)
    return b"".join(chunks)
