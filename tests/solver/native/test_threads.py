import os
import subprocess
import sys
import threading

import pytest

import rollwise
from rollwise.native.threads import in_chunks


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize(("count", "states"), [(0, 0), (1, 0), (5, 1e9), (100_000, 100_000)])
def test_every_item_is_done_once(threads, count, states):
    done = []
    in_chunks(lambda: lambda start, stop: done.extend(range(start, stop)), count, states, threads)
    assert sorted(done) == list(range(count))


def test_no_thread_outlives_its_work():
    used = set()
    in_chunks(lambda: lambda *_: used.add(threading.current_thread()), 100, 1e9, 3)
    assert used
    assert not any(thread.is_alive() for thread in used)


def test_reports_rise_to_all_the_states():
    reports = []
    in_chunks(lambda: lambda *_: None, 1000, 5e6, 2, reports.append)
    assert reports == sorted(reports)
    assert reports[-1] == 5e6


def test_a_failure_on_a_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        in_chunks(lambda: lambda start, stop: 1 / start, 4, 4, 2)


def test_the_caller_can_stop_work_without_waiting_for_it():
    released, done, threads = threading.Event(), [], []

    def work(start, stop):
        threads.append(threading.current_thread())
        released.wait(60)
        done.append(start)

    def report(states):
        assert threading.current_thread() is threading.main_thread()
        if threads:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        in_chunks(lambda: work, 1000, 1e9, 1, report)
    assert done == []
    released.set()
    threads[0].join()
    assert done == [0]


def test_a_thread_that_cannot_start_is_a_clear_error_and_the_others_end(monkeypatch):
    start, started, released = threading.Thread.start, [], threading.Event()

    def only_two(thread):
        if len(started) == 2:
            raise RuntimeError("can't start new thread")
        started.append(thread)
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", only_two)
    with pytest.raises(rollwise.RollwiseError, match=r"8 threads.*`threads=`"):
        in_chunks(lambda: lambda *_: released.wait(60), 100, 1e9, 8)
    released.set()
    for thread in started:
        thread.join(60)
        assert not thread.is_alive()


FORK_AFTER_STOPPING = """
import os, signal, sys, threading, rollwise

def stop_while_compiling(*_):
    lock = getattr(sys.modules.get("numba.core.compiler_lock"), "global_compiler_lock", None)
    if lock and "<locked" in repr(lock._lock):
        signal.setitimer(signal.ITIMER_REAL, 0)
        raise KeyboardInterrupt

signal.signal(signal.SIGALRM, stop_while_compiling)
signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
try:
    rollwise.solve("yahtzee")
except KeyboardInterrupt:
    if os.fork() == 0:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(60)
        # The first new thread may get the compiling thread's identity, and with it its locks.
        threading.Thread(target=threading.Event().wait).start()
        print(rollwise.solve("yahtzee").value, flush=True)
        os._exit(0)
    os.wait()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_forked_after_a_stopped_solve_can_solve(tables, tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-c", FORK_AFTER_STOPPING]
    printed = subprocess.check_output(command, env=environment, timeout=120)
    assert float(printed) == pytest.approx(254.5877, abs=1e-4)


FORK_WHILE_LOADING = """
import os, signal, sys, threading, time, rollwise
from rollwise.store import in_use
in_use.STATES_IN_NUMPY = 1
rollwise.advise("13244")
def ask():
    return %s
threading.Thread(target=ask).start()
while "llvmlite" not in sys.modules:
    time.sleep(0.001)
if os.fork() == 0:
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(60)
    print(ask(), flush=True)
    os._exit(0)
os.wait()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    "question",
    [
        "rollwise.advise('66666', card='ones=3').best.points",
        "len(rollwise.advise_batch([[6] * 5] * 5000).best) // 100",
    ],
)
def test_a_child_forked_while_another_thread_loads_machine_code_can_ask(question):
    rollwise.solve()
    command = [sys.executable, "-c", FORK_WHILE_LOADING % question]
    assert int(subprocess.check_output(command, timeout=120)) == 50


def test_progress_runs_from_nothing_to_everything(tables):
    shares = []
    rollwise.solve("yatzy", threads=1, progress=lambda task, share: shares.append(share))
    assert (shares[0], shares[-1]) == (0, 1)
    assert shares == sorted(shares)
