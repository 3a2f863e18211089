"""What a long run keeps after many handled exceptions and many heals, and how long a checkpoint pauses it.

python3 bench/endurance.py [PYTHON]
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import DARN

HEALS = 100
# Each bug is in a module of its own, so that each is a search and a heal.
BUG = "FEES = {'air': 9}\n\ndef fee(kind):\n    return FEES.get(kind) or 'no fee for ' + len(kind)\n"
LONG_RUN = f"""\
import gc, importlib, os

def handle(count):
    for number in range(count):
        try:
            {{}}[number]
        except KeyError:
            pass

def tell(stage):
    gc.collect()
    with open("/proc/self/statm") as sizes:
        megabytes = int(sizes.read().split()[1]) / 256
    print(f"| {{stage}} | {{megabytes:.1f}} MB | {{len(os.listdir('/proc/self/fd')) - 1}} |")

modules = [importlib.import_module(f"bug{{number}}") for number in range({HEALS})]
handle(1000)
tell("1,000 handled exceptions")
handle(10_000_000)
tell("10,000,000 more")
for count, module in enumerate(modules, 1):
    module.fee("rail")
    if count in (1, 10, 50, {HEALS}):
        tell(f"heal {{count}}")
"""
# A pause is a gap between two readings of the clock. The plain fork is the floor for it.
PAUSES = """\
import os, statistics, sys, time

def resident_megabytes():
    with open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[1]) / 256

heap = []
while resident_megabytes() < int(sys.argv[1]):
    heap.append([{"id": n, "tags": [n]} for n in range(5000)])

gaps, last = [], time.perf_counter()
end = last + 5
while last < end:
    now = time.perf_counter()
    if now - last > 0.0003:
        gaps.append(now - last)
    last = now
pauses = sorted(gaps)[-19:]

forks = []
for _ in range(9):
    start = time.perf_counter()
    if os.fork() == 0:
        os._exit(0)
    forks.append(time.perf_counter() - start)
    os.wait()
pause, fork = statistics.median(pauses), statistics.median(forks)
print(f"| {sys.argv[1]} MB | {pause * 1000:.1f} ms | {pauses[-1] * 1000:.1f} ms | {pause / fork:.1f}x |")
"""


def run(files: dict[str, str], *arguments: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        done = subprocess.run([DARN, "run", "--no-remember", *arguments], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"the job failed:\n{done.stderr[-3000:]}")
    print(done.stdout, end="", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", nargs="?", default=sys.executable)
    python = parser.parse_args().python
    print("| after | resident | descriptors |\n| --- | --- | --- |")
    run({"job.py": LONG_RUN, **{f"bug{number}.py": BUG for number in range(HEALS)}}, "--", python, "job.py")
    print("\n| heap | median pause | longest | against a plain fork |\n| --- | --- | --- | --- |")
    for megabytes in ("200", "1000"):
        run({"job.py": PAUSES}, "--checkpoint-every=250ms", "--", python, "job.py", megabytes)


if __name__ == "__main__":
    main()
