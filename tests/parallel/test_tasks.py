"""How many threads a job may use."""

import threading

import pytest

import erviz
from erviz.association.inference import sampler


@pytest.mark.parametrize("workers", [1, 2])
def test_chains_run_on_no_more_threads_than_there_are_workers(workers, monkeypatch):
    used, run_sweeps = set(), sampler.run_sweeps

    def noted(*arguments):
        used.add(threading.current_thread())
        run_sweeps(*arguments)

    monkeypatch.setattr(sampler, "run_sweeps", noted)
    monkeypatch.setattr("os.cpu_count", lambda: 8)
    erviz.resolve(erviz.example(), method="sampled", workers=workers)
    assert 0 < len(used) <= workers
    assert len(used - {threading.current_thread()}) <= workers - 1
