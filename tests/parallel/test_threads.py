"""Work on this machine's threads."""

import threading
from functools import cached_property

import pytest

from erviz.parallel.threads import ahead, each, on_threads, spans


def own_thread(_):
    return threading.get_ident()


def test_two_threads_work_at_once_and_results_keep_their_order():
    both = threading.Barrier(2, timeout=60)
    with on_threads(2):
        assert list(each(lambda k: (both.wait(), k)[1], range(4))) == [0, 1, 2, 3]
    assert set(each(own_thread, range(4))) == {threading.get_ident()}


def test_a_task_that_divides_its_own_work_does_not_wait_for_a_free_thread():
    with on_threads(2):
        assert list(each(lambda k: sum(each(abs, range(k))), range(5))) == [0, 0, 1, 3, 6]


def test_the_caller_does_what_no_spare_thread_is_free_for():
    done = threading.Event()
    with on_threads(2):
        earlier = each(done.wait, [60])
        assert set(each(own_thread, range(5))) == {threading.get_ident()}
        done.set()
        assert list(earlier) == [True]


def test_results_before_a_failed_task_still_arrive():
    with on_threads(2):
        results = each(lambda k: 1 / k, [1, 2, 0, 4])
        assert [next(results), next(results)] == [1, 0.5]
        with pytest.raises(ZeroDivisionError):
            next(results)


def test_a_property_is_filled_in_ahead_on_another_thread():
    begun = threading.Event()

    class Table:
        @cached_property
        def maker(self):
            begun.set()
            return threading.get_ident()

    table = Table()
    with on_threads(2):
        ahead(table, "maker")
        assert begun.wait(60)
    assert table.maker != threading.get_ident()


@pytest.mark.parametrize("n", [0, 1, 6, 7])
def test_spans_cover_everything_once(n):
    assert [k for span in spans(n, 3) for k in range(n)[span]] == list(range(n))
