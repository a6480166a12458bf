import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

SMALL_RUNS = """
import json, os, erviz
from erviz.association.inference.moves import run_sweeps

os.cpu_count = lambda: 1  # as plain Python, chains on threads would share one random stream
scenario = erviz.Scenario("abcd", [("a", "c", 2), ("b", "d", 1)], [[0], [0.3], [1.5], [1.2]])
names = erviz.fit_phylogeny(["Ann Oak", "Anne Oak"], iterations=1)
print(json.dumps({
    "compiled": hasattr(run_sweeps, "py_func"),
    "exact": erviz.resolve(scenario).pair("a", "b"),
    "sampled": erviz.resolve(scenario, method="sampled", effort=1e-4).pair("a", "b"),
    "parent": names.names()["parent_probability"].min(),
    "aligned": names.align("Ann", "Anne").log_probability,
}))
"""

AFTER_COMPILE = """
import gc, importlib, json, pkgutil, erviz
from erviz.cli.compile import compile_kernels
from erviz.kernels.cache import KernelCache
from numba.core.dispatcher import Dispatcher
from tests.released import program

for package in ("association", "phylogeny", "text", "trees"):
    path = importlib.import_module(f"erviz.{package}").__path__
    for module in pkgutil.walk_packages(path, f"erviz.{package}."):
        importlib.import_module(module.name)
kernels = [k for k in gc.get_objects() if type(k) in Dispatcher.__subclasses__()]
called = [k.py_func.__globals__.get(name) for k in kernels for name in k.py_func.__code__.co_names]
caches = [k._cache for k in called if isinstance(getattr(k, "_cache", None), KernelCache)]
assert caches and all(cache._impl.is_linked for cache in caches), "Mark the kernel `is_linked`."
kernels = {k.__qualname__: k for k in kernels if isinstance(k._cache, KernelCache)}
compile_kernels()
before = {name: len(kernel.signatures) for name, kernel in kernels.items()}
for part in program.PARTS:
    part()
print(json.dumps([before, {name: len(kernel.signatures) for name, kernel in kernels.items()}]))
"""


def printed_by(code, folder, **environment):
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment
    command = [sys.executable, "-c", code]
    return json.loads(subprocess.check_output(command, cwd=folder, env=environment))


def test_kernels_give_the_same_numbers_as_plain_python(tmp_path):
    plain = printed_by(SMALL_RUNS, tmp_path, NUMBA_DISABLE_JIT="1")
    native = printed_by(SMALL_RUNS, tmp_path, NUMBA_DISABLE_JIT="0")
    assert (plain.pop("compiled"), native.pop("compiled")) == (False, True)
    assert plain == pytest.approx(native)


def test_erviz_compile_leaves_nothing_for_later_runs_to_compile(tmp_path):
    before, after = printed_by(AFTER_COMPILE, tmp_path, NUMBA_DISABLE_JIT="0")
    unused = {name for name, signatures in before.items() if not signatures}
    assert before
    assert not unused, "Add an example to erviz/cli/compile.py."
    assert after == before


def test_no_kernel_goes_round_the_projects_cache():
    sources = {path.name: path.read_text("utf-8") for path in ROOT.glob("erviz/**/*.py")}
    assert [name for name, text in sources.items() if re.search(r"\bcache=True", text)] == []
