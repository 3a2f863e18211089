"""What `darn run` costs a program that does not crash, beside plain Python in the same run.

python3 bench/overhead.py [PYTHON...]
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

DARN = os.environ.get("DARN", str(Path(__file__).parents[1] / "build" / "darn"))
WORKLOADS = Path(__file__).with_name("workloads")
# Pure-Python packages that every interpreter ships, copied into the project to stand for its own code.
PACKAGES = ["email", "logging", "xml", "http", "json"]
IMPORTS = "import email.message, email.parser, logging.handlers, xml.dom.minidom, http.cookiejar, json\n"
TURNS = 20
# It does the work once for each line that it is sent.
TIMER = """
import sys, time
for _ in sys.stdin:
    start = time.process_time()
    work()
    print(time.process_time() - start, flush=True)
"""
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Start(NamedTuple):
    kilobytes: float
    seconds: float


def sides(command: list[str]) -> list[list[str]]:
    return [command, [DARN, "run", "--", *command]]


def take_turn(worker: subprocess.Popen[str]) -> float:
    assert worker.stdin and worker.stdout
    print(file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def cpu_ratios(command: list[str], folder: Path) -> list[float]:
    """A machine's speed drifts, so the two processes take short turns and each turn is compared with the next."""
    plain, protected = (
        subprocess.Popen(side, cwd=folder, env=ENVIRONMENT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        for side in sides(command)
    )
    with plain, protected:
        return [take_turn(protected) / take_turn(plain) for _ in range(TURNS)]


def start(command: list[str], folder: Path) -> Start:
    began = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE, check=True)
    return Start(float(done.stdout), time.perf_counter() - began)


def paired_starts(command: list[str], folder: Path, count: int) -> list[list[Start]]:
    return [[start(side, folder) for side in sides(command)] for _ in range(count)]


def lay_project(python: str, folder: Path) -> None:
    ask = [python, "-c", "import os; print(os.path.dirname(os.__file__))"]
    library = Path(subprocess.run(ask, capture_output=True, text=True, check=True).stdout.strip())
    for package in PACKAGES:
        shutil.copytree(library / package, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "start.py").write_text(IMPORTS + (WORKLOADS / "report_memory.py").read_text())


def figures(python: str, rounds: int) -> dict[str, str]:
    found = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in ("ordinary", "calls", "exceptions", "awaits"):
            (folder / "job.py").write_text((WORKLOADS / f"{name}.py").read_text() + TIMER)
            ratios = [ratio for _ in range(rounds) for ratio in cpu_ratios([python, "job.py"], folder)]
            found[name] = f"{median(ratios):.2f}x"
        lay_project(python, folder)
        cold = paired_starts([python, "-B", "start.py"], folder, rounds)
        found["cold start"] = f"{median(darn.seconds / plain.seconds for plain, darn in cold):.2f}x"
        warm = paired_starts([python, "start.py"], folder, 5 * rounds)
        found["warm start"] = f"{median(darn.seconds - plain.seconds for plain, darn in warm) * 1000:+.1f} ms"
        found["memory"] = f"{median(darn.kilobytes - plain.kilobytes for plain, darn in warm) / 1024:+.1f} MB"
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="*", default=[sys.executable])
    parser.add_argument("--rounds", type=int, default=8)
    options = parser.parse_args()
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])  # cores differ in speed too
    for index, python in enumerate(options.pythons):
        version = subprocess.run([python, "-V"], capture_output=True, text=True, check=True).stdout.split()[1]
        row = {"Python": version, **figures(python, options.rounds)}
        if index == 0:
            print("|", " | ".join(row), "|\n|" + " --- |" * len(row))
        print("|", " | ".join(row.values()), "|", flush=True)


if __name__ == "__main__":
    main()
