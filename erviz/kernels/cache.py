"""numba's disk cache, made to notice every change, open quickly and bear several processes."""

import hashlib
import inspect
import pickle
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding as llvm
from numba.core import caching, serialize
from numba.core.runtime import rtsys

from erviz.kernels.sources import source_digest


class _Contents(caching.CompileResultCacheImpl):
    is_linked = False

    def reduce(self, compiled: Any) -> Any:
        # An environment without constants is never read, yet loading one imports its module,
        # and the one for `np.sum` imports all of scipy.linalg.
        (name, kind, (machine_code, bitcode)), *rest, environments = super().reduce(compiled)
        read = tuple(environment for environment in environments if environment.consts)
        if not self.is_linked:
            # Bitcode is slow to load. Unless it is linked into another kernel, numba only looks
            # there for the name of the entry point.
            entry = compiled.fndesc.llvm_cpython_wrapper_name
            bitcode = llvm.parse_assembly(f'define void @"{entry}"() {{ ret void }}').as_bitcode()
        return ((name, kind, (machine_code, bitcode)), *rest, read)


class KernelCache(caching.FunctionCache):
    """The compiled forms of one function. numba's own would watch only that function's file."""

    _impl_class = _Contents

    def __init__(self, function: Callable[..., Any], is_linked: bool) -> None:
        super().__init__(function)
        self._impl.is_linked = is_linked
        stem = Path(self.cache_path, self._impl.filename_base)
        self._cache_file = _Files(stem, source_digest(Path(inspect.getfile(function))))

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import its whole compiler, which takes longer than a small run.
        rtsys.initialize(context)
        return self._load_overload(signature, context)


class _Files:
    """One file for each signature, named by what it holds.

    numba numbers them in an index, so two processes that save at once can mix them up.
    """

    def __init__(self, stem: Path, sources: str) -> None:
        self._stem = stem
        self._current = f"{stem.name}.{_digest((numba.__version__, sources))}"

    def load(self, key: Any) -> Any:
        try:
            saved_key, data = pickle.loads(self._path(key).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        return data if saved_key == key else None

    def save(self, key: Any, data: Any) -> None:
        path = self._path(key)
        unfinished = path.with_suffix(f".{secrets.token_hex(4)}")
        with suppress(OSError):  # a full disk costs only another compilation
            try:
                unfinished.write_bytes(serialize.dumps((key, data)))
                unfinished.replace(path)
            finally:
                unfinished.unlink(missing_ok=True)
            self._remove_stale()

    def _remove_stale(self) -> None:
        at_any_line = re.sub(r"-\d+(?=\.py)", "-*", self._stem.name)
        for path in self._stem.parent.glob(f"{at_any_line}.*"):
            if not path.name.startswith(self._current):
                path.unlink(missing_ok=True)

    def _path(self, key: Any) -> Path:
        return self._stem.with_name(f"{self._current}.{_digest(key)}.nbc")


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]
