"""Threads share one stream of jobs, and give what a plain `map` would."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tokenry.corpus.pipeline import AHEAD, in_parallel


@pytest.fixture
def pool():
    with ThreadPoolExecutor(4) as pool:
        yield pool


def slowly(job):
    time.sleep(random.Random(job).choice([0, 0, 0.001]))
    if job < 0:
        raise ValueError(job)
    return job * 2


@pytest.mark.parametrize("may_stall", [False, True])
@pytest.mark.parametrize("threads", [1, 2, 5])
def test_results_come_in_order_and_few_jobs_are_read_ahead(pool, threads, may_stall):
    read, results = [], []
    jobs = (read.append(job) or job for job in range(300))
    for result in in_parallel(slowly, jobs, pool, lambda: threads, may_stall):
        results.append(result)
        assert len(read) <= len(results) + AHEAD * threads
    assert results == list(range(0, 600, 2))


@pytest.mark.parametrize(("bad", "error"), [([], OSError), ([-1, -2], ValueError)])
def test_the_first_error_comes_after_the_results_before_it(pool, bad, error):
    def jobs():
        yield from [*range(20), *bad]
        raise OSError(-1)

    results = []
    with pytest.raises(error, match="-1"):
        results.extend(in_parallel(slowly, jobs(), pool, lambda: 4))
    assert results == list(range(0, 40, 2))


def test_only_the_asker_reads_what_may_stall(pool):
    readers = set()
    jobs = (readers.add(threading.current_thread()) or job for job in range(100))
    assert len(list(in_parallel(slowly, jobs, pool, lambda: 4, may_stall=True))) == 100
    assert readers == {threading.current_thread()}


def test_askers_that_fill_the_pool_do_not_wait_for_their_helpers(pool):
    def ask(_):
        return sum(in_parallel(slowly, iter(range(50)), pool, lambda: 4))

    assert list(pool.map(ask, range(8), timeout=60)) == [2450] * 8


def test_nothing_is_read_once_the_results_are_closed(pool):
    jobs = iter(range(1000))
    results = in_parallel(slowly, jobs, pool, lambda: 4)
    next(results)
    results.close()
    following = next(jobs)
    pool.shutdown()
    assert next(jobs) == following + 1
