"""The benchmarks are too slow to run here, but they must at least start."""

from importlib import import_module

from benchmarks.__main__ import WITH_DATA, WITHOUT_DATA


def test_every_benchmark_can_be_imported():
    for name in {*WITH_DATA, *WITHOUT_DATA} - {"resolution"}:  # that one needs Splink
        assert callable(import_module(f"benchmarks.{name}").main)
