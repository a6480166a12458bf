import socket
import subprocess
import sys
from contextlib import ExitStack

import pandas as pd
import psutil
import pytest

from erviz.experiments.journal import Journal
from erviz.experiments.setting import Setting
from erviz.experiments.sweep import Sweep, run_sweep
from erviz.io.output import csv_bytes
from erviz.parallel import cluster
from tests.waiting import wait_until

ARGUMENTS = "experiment sweep --sigma 0.2:0.8:4 --rate 1,2 --objects 5 --scenarios 40 --seed 3"
SWEEP = Sweep({"sigma": [0.2, 0.4, 0.6, 0.8], "rate": [1, 2]}, Setting(5), scenarios=40, seed=3)
STALLS_AFTER_THREE_BATCHES = """
import itertools, threading
from erviz.cli.main import main
from erviz.experiments.journal import Journal

save, saved = Journal.__setitem__, itertools.count()
Journal.__setitem__ = lambda *batch: save(*batch) if next(saved) < 3 else threading.Event().wait()
main()
"""


@pytest.fixture(scope="module")
def expected():
    table = run_sweep(SWEEP)
    assert table["sampled"].any()  # so the sampler's seeds are put to the test too
    return csv_bytes(table)


def saved_batches(output):
    journal = Journal(output.with_name(output.name + ".progress"))
    return sum(journal.get(batch) is not None for batch in SWEEP.batches())


def test_a_killed_sweep_leaves_no_process_and_resumes_to_the_same_table(
    command, expected, tmp_path
):
    output = tmp_path / "sweep.csv"
    output.write_text("an older table")
    erviz = [sys.executable, "-c", STALLS_AFTER_THREE_BATCHES]
    with psutil.Popen([*erviz, *ARGUMENTS.split(), "--workers", "1", "-o", output]) as first:
        try:
            wait_until(lambda: saved_batches(output) == 3)
            children = first.children()
        finally:
            first.kill()
    assert children
    wait_until(lambda: not any(map(running, children)))
    assert output.read_text() == "an older table"

    finished = command(*ARGUMENTS.split(), "--workers", 2, "-o", output)
    assert finished.status == 0
    assert "Resuming: 30 of 320" in finished.err
    assert output.read_bytes() == expected
    assert len(finished.out.splitlines()) == 1 + 8
    assert list(tmp_path.iterdir()) == [output]


def running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_table(
    command, expected, tmp_path, monkeypatch
):
    from distributed import LocalCluster

    output = tmp_path / "sweep.csv"
    loopback = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    options = "--host 127.0.0.1 --dashboard-address 127.0.0.1:0 --no-dashboard --no-nanny"
    with LocalCluster(n_workers=0, **loopback) as local, ExitStack() as stack:
        address, members = local.scheduler_address, local.scheduler.workers
        start = [sys.executable, "-m", "distributed.cli.dask_worker", address, *options.split()]
        workers = {}
        for name in ("doomed", "survivor"):
            worker = subprocess.Popen([*start, "--nthreads", "1", "--name", name], cwd=tmp_path)
            workers[name] = stack.enter_context(worker)
            stack.callback(worker.kill)
        wait_until(lambda: len(members) == 2)
        save = Journal.__setitem__

        def save_and_end_a_worker(*batch):
            save(*batch)
            if saved_batches(output) == 3:
                workers["doomed"].kill()

        monkeypatch.setattr(Journal, "__setitem__", save_and_end_a_worker)
        assert command(*ARGUMENTS.split(), "--scheduler", address, "-o", output).status == 0
        wait_until(lambda: [member.name for member in members.values()] == ["survivor"])
    assert output.read_bytes() == expected


def test_a_scheduler_that_does_not_answer_gets_a_sentence(command, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        address = f"tcp://127.0.0.1:{mute.getsockname()[1]}"
        finished = command(*ARGUMENTS.split(), "--scheduler", address, "-o", tmp_path / "out.csv")
    assert finished.status == 2
    assert "No Dask scheduler answers" in finished.err
    assert not list(tmp_path.iterdir())


def test_methods_and_networks_can_be_compared(command, tmp_path):
    arguments = "--graph erdos-renyi,barabasi-albert --method paper --method greedy-0.25"
    small = "--objects 4 --scenarios 2 --workers 1"
    command("experiment", "sweep", *arguments.split(), *small.split(), "-o", tmp_path / "out.xlsx")
    table = pd.read_excel(tmp_path / "out.xlsx")
    assert table.groupby(["graph", "method"]).size().tolist() == [2] * 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--sigma much", "--sigma is 'much'"),
        ("--sigma 0.1:1:99999999999", "FIRST:LAST:COUNT"),
        ("--sigma 0:inf:3", "noise"),
        ("--objects 2.5,3", "whole number"),
        ("--sigma 1,2 --rate 1,2 --objects 3,4", "one or two"),
        ("--method small", "Unknown method 'small'"),
    ],
)
def test_bad_arguments_exit_2_and_write_nothing(command, tmp_path, arguments, message):
    finished = command("experiment", "sweep", *arguments.split(), "-o", tmp_path / "out.csv")
    assert finished.status == 2
    assert message in finished.err
    assert not list(tmp_path.iterdir())
