import ast
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

import erviz

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_the_package_and_an_app_that_is_found_from_anywhere(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    for folder, home in (("erviz", ""), ("pages", "erviz/_app"), (".streamlit", "erviz/_app")):
        files = [path.relative_to(ROOT) for path in (ROOT / folder).rglob("*") if path.is_file()]
        wanted = [file for file in files if "__pycache__" not in file.parts]
        assert [file for file in wanted if not (site / home / file).exists()] == []
    found = subprocess.check_output(
        [sys.executable, "-c", "from erviz.ui.core.launch import script; print(script())"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        text=True,
    )
    assert Path(found.strip()).samefile(site / "erviz/_app/app.py")


def test_the_command_starts_without_its_heavy_dependencies():
    code = "import sys, erviz.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert {"numba", "pandas", "plotly", "streamlit"}.isdisjoint(loaded)


@pytest.mark.parametrize("library", ["typer", "numpy"])
def test_ctrl_c_while_a_library_loads_prints_no_traceback(library):
    code = f"""
import signal, sys, erviz.__main__
signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupt(event, arguments):
    if event == "import" and arguments[0] == {library!r}:
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise ImportError from None  # as a library's compiled part does
sys.addaudithook(interrupt)
erviz.__main__.main()
"""
    command = [sys.executable, "-c", code, "resolve", "in.csv"]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, check=False)
    assert (ended.returncode, ended.stderr) == (130, b"")


def test_the_requirements_are_the_libraries_that_are_imported():
    def names(lines):
        return {re.match(r"[\w.-]+", line)[0].lower().replace("_", "-") for line in lines}

    imported = set()
    for path in [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("erviz/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                modules = [getattr(node, "module", name.name) for name in node.names]
                imported |= {module.partition(".")[0] for module in modules}
    imported -= {
        *sys.stdlib_module_names,
        "erviz",
        "cloudpickle",
        "dask",
        "distributed",
    }  # an extra
    homes = metadata.packages_distributions()
    declared = names((ROOT / "requirements.txt").read_text().split())
    assert names(homes[module][0] for module in imported) == declared


def test_a_small_run_loads_no_library_that_it_does_not_need(tmp_path):
    erviz.simulate_records(10).to_csv(tmp_path / "people.csv", index=False)
    code = """
import atexit, sys, erviz.cli.main
atexit.register(lambda: print(*sys.modules))
erviz.cli.main.main()
"""
    for _ in ("compiling", "warm"):
        loaded = subprocess.check_output(
            [sys.executable, "-c", code, "resolve", "people.csv", "-o", "out.csv"],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            text=True,
        ).split()
    slow = {"bibtexparser", "chardet", "networkx", "numba.np.linalg", "openpyxl", "plotly"}
    slow |= {f"scipy.{part}" for part in ("cluster", "linalg", "optimize", "special", "stats")}
    assert slow & set(loaded) == set()


# A kernel that compiles in a moment, and reads a constant that is two imports away.
PROBE = {
    "probe.py": """
from erviz.formula import formula
from erviz.kernels.compiler import cached
kernel = cached()(lambda x: formula(x))
""",
    "formula.py": """
from erviz.constant import FACTOR
from erviz.kernels.compiler import compiled
formula = compiled()(lambda x: FACTOR * x)
""",
}
ASK_PROBE = """
from erviz.probe import kernel
print(kernel(1), "compiled" if kernel.stats.cache_misses else "loaded")
"""


def test_an_upgrade_leaves_no_stale_kernel(tmp_path):
    project, home = tmp_path / "project", tmp_path / "environment"
    for folder in ("erviz/kernels", "pages", ".streamlit"):
        shutil.copytree(ROOT / folder, project / folder, ignore=shutil.ignore_patterns("__py*"))
    for file in (
        "pyproject.toml",
        "requirements.txt",
        "app.py",
        "erviz/__init__.py",
        "erviz/__init__.pyi",
    ):
        shutil.copy(ROOT / file, project / file)
    (project / "erviz/data").mkdir()
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "NUMBA"))}

    def python(*arguments):
        command = [Path(paths["scripts"], "python"), *arguments]
        return subprocess.check_output(command, cwd=home, env=environment, text=True).split()

    def install(version):
        changed = {
            "constant.py": f"FACTOR = {version}",
            "data/version.py": f'VERSION = "{version}"',
        }
        for name, source in (PROBE | changed).items():
            (project / "erviz" / name).write_text(source)
        [wheel] = WheelBuilder(str(project)).build(directory=str(tmp_path), versions=["standard"])
        python("-m", "pip", "install", "--upgrade", "--no-deps", "--no-index", "--quiet", wheel)

    install(7)
    assert python("-c", ASK_PROBE) == ["7", "compiled"]
    assert python("-c", ASK_PROBE) == ["7", "loaded"]
    install(8)
    assert python("-c", ASK_PROBE) == ["8", "compiled"]
    assert len(list(Path(paths["purelib"]).glob("erviz/**/*.nbc"))) == 1
