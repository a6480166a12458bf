"""A digest of all the source that can have gone into a kernel.

A kernel is compiled together with the functions, types and constants that it reads, and those
can come from any module of erviz that its own imports, directly or through others.
"""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
# Parsing the modules properly would take longer than loading their kernels.
_IMPORT = re.compile(r"^ *(?:from|import) (erviz[\w.]*)(?: import (\([^)]*\)|.*))?", re.MULTILINE)


@cache
def source_digest(file: Path) -> str:
    """It changes when `file` does, or anything of erviz that `file` imports."""
    digests, waiting = {}, [file]
    while waiting:
        if (path := waiting.pop()) not in digests:
            digests[path], imported = _read(path)
            waiting += imported
    return hashlib.sha256(b"".join(sorted(digests.values()))).hexdigest()


@cache
def _read(file: Path) -> tuple[bytes, list[Path]]:
    source = file.read_bytes()
    return hashlib.sha256(source).digest(), list(_imported(source.decode()))


def _imported(source: str) -> Iterator[Path]:
    for module, names in _IMPORT.findall(source):
        for file in _files_of(module):
            yield file
            if file.name == "__init__.py":  # then a name may be a module too
                for name in re.findall(r"\w+", names):
                    yield from _files_of(f"{module}.{name}")


@cache
def _files_of(module: str) -> list[Path]:
    stem = _ROOT.joinpath(*module.split("."))
    return [file for file in (stem.with_suffix(".py"), stem / "__init__.py") if file.is_file()]
