"""Waiting for something to happen, and never for a length of time."""

import time

PATIENCE = 240  # seconds, reached only by a test that has failed


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "The awaited condition never held."
        time.sleep(0.01)
