"""The zip archive of an xlsx workbook, with its parts in the form that openpyxl reads rightly."""

import io
import re
import zipfile
from typing import IO, Any

# Strict Open XML is the usual format under other namespaces.
_STRICT = re.compile(rb"(?<==[\"'])http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")
_TRANSITIONAL = rb"http://schemas.openxmlformats.org/\1/2006/"
# openpyxl deletes these letters from shared strings, so an escaped _x0041_ would then read as A.
_KEPT = {b"_x005F_": b"_x005f_", b"x005F_": b"_x0078_005F_"}


class Package(zipfile.ZipFile):
    """A workbook's archive, for reading."""

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        books = [name for name in self.namelist() if name.endswith("workbook.xml")]
        self._strict = any(_STRICT.search(self._opening(name)) for name in books)

    def open(self, name: str | zipfile.ZipInfo, *args: Any, **kwargs: Any) -> IO[bytes]:
        stream = super().open(name, *args, **kwargs)
        strings = "sharedstrings" in getattr(name, "filename", str(name)).lower()
        if not (self._strict or strings):
            return stream
        with stream:
            data = stream.read()
        if self._strict:
            data = _STRICT.sub(_TRANSITIONAL, data)
        if strings:
            data = re.sub(b"|".join(_KEPT), lambda found: _KEPT[found[0]], data)
        return io.BytesIO(data)

    def _opening(self, name: str) -> bytes:
        with super().open(name) as stream:
            return stream.read(4096)
