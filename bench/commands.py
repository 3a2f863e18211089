"""Each everyday command, beside what a user would otherwise wait for.

python3 bench/commands.py

Run it with a Python that has pytest.
"""

from __future__ import annotations

import argparse
import contextlib
import shutil
import sqlite3
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Sequence

from timing import DARN, seconds_of

ROOT = Path(__file__).resolve().parents[1]
JOB = [sys.executable, "job.py"]
PYTEST = [sys.executable, "-m", "pytest", "-q"]
GRADES = "def passes(mark):\n    return mark > 40\n"
TEST = "from grades import passes\n\ndef test_it():\n    assert passes(40) and passes(41) and not passes(39)\n"
MANY_RECORDS = 10_000
REPAIR = "2"  # the record that follows the heal's


def median_seconds(command: Sequence[str], folder: Path, rounds: int) -> float:
    return statistics.median(seconds_of(command, folder) for _ in range(rounds))


def print_row(name: str, seconds: float, other: str, other_seconds: float) -> None:
    print(f"| {name} | {seconds * 1000:,.0f} ms | {other} | {seconds / other_seconds:.1f}x |", flush=True)


def fill_store(folder: Path) -> None:
    """With copies of its first record."""
    with contextlib.closing(sqlite3.connect(folder / ".darn/store.sqlite")) as database, database:
        records = database.execute("SELECT * FROM records WHERE id = 1").fetchone()
        files = database.execute("SELECT * FROM files WHERE record = 1").fetchone()
        for number in range(100, 100 + MANY_RECORDS):
            copy = (number, str(number), records[2] - number, *records[3:])
            database.execute(f"INSERT INTO records VALUES ({', '.join('?' * len(copy))})", copy)
            database.execute("INSERT INTO files VALUES (?, ?, ?, ?)", (number, *files[1:]))


def time_searches(folder: Path, rounds: int) -> None:
    job, tests = median_seconds(JOB, folder, rounds), median_seconds(PYTEST, folder, rounds)
    for name, words, other, seconds in [
        ("a heal", ["run", "--no-remember", "--", *JOB], "the job's crash", job),
        ("`trace`, to its overview", ["trace", "--", *JOB], "the job's crash", job),
        ("`doctor`", ["doctor"], "the job's crash", job),
        ("`fix`", ["fix", "--", *PYTEST], "a run of the tests", tests),
        ("`locate`", ["locate", "--", *PYTEST], "a run of the tests", tests),
    ]:
        print_row(name, median_seconds([DARN, *words], folder, rounds), other, seconds)


def time_records(folder: Path, rounds: int) -> None:
    commands = {
        "a heal": [DARN, "run", "--no-remember", "--", *JOB],
        "`log`": [DARN, "log"],
        "`show`": [DARN, "show"],
        "`report`": [DARN, "report"],
        "`apply`, then `revert`": ["sh", "-c", '"$0" apply "$1" && "$0" revert "$1"', DARN, REPAIR],
    }
    few = {name: median_seconds(command, folder, rounds) for name, command in commands.items()}
    fill_store(folder)
    for name, command in commands.items():
        seconds = median_seconds(command, folder, rounds)
        print_row(f"{name}, with {MANY_RECORDS:,} records", seconds, "the same with a few", few[name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(ROOT / "examples/orders", Path(name, "orders")))
        (folder / "grades.py").write_text(GRADES)
        (folder / "test_grades.py").write_text(TEST)
        print("| command | time | beside | ratio |\n| --- | --- | --- | --- |")
        time_searches(folder, rounds)
        time_records(folder, rounds)


if __name__ == "__main__":
    main()
