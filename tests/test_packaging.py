import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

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


def test_a_small_run_loads_no_library_that_it_does_not_need(tmp_path):
    (tmp_path / "people.csv").write_text("name,born\nAnn Oake,1961-04-02\nA. Oake,1961-04-02\n")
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
    slow = {"networkx", "numba.np.linalg", "openpyxl", "plotly", "scipy.optimize", "scipy.stats"}
    assert slow & set(loaded) == set()
