"""Interaction with the interpreter: signals, threads, forks, memory and shutdown."""

import os
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import percert
import pytest
from command_cases import IRIS

PRELUDE = """
import os, signal, sys, threading, percert
signal.signal(signal.SIGINT, signal.default_int_handler)
def schedule_interrupt():
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    return timer
"""


def run_script(script):
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    process = subprocess.run(command, capture_output=True, text=True, timeout=100, check=False)
    assert (process.returncode, process.stderr) == (0, "")
    return process.stdout.split()


def test_import_loads_no_third_party_package():
    script = "print(*{'numpy', 'pandas', 'scipy', 'sklearn', 'dask'} & {*sys.modules}, 'none')"
    assert run_script(script) == ["none"]


@pytest.mark.parametrize(
    "call",
    [
        "census(10)",
        "refute(lambda f: f.order < 9, inputs=6, max_functions=10**18)",
        "refute('order < 9', inputs=6, max_functions=10**18)",
    ],
)
def test_sigint_cancels_a_call_and_restores_the_handler(call):
    script = f"""
    timer = schedule_interrupt()
    try:
        percert.{call}
    except KeyboardInterrupt:
        timer.join()
        print(percert.separable("hex:8").verdict)
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        print("again")
    """
    assert run_script(script) == ["separable", "again"]


def test_custom_handler_runs_and_ignored_signal_stays_ignored():
    script = """
    signal.signal(signal.SIGINT, lambda *_: print("handled"))
    schedule_interrupt()
    print(percert.census(10).stopped)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    schedule_interrupt()
    print(percert.census(10, time_limit=0.5).stopped)
    """
    assert run_script(script) == ["handled", "cancelled", "time-limit"]


def test_child_forked_by_a_thread_handles_sigint():
    script = """
    def fork_child():
        if (child := os.fork()) == 0:
            schedule_interrupt()
            try:
                percert.census(10)
            except KeyboardInterrupt:
                print(percert.census(4).functions, flush=True)
            os._exit(0)
        os.waitpid(child, 0)
    import warnings; warnings.simplefilter("ignore", DeprecationWarning)
    threading.Timer(0.1, fork_child).start()
    percert.census(10, time_limit=0.3)
    """
    assert run_script(script) == ["1882"]


def test_deeply_nested_input_on_a_small_stack():
    script = """
    threading.stack_size(64 << 10)
    def run_calls():
        print(percert.separable("expr:" + "!(" * 99 + "a" + ")" * 99).verdict)
        print(percert.refute(lambda f: f.order < 3, inputs=3).verdict)
        print(percert.separable("hex:e8", backend="z3").verdict)
    threading.Thread(target=run_calls).start()
    """
    assert run_script(script) == ["separable", "refuted", "separable"]


def test_interpreter_exits_during_daemon_thread_calls():
    script = """
    def run_calls(call):
        while True:
            call()
    for call in (lambda: percert.order("hex:8").order, lambda: percert.refute(lambda f: True)):
        threading.Thread(target=run_calls, args=(call,), daemon=True).start()
    threading.Event().wait(0.2)
    """
    assert run_script(script) == []


def test_call_releases_the_gil(tmp_path):
    # The call waits for rows that only another Python thread can write.
    pipe = tmp_path / "rows.csv"
    os.mkfifo(pipe)
    writer = threading.Thread(target=pipe.write_text, args=("x,y\n0,0\n1,1\n",), daemon=True)
    writer.start()
    assert percert.separable(pipe, time_limit=60).verdict == "separable"


def test_concurrent_calls_and_a_shared_result():
    shared_result = percert.train(IRIS, max_epochs=20)

    def run_calls(_):
        return percert.separable(IRIS).results, shared_result.certificate, shared_result.model

    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(run_calls, range(16))] == [run_calls(0)] * 16


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_out_of_memory_raises():
    script = """
    import resource
    for megabytes in (0, 30, 4000):
        if (child := os.fork()) == 0:
            with open("/proc/self/statm") as sizes:
                used = int(sizes.read().split()[0]) * resource.getpagesize()
            _, hard = resource.getrlimit(resource.RLIMIT_AS)
            resource.setrlimit(resource.RLIMIT_AS, (used + (megabytes << 20), hard))
            try:
                percert.separable("family:parity:3", backend="z3", threads=1)
            except (MemoryError, RuntimeError):
                os._exit(1)
            os._exit(0)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    """
    codes = run_script(script)
    assert codes in (["1", "1", "0"], ["1", "0", "0"])
