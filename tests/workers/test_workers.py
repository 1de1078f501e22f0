"""Nothing that a job does reaches the caller as more than an ExplorerError, and the next job works."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from subprocess import DEVNULL, PIPE

import psutil
import pytest

import explorer
from explorer.errors import ExplorerError
from explorer.limits import MB
from explorer.tokenizer.pools import FOREGROUND, run_isolated
from explorer.workers import pool
from explorer.workers.worker import Budget
from tests.tokenizer_files import bpe, tokenizer_file

TIGHT = Budget(seconds=0.5, memory=50 * MB)


def replace(pattern, content, kind="String"):
    return {"type": "Replace", "pattern": {kind: pattern}, "content": content}


def split(pattern):
    return {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}


def spin():
    while True:
        pass


def hoard():
    kept = []
    while True:
        kept.append(b"x" * MB)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def works():
    return explorer.segment("bpe-hello", "Hello").ids == [31]


@pytest.mark.parametrize(("job", "cause"), [(spin, "took more than"), (hoard, "memory"), (os.abort, "crashed")])
def test_a_runaway_job_is_stopped(job, cause):
    with pytest.raises(ExplorerError, match=f"The job .*{cause}"):
        # Fresh memory can cost a virtual machine more than the tight half second.
        run_isolated("The job", Budget(10, TIGHT.memory) if job is hoard else TIGHT, job)
    assert works()


@pytest.mark.parametrize(
    ("stages", "text", "cause"),
    [
        ({"normalizer": {"type": "Sequence", "normalizers": [replace("a", "a" * 10)] * 9}}, "a", "makes the text grow"),
        ({"pre_tokenizer": split("(a+)+$")}, "a" * 60 + "b", "backtracks"),
        (
            {"normalizer": {"type": "Sequence", "normalizers": [replace("^", "x", "Regex"), {"type": "Lowercase"}]}},
            "ab",
            "Replace",
        ),
    ],
    ids=["grows", "backtracks", "panics"],
)
@pytest.mark.slow
def test_a_file_that_loads_but_cannot_encode_names_the_cause(stages, text, cause):
    tokenizer = explorer.load(tokenizer_file(bpe("ab"), **stages))
    with pytest.raises(ExplorerError, match=cause):
        explorer.segment(tokenizer, text)
    assert works()


def test_a_worker_killed_while_idle_is_replaced():
    tokenizer = explorer.load("bpe-hello")
    for _ in range(5):
        psutil.Process(tokenizer.run(lambda _: os.getpid())).kill()
        assert works()


def test_a_worker_killed_during_a_job_gets_a_second_try(tmp_path, caplog):
    def die_once():
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            print("last words", file=sys.stderr, flush=True)
            psutil.Process().kill()
        return "done"

    assert run_isolated("The job", TIGHT, die_once) == "done"
    assert "last words" in caplog.text


@pytest.mark.parametrize(
    ("job", "logged"),
    [(lambda: psutil.Process().kill(), "A worker process"), (lambda: {}["slip"], "KeyError: 'slip'")],
    ids=["killed twice", "a bug"],
)
def test_our_own_fault_is_logged_and_not_blamed_on_the_input(job, logged, caplog):
    with pytest.raises(explorer.InternalError, match="nothing about your input"):
        run_isolated("The job", TIGHT, job)
    assert logged in caplog.text and works()


def test_a_worker_that_cannot_start_is_not_the_files_fault():
    unfit = pool.Pool(size=1, niceness=0, spread=False, preloaded="a_missing_library")
    with pytest.raises(explorer.InternalError, match=r"could not start.*a_missing_library"):
        unfit.run("key", lambda member: member.worker.call(TIGHT, os.getpid))


def test_typing_goes_on_while_every_other_worker_is_busy(tmp_path):
    def wait_for_release():
        (tmp_path / str(os.getpid())).touch()
        while not (tmp_path / "release").exists():
            time.sleep(0.01)

    empty = explorer.segment("bpe-hello", "")
    empty.tokenizer.prepare_for_typing()
    with ThreadPoolExecutor() as threads:
        tasks = [f"Job {number}" for number in range(FOREGROUND.size)]
        jobs = [threads.submit(run_isolated, task, Budget(5, 100 * MB), wait_for_release) for task in tasks]
        while len(list(tmp_path.iterdir())) < len(tasks):
            time.sleep(0.01)
        assert empty.edited("Hello").ids == [31]
        assert not any(job.done() for job in jobs)
        (tmp_path / "release").touch()


@pytest.mark.slow
def test_many_tokenizers_are_spread_over_a_bounded_set_of_short_lived_workers():
    loaded = [explorer.load(tokenizer_file(bpe(["a", f"t{n}"]))) for n in range(36 * FOREGROUND.size)]
    pids = {tokenizer.run(lambda _: os.getpid()) for tokenizer in loaded}
    assert len(pids) > FOREGROUND.size
    _, alive = psutil.wait_procs([psutil.Process(pid) for pid in pids if psutil.pid_exists(pid)], timeout=2)
    assert len(alive) <= FOREGROUND.size


def test_concurrent_callers_each_get_their_own_result():
    texts = [f"{n} bottles" for n in range(60)]
    names = ["demo-bpe", "char-english", "demo-unigram"] * 20
    with ThreadPoolExecutor(12) as threads:
        results = list(threads.map(lambda name, text: explorer.segment(name, "").edited(text).ids, names, texts))
    assert results == [explorer.segment(name, text).ids for name, text in zip(names, texts, strict=True)]


def test_workers_end_when_their_parent_is_killed():
    script = "import explorer, os; print(explorer.load('protein').run(lambda _: os.getpid()), flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    for _ in range(200):
        if has_ended(worker):
            break
        time.sleep(0.1)
    assert has_ended(worker)


@pytest.mark.slow
def test_tokenizers_that_were_let_go_do_not_pile_up_in_workers():
    def hoarding_worker(backend):
        backend.ballast = b"x" * (60 * MB)
        return os.getpid()

    def memory(pid):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(pid).memory_info().rss
        return 0

    FOREGROUND.stop_idle()
    pids = {explorer.load(tokenizer_file(bpe(["a", f"gone{n}"]))).run(hoarding_worker) for n in range(20)}
    time.sleep(1)
    assert sum(map(memory, pids)) < 500 * MB
