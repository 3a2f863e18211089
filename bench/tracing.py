"""What `darn trace` costs: recording beside plain Python and viztracer, commands beside the run, and memory.

python3 bench/tracing.py [PYTHON...]    (viztracer is compared where that Python has it)
"""

from __future__ import annotations

import argparse
import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Iterator

from timing import DARN

WORKLOADS = Path(__file__).with_name("workloads")
# It does the work once for each byte that it is sent. The time is by the clock, so that snapshots count.
TIMER = """
import os, sys, time
while os.read(int(sys.argv[1]), 1):
    start = time.perf_counter()
    work()
    os.write(int(sys.argv[1]), str(time.perf_counter() - start).encode())
"""
LONG_RUN = """
import time
end = time.monotonic() + 10
while time.monotonic() < end:
    work()
"""
COMMANDS = [
    "break parse if result.cents == 0",
    "continue",
    "continue",
    "step-out",
    "show report#-1",
    "call-tree work#-2",
    "show work#200",
    "step-into parse",
    "execute at 21 amount = '7'",
    "show parse#-1",
    "prev",
    "diff parse#1000 parse#-1",
    "frames report from 100",
    "frames",
    "show <module>",
]
MANY_CALLS = "def tick(n):\n    return n\n\nfor n in range(10_000_000):\n    tick(n)\n"


def trace(folder: Path, *words: str) -> tuple[float, bytes]:
    start = time.perf_counter()
    done = subprocess.run([DARN, "trace", *words], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        sys.exit(f"darn trace {' '.join(words)} failed:\n{(done.stdout + done.stderr).decode()}")
    return time.perf_counter() - start, done.stdout


@contextlib.contextmanager
def working(command: list[str], folder: Path) -> Iterator[socket.socket]:
    ours, theirs = socket.socketpair()
    quiet = subprocess.DEVNULL
    words = [*command, str(theirs.fileno())]
    with subprocess.Popen(words, cwd=folder, stdin=quiet, stdout=quiet, pass_fds=[theirs.fileno()]), ours:
        theirs.close()
        yield ours


def take_turn(worker: socket.socket) -> float:
    worker.send(b"!")
    return float(worker.recv(100))


def recording_row(python: str, workload: str, folder: Path, turns: int) -> str:
    """A machine's speed drifts, so the processes take short turns."""
    (folder / "job.py").write_text((WORKLOADS / f"{workload}.py").read_text() + TIMER)
    sides = {"plain": [python, "job.py"], "darn": [DARN, "trace", "--timeout=1h", "--", python, "job.py"]}
    if subprocess.run([python, "-c", "import viztracer"], capture_output=True).returncode == 0:
        sides["viztracer"] = [python, "-m", "viztracer", "job.py"]
        sides["viztracer without C calls"] = [python, "-m", "viztracer", "--ignore_c_function", "job.py"]
    totals = dict.fromkeys(sides, 0.0)
    with contextlib.ExitStack() as stack:
        workers = {name: stack.enter_context(working(command, folder)) for name, command in sides.items()}
        for _ in range(turns):
            for name, worker in workers.items():
                totals[name] += take_turn(worker)
    plain = totals.pop("plain")
    return ", ".join(f"{name} {seconds / plain:.2f}x" for name, seconds in totals.items())


def commands_row(python: str, folder: Path) -> str:
    (folder / "job.py").write_text((WORKLOADS / "ordinary.py").read_text() + LONG_RUN)
    first, _ = trace(folder, "start", "--", python, "job.py")
    answers = [trace(folder, *line.split(" ", 1)) for line in COMMANDS]
    trace(folder, "stop")
    seconds = [each for each, _ in answers]
    return (
        f"the run {first:.1f} s; the median command {median(seconds):.2f} s ({median(seconds) / first:.3f}x); "
        f"the slowest {max(seconds):.1f} s; the longest answer {max(len(text) for _, text in answers):,} bytes"
    )


def field_in_megabytes(path: Path, name: str) -> float:
    return next(int(line.split()[1]) for line in path.read_text().splitlines() if line.startswith(name)) / 1024


def private_megabytes(mark: str) -> float:
    """Of the session's process and its snapshots, each with its share of the pages that they have in common."""
    total = 0.0
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if mark.encode() in (process / "cmdline").read_bytes():
                total += sum(field_in_megabytes(process / "smaps_rollup", name) for name in ("Pss_Anon", "Pss_File"))
    return total


def memory_row(python: str, folder: Path) -> str:
    mark = f"ten-million-{os.getpid()}"
    (folder / "job.py").write_text(MANY_CALLS)
    time.sleep(2)  # for the last session's memory to be freed
    shared_before = field_in_megabytes(Path("/proc/meminfo"), "Shmem:")
    trace(folder, "start", "--", python, "job.py", mark)
    trace(folder, "show", "tick#9000000")
    shared = field_in_megabytes(Path("/proc/meminfo"), "Shmem:") - shared_before
    megabytes = shared + private_megabytes(mark)
    trace(folder, "stop")
    return f"{megabytes:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="*", default=[sys.executable])
    parser.add_argument("--turns", type=int, default=200)
    parser.add_argument("--only-recording", action="store_true")
    options = parser.parse_args()
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])  # cores differ in speed too
    for python in options.pythons:
        print(subprocess.run([python, "-V"], capture_output=True, text=True, check=True).stdout.strip())
        with tempfile.TemporaryDirectory() as scratch:
            for workload in ("ordinary", "calls"):
                print(
                    f"  recording, {workload}:",
                    recording_row(python, workload, Path(scratch), options.turns),
                    flush=True,
                )
            if not options.only_recording:
                print("  commands:", commands_row(python, Path(scratch)), flush=True)
                print("  ten million calls:", memory_row(python, Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
