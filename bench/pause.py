"""How fast a patch is compared with the old code, and how long a heal pauses programs of several sizes.

python3 bench/pause.py [PYTHON]
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

DARN = os.environ.get("DARN", str(Path(__file__).parents[1] / "build" / "darn"))
FUZZ_SECONDS = 2
# The heap is small dicts, which the collector tracks: the hard case for a fork and for finding functions.
JOB = """\
import sys, time

def resident_megabytes():
    with open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[1]) / 256

heap = []
while resident_megabytes() < int(sys.argv[1]):
    heap.append([{"id": n, "tags": [n]} for n in range(5000)])

def label(order):
    if order["note"]:
        return order["name"] + ": " + order["note"]
    return order["name"]

def main():
    longest = 0
    for order in [{"name": "a", "note": "x"}, {"name": "b", "note": ""}, {"name": "c"}, {"name": "d", "note": "y"}]:
        start = time.monotonic()
        label(order)
        longest = max(longest, time.monotonic() - start)
    print(longest)

main()
"""


def heal(python: str, megabytes: int, *flags: str) -> tuple[float, int]:
    """The pause in seconds, and the inputs compared for the patch that was taken."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "job.py").write_text(JOB)
        command = [DARN, "run", "--confidence=any", *flags, "--", python, "job.py", str(megabytes)]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"the job was not healed:\n{done.stderr}")
        shown = subprocess.run([DARN, "show", "--json"], cwd=folder, capture_output=True, check=True)
    return float(done.stdout), json.loads(shown.stdout)["patch"]["evidence"]["compared"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", nargs="?", default=sys.executable)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print("| process | pause | against the smallest | inputs compared a second |\n| --- | --- | --- | --- |")
    smallest = None
    for megabytes in (20, 200, 2000):
        pause = statistics.median(heal(options.python, megabytes)[0] for _ in range(options.rounds))
        smallest = smallest or pause
        rate = heal(options.python, megabytes, f"--fuzz={FUZZ_SECONDS}s")[1] / FUZZ_SECONDS
        print(f"| {megabytes} MB | {pause:.2f} s | {pause / smallest:.1f}x | {rate:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
