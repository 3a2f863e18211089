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
from typing import NamedTuple

DARN = os.environ.get("DARN", str(Path(__file__).parents[1] / "build" / "darn"))
WORKLOADS = Path(__file__).with_name("workloads")
# Pure-Python packages that every interpreter ships, copied into the project to stand for its own code.
PACKAGES = ["email", "logging", "xml", "http", "json"]
IMPORTS = "import email.message, email.parser, logging.handlers, xml.dom.minidom, http.cookiejar, json\n"


# Other work on the machine only ever adds time, so each figure compares the least of many short runs.
TIMER = """
import time
def timed():
    start = time.process_time()
    work()
    return time.process_time() - start
print(min(timed() for _ in range(25)))
"""


class Run(NamedTuple):
    printed: float  # CPU seconds of a workload, or peak memory in kB
    seconds: float


def measure(command: list[str], folder: Path) -> Run:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True)
    return Run(float(done.stdout), time.perf_counter() - start)


def least(command: list[str], folder: Path, rounds: int) -> tuple[Run, Run]:
    """Plain, and under darn. They take turns."""
    sides = [command, [DARN, "run", "--", *command]]
    plain, protected = zip(*([measure(side, folder) for side in sides] for _ in range(rounds)))
    return Run(*map(min, zip(*plain))), Run(*map(min, zip(*protected)))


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
            plain, protected = least([python, "job.py"], folder, rounds)
            found[name] = f"{protected.printed / plain.printed:.2f}x"
        lay_project(python, folder)
        plain, protected = least([python, "-B", "start.py"], folder, rounds)
        found["cold start"] = f"{protected.seconds / plain.seconds:.2f}x"
        plain, protected = least([python, "start.py"], folder, 5 * rounds)
        found["warm start"] = f"{(protected.seconds - plain.seconds) * 1000:+.1f} ms"
        found["memory"] = f"{(protected.printed - plain.printed) / 1024:+.1f} MB"
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="*", default=[sys.executable])
    parser.add_argument("--rounds", type=int, default=8)
    options = parser.parse_args()
    for index, python in enumerate(options.pythons):
        version = subprocess.run([python, "-V"], capture_output=True, text=True, check=True).stdout.split()[1]
        row = {"Python": version, **figures(python, options.rounds)}
        if index == 0:
            print("|", " | ".join(row), "|\n|" + " --- |" * len(row))
        print("|", " | ".join(row.values()), "|", flush=True)


if __name__ == "__main__":
    main()
