import ast
from pathlib import Path

from erviz.kernels import sources
from erviz.kernels.cache import _Files

PACKAGE = Path(sources.__file__).parents[1]


def imported_by_parsing(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import, which the digest would miss."
            modules = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        else:
            continue
        for module in modules:
            if module.partition(".")[0] == "erviz":
                stem = PACKAGE.parent.joinpath(*module.split("."))
                yield from filter(Path.is_file, [Path(f"{stem}.py"), stem / "__init__.py"])


def test_the_digest_follows_every_import_that_python_would():
    for file in PACKAGE.rglob("*.py"):
        assert set(imported_by_parsing(file)) <= set(sources._read(file)[1]), file


def test_signatures_are_kept_apart_and_other_sources_are_cleared_away(tmp_path):
    old = _Files(tmp_path / "module.kernel-12.py311", "old sources")
    neighbour = _Files(tmp_path / "module.kernel_too-30.py311", "old sources")
    for files in (old, neighbour):
        files.save("int", "old code")
    first, second = (_Files(tmp_path / "module.kernel-14.py311", "new sources") for _ in "12")
    assert first.load("int") is None
    first.save("int", "for integers")
    second.save("float", "for floats")
    assert (second.load("int"), first.load("float")) == ("for integers", "for floats")
    assert (old.load("int"), neighbour.load("int")) == (None, "old code")


def test_a_damaged_or_unwritable_cache_costs_only_a_compilation(tmp_path):
    files = _Files(tmp_path / "module.kernel-1.py311", "sources")
    files.save("int", "code")
    [saved] = tmp_path.iterdir()
    saved.write_bytes(saved.read_bytes()[:9])
    assert files.load("int") is None
    homeless = _Files(tmp_path / "gone" / "module.kernel-1.py311", "sources")
    homeless.save("int", "code")
    assert homeless.load("int") is None
