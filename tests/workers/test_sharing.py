"""Callers share the workers fairly, and can cancel their work."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from explorer.limits import MB
from explorer.tokenizer.pools import run_isolated
from explorer.workers import pool
from explorer.workers.callers import Caller, Cancelled, on_behalf_of
from explorer.workers.worker import Budget

AMPLE = Budget(seconds=20, memory=200 * MB)


def run_for(caller, task, function, *args):
    with on_behalf_of(caller):
        return run_isolated(task, AMPLE, function, *args)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def hold(tmp_path):
    """A job that leaves its process id in `tmp_path`, and goes on until the test ends."""

    def job():
        (tmp_path / str(os.getpid())).touch()
        while not (tmp_path / "release").exists():
            time.sleep(0.01)

    yield job
    (tmp_path / "release").touch()


@pytest.fixture
def threads():
    with ThreadPoolExecutor(20) as executor:
        yield executor


@pytest.mark.parametrize(("tasks", "share"), [("aaaaaa", 1), ("abcdef", 2)])
def test_one_callers_many_jobs_leave_workers_for_another(threads, hold, tmp_path, tasks, share):
    jobs = [threads.submit(run_for, Caller("busy"), task, hold) for task in tasks]
    wait_until(lambda: len(list(tmp_path.iterdir())) == share)
    assert run_for(Caller("other"), "a", abs, -1) == 1
    assert len(list(tmp_path.iterdir())) == share and not any(job.done() for job in jobs)


def test_a_newcomer_goes_before_a_long_queue(threads):
    one_worker, served = pool.Pool(size=1, niceness=0, spread=False, preloaded="os"), []

    def serve(name):
        with on_behalf_of(Caller(name)):
            one_worker.run("key", lambda member: served.append(name) or member.loaded.add("key"))

    with one_worker._reserved("key"):
        jobs = []
        for name in ["busy"] * 5 + ["newcomer"]:
            jobs.append(threads.submit(serve, name))
            wait_until(lambda: len(one_worker._waiting) == len(jobs))
    for job in jobs:
        job.result()
    assert served.index("newcomer") == 1


def test_cancelling_stops_a_running_job_and_a_waiting_one(threads, hold, tmp_path):
    caller = Caller("impatient")
    jobs = [threads.submit(run_for, caller, "a", hold) for _ in range(2)]
    wait_until(lambda: list(tmp_path.iterdir()))
    caller.cancelled.set()
    assert [type(job.exception()) for job in jobs] == [Cancelled] * 2
    (started,) = tmp_path.iterdir()
    wait_until(lambda: not psutil.pid_exists(int(started.name)))


@pytest.mark.skipif(not hasattr(os, "nice"), reason="priorities are set on POSIX only")
def test_only_work_that_can_wait_runs_at_a_lower_priority():
    assert run_for(Caller("a"), "a", os.nice, 0) == os.nice(0)
    assert run_for(Caller("a", can_wait=True), "a", os.nice, 0) == min(os.nice(0) + 10, 19)
