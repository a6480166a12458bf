"""Against real schedulers and workers on localhost."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from distributed import LocalCluster

import erviz
from erviz.association.inference import blockwise
from erviz.data import InputError
from erviz.data.version import VERSION
from erviz.examples.mentions import authors
from erviz.parallel import cluster
from erviz.parallel.executors import as_finished, executor_for
from erviz.partitioned import resolving, rounds
from tests.association.tables import f1
from tests.association.things import products
from tests.parallel.tasks import holders, leave_gaps_in_memory, square_after_gate
from tests.waiting import wait_until

ROOT = Path(__file__).parents[2]
LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]


@pytest.fixture
def start(tmp_path):
    """Start `dask scheduler` or `dask worker`, with `first` ahead of erviz on its path."""
    with ExitStack() as stack:

        def started(role, *arguments, first=ROOT):
            process = subprocess.Popen(
                [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *arguments],
                cwd=tmp_path,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [first, ROOT]))},
                stderr=subprocess.DEVNULL,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield started


@pytest.fixture
def scheduler():
    """One in this process, with no workers yet."""
    loopback = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, **loopback) as local:
        yield local.scheduler


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(cluster, "FIRST_WORKER_SECONDS", 240)


def start_scheduler(start, folder, **options):
    file = folder / "scheduler.json"
    process = start("scheduler", "--port", "0", "--scheduler-file", file, **options)
    wait_until(lambda: file.exists() and file.read_text().endswith("}"))
    return process, json.loads(file.read_text())["address"]


def start_worker(start, address, **options):
    return start("worker", address, "--no-nanny", "--nthreads", "1", **options)


def other_erviz(folder, version):
    """A folder whose erviz has that version, or cannot be imported."""
    package = folder / "other" / "erviz"
    (package / "parallel").mkdir(parents=True)
    (package / "__init__.py").write_text("" if version else "raise ModuleNotFoundError")
    (package / "parallel" / "cluster.py").write_text(f"VERSION = {version!r}")
    return package.parent


def test_a_map_outlives_a_worker_and_a_lost_scheduler_gets_a_sentence(start, tmp_path, capfd):
    process, address = start_scheduler(start, tmp_path)
    workers = {worker.pid: worker for worker in [start_worker(start, address) for _ in range(2)]}
    work = partial(square_after_gate, tmp_path)
    with executor_for(None, address) as executor:
        squares = executor.map(work, range(20))
        wait_until(lambda: holders(tmp_path))
        workers[holders(tmp_path)[0]].kill()
        (tmp_path / "gate").touch()
        assert list(squares) == [number * number for number in range(20)]
        with pytest.raises(ValueError, match="much"):
            executor.submit(int, "much").result()

    (tmp_path / "gate").unlink()
    with pytest.raises(InputError, match="Lost the Dask"), executor_for(None, address) as executor:
        list(as_finished(executor, work, range(10, 20), report=process.kill))
    assert capfd.readouterr().err == ""


def test_a_scheduler_that_lacks_erviz_gets_a_sentence(start, command, tmp_path):
    _, address = start_scheduler(start, tmp_path, first=other_erviz(tmp_path, None))
    finished = command("experiment", "sweep", "--scheduler", address, "-o", tmp_path / "out.csv")
    assert (finished.status, finished.err.splitlines()) == (
        2,
        [
            f"Error: The Dask scheduler at {address!r} lacks erviz, or has an old one. "
            f"Install erviz {VERSION} there, and start it again."
        ],
    )


def test_a_worker_with_another_version_is_named(start, scheduler, tmp_path):
    start_worker(start, scheduler.address, first=other_erviz(tmp_path, "0.0.1"))
    expected = r"worker at 'tcp://127\.0\.0\.1:\d+' has erviz 0\.0\.1"
    with pytest.raises(InputError, match=expected), executor_for(None, scheduler.address):
        pass


def test_a_worker_that_joins_later_refuses_work_of_another_version():
    with pytest.raises(InputError, match=r"Install erviz 0\.0\.1"):
        cluster._run_in_version("0.0.1", abs, -1)


def test_a_scheduler_without_workers_gets_a_sentence(scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "FIRST_WORKER_SECONDS", 0.1)
    with pytest.raises(InputError, match="no workers"), executor_for(None, scheduler.address):
        pass


def test_a_late_worker_that_lacks_erviz_is_named_and_so_is_the_loss_of_the_last(
    start, scheduler, tmp_path, monkeypatch
):
    monkeypatch.setattr(cluster, "WATCH_SECONDS", 0.1)
    first = start_worker(start, scheduler.address)
    with (
        pytest.raises(InputError, match=r"worker at .* lacks erviz"),
        executor_for(None, scheduler.address) as executor,
    ):
        first.kill()
        wait_until(lambda: not scheduler.workers)
        with monkeypatch.context() as impatient, pytest.raises(InputError, match="no workers left"):
            impatient.setattr(cluster, "FIRST_WORKER_SECONDS", 0.1)
            executor.submit(abs, -1).result()
        start_worker(start, scheduler.address, first=other_erviz(tmp_path, None))
        executor.submit(abs, -1).result()


def test_cancelled_tasks_leave_the_cluster_without_a_word(start, scheduler, tmp_path, caplog):
    start_worker(start, scheduler.address)

    def cancel_once_started():
        if holders(tmp_path):
            raise KeyboardInterrupt

    with executor_for(None, scheduler.address) as executor:
        work = partial(square_after_gate, tmp_path)
        with pytest.raises(KeyboardInterrupt):
            list(as_finished(executor, work, range(10, 20), cancel_once_started))
        wait_until(lambda: not scheduler.tasks)
        (tmp_path / "gate").touch()
        assert executor.submit(abs, -1).result() == 1
    assert [record for record in caplog.records if record.exc_info] == []


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{port}", "tcp://127.0.0.1:port", "no://way"])
def test_an_address_with_no_scheduler_gets_a_sentence(address, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = address.format(port=closed.getsockname()[1])
        with pytest.raises(InputError, match="No Dask scheduler"), executor_for(None, address):
            pass


def test_a_folder_and_a_file_give_the_same_table_on_a_cluster_that_loses_a_worker(
    start, scheduler, tmp_path, monkeypatch, command
):
    workers = [start_worker(start, scheduler.address) for _ in range(2)]
    people, folder = erviz.simulate_records(1500, seed=4), tmp_path / "people"
    people.assign(batch=people.index // 800).to_parquet(folder, partition_cols=["batch"])
    in_memory = erviz.resolve(folder, notify=print).table()
    monkeypatch.setattr(resolving, "SHARD_ROWS", 250)
    monkeypatch.setattr(resolving, "FEW_PARTS", 3)  # so that a part is two shards long
    wait_until(lambda: len(scheduler.workers) == 2)

    def end_a_worker(_, stage):
        if stage == "Solving the shards":
            workers[0].kill()

    out = tmp_path / "out.parquet"
    found = erviz.resolve_folder(
        folder, out, scheduler=scheduler.address, progress=end_a_worker, notify=print
    )
    table = pd.read_parquet(out)
    assert workers[0].wait() != 0 and (found.rows, found.shards) == (1500, 6)
    assert list(table) == list(in_memory) and table[list(people)].equals(people)
    assert set(table["cluster"]) == set(range(1, found.entities + 1))
    shared, ours, theirs = (
        (pd.DataFrame(dict(enumerate(labels))).value_counts() ** 2).sum() - len(table)
        for labels in ([table.cluster, in_memory.cluster], [table.cluster], [in_memory.cluster])
    )
    assert 2 * shared / (ours + theirs) > 0.98
    assert (table["canonical"] == in_memory["canonical"]).mean() > 0.95

    # The worker that is left gives the same by itself, here through the command.
    finished = command("resolve", folder, "--scheduler", scheduler.address, "-o", out, "--json")
    assert json.loads(finished.out)["entities"] == found.entities
    assert pd.read_parquet(out).equals(table)

    monkeypatch.setattr(blockwise, "BATCH", 20)
    few = erviz.read_scenario(people[["given_name", "surname", "town"]][:800], notify=print)
    for scenario, options in (few, {}), (authors(), {"namesakes": True}):
        sent = erviz.resolve(scenario, scheduler=scheduler.address, **options)
        assert sent.table().equals(erviz.resolve(scenario, workers=1, **options).table())

    monkeypatch.setattr(cluster, "FIRST_WORKER_SECONDS", 0.1)
    monkeypatch.setattr(cluster, "WATCH_SECONDS", 0.1)
    with pytest.raises(InputError, match="no workers left"):
        erviz.resolve_folder(
            folder, out, scheduler=scheduler.address, progress=lambda *_: workers[1].kill()
        )
    assert pd.read_parquet(out).equals(table) and not list(tmp_path.glob(".erviz-*"))


def test_matches_among_look_alikes_that_were_dealt_apart_are_found_in_later_rounds(
    start, scheduler, tmp_path, monkeypatch
):
    start_worker(start, scheduler.address)
    folder, out = tmp_path / "stock", tmp_path / "out.parquet"
    folder.mkdir()
    products(200).sample(frac=1, random_state=0).to_parquet(folder / "0.parquet")
    monkeypatch.setattr(resolving, "SHARD_ROWS", 300)
    found = []
    for most in (rounds.MOST_ROUNDS, 1):
        monkeypatch.setattr(rounds, "MOST_ROUNDS", most)
        result = erviz.resolve_folder(folder, out, scheduler=scheduler.address, notify=print)
        found.append(f1(pd.read_parquet(out)))
        assert any("Others may be missing" in x for x in result.warnings) == (most == 1), found
    assert found[0] > max(0.985, found[1] + 0.01)


def test_a_worker_that_paused_for_memory_it_has_freed_goes_on(start, scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "WATCH_SECONDS", 0.2)
    start("worker", scheduler.address, "--no-nanny", "--nthreads", "1", "--memory-limit", "800MB")
    with cluster.dask_cluster(scheduler.address) as remote:
        monkeypatch.setattr(cluster, "FIRST_WORKER_SECONDS", 10)
        remote.result(remote.start(leave_gaps_in_memory, 750_000_000))
        assert remote.result(remote.start(abs, -2)) == 2
