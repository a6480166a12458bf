import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from unittest.mock import Mock

import pytest

from erviz.data import InputError
from erviz.parallel import local
from erviz.parallel.executors import as_finished, executor_for

ROOT = Path(__file__).parents[2]

# With no `if __name__ == "__main__"`, and with Ctrl+C arriving while the worker is starting.
SCRIPT = """
import multiprocessing, os, signal, time
from erviz.parallel.executors import executor_for

print("started")
with executor_for(1, None) as executor:
    answer = executor.submit(abs, -7)
    if os.name == "posix":
        while not answer.done():
            os.kill(multiprocessing.active_children()[0].pid, signal.SIGINT)
            time.sleep(0.01)
    print(answer.result())
"""


def test_a_worker_neither_runs_the_users_script_again_nor_hears_ctrl_c(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    finished = subprocess.run(
        [sys.executable, tmp_path / "script.py"],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert (finished.stdout.split(), finished.stderr) == (["started", "7"], "")


def test_a_worker_that_is_ended_gets_a_sentence():
    with pytest.raises(InputError, match="fewer workers"), executor_for(1, None) as executor:
        list(as_finished(executor, signal.raise_signal, [signal.SIGTERM] * 5))


def test_windows_gets_no_more_workers_than_it_can_wait_on(monkeypatch):
    monkeypatch.setattr(local, "ProcessPoolExecutor", pool := Mock())
    for platform, workers in (("win32", 61), ("linux", 100)):
        monkeypatch.setattr(local, "sys", Mock(platform=platform))
        with executor_for(100, None):
            assert pool.call_args.args[0] == workers


def test_tasks_are_taken_only_a_few_ahead_of_their_results():
    endless = count()
    with ThreadPoolExecutor(1) as executor:
        results = as_finished(executor, str, endless, in_flight=3)
        task, result = next(results)
        results.close()
    assert (result, next(endless)) == (str(task), 3)
