"""A class of distinct faulty Prolog submissions: a batch beside a tenth of it and beside `darn fix`, and pushes.

python3 bench/classroom.py WORK [--count=1500] [--parts batch fix push]

Each submission is classroom/work.pl with one or two random slips, and fails a test. WORK keeps them and the results.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator

from timing import DARN

ASSIGNMENT = Path(__file__).resolve().with_suffix("")
COMMAND = ["swipl", "-g", "run_tests", "-t", "halt", "work.pl", "tests.pl"]
CONFUSED = [["is", "=", "=:="], [">", "=<", "<", ">="], ["+", "-", "*"], ["0", "1", "2"], ["max", "min"], ["|", ","]]
TOKEN = re.compile(r"\w+|:-|=<|\S")
SAMPLE, PUSHES = 100, 20


def slips_in(clause: str) -> Iterator[str]:
    variables = sorted(set(re.findall(r"\b[A-Z]\w*", clause)))
    for token in TOKEN.finditer(clause):
        for group in [*CONFUSED, variables]:
            for other in group if token[0] in group else []:
                yield clause[: token.start()] + other + clause[token.end() :]
        if token[0] in (")", "."):
            yield clause[: token.start()] + clause[token.end() :]
    for pair in re.finditer(r"(\w+), (\w+)", clause):
        yield f"{clause[: pair.start()]}{pair[2]}, {pair[1]}{clause[pair.end() :]}"
    for goal in re.finditer(r"^    .*,\n", clause, re.M):
        yield clause[: goal.start()] + clause[goal.end() :]
    yield ""


def programs() -> Iterator[str]:
    """Every program with one slip is soon used up, so most of a large class has two."""
    clauses = re.findall(r".*?\.\n+", (ASSIGNMENT / "work.pl").read_text(), re.S)
    slips = [(index, slip) for index, clause in enumerate(clauses) for slip in slips_in(clause) if slip != clause]
    chance, seen = random.Random(1), set()
    while True:
        chosen = dict(chance.sample(slips, chance.choice([1, 1, 1, 2])))
        program = "".join(chosen.get(index, clause) for index, clause in enumerate(clauses))
        if program not in seen:
            seen.add(program)
            yield program


def lay(folder: Path, program: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "work.pl").write_text(program)
    shutil.copy(ASSIGNMENT / "tests.pl", folder)


def fails(program: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        lay(Path(folder), program)
        limited = ["timeout", "0.5", COMMAND[0], "--stack-limit=2m", *COMMAND[1:]]
        return subprocess.run(limited, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True).returncode != 0


def make_class(work: Path, count: int) -> list[Path]:
    if not (work / "class").exists():
        source = programs()
        faulty: list[str] = []
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            while len(faulty) < count:
                drawn = [next(source) for _ in range(count - len(faulty))]
                faulty += [program for program, is_faulty in zip(drawn, pool.map(fails, drawn)) if is_faulty]
        random.Random(2).shuffle(faulty)
        for number, program in enumerate(faulty):
            lay(work / "class" / f"{number:05}", program)
            if number < count // 10:
                lay(work / "tenth" / f"{number:05}", program)
        shutil.copytree(ASSIGNMENT, work / "teacher", ignore=shutil.ignore_patterns("work.pl"))
    return sorted((work / "class").iterdir())


def peak_megabytes(pid: int) -> float:
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(peak[1]) / 1024 if peak else 0


def repaired_in(results: Path) -> set[str]:
    entries = map(json.loads, results.read_text().splitlines())
    return {entry["name"] for entry in entries if entry["status"] == "repaired"}


def run_batch(work: Path, name: str) -> None:
    out, start, peak = work / f"{name}.jsonl", time.perf_counter(), 0.0
    out.unlink(missing_ok=True)
    command = [DARN, "batch", name, f"--out={out}", "--tests=teacher", "--", *COMMAND]
    with subprocess.Popen(command, cwd=work, stdout=subprocess.DEVNULL) as batch:
        while batch.poll() is None:
            peak = max(peak, peak_megabytes(batch.pid))
            time.sleep(0.2)
    count, seconds = len(out.read_text().splitlines()), time.perf_counter() - start
    print(
        f"| {count} | {len(repaired_in(out))} | {seconds:.0f} s | {seconds / count:.2f} s | {peak:.1f} MB |", flush=True
    )


def compare_with_fix(work: Path, sample: list[Path]) -> None:
    command = [DARN, "fix", f"--store={work / 'store'}", "--", *COMMAND]
    fixed = sum(subprocess.run(command, cwd=folder, capture_output=True).returncode == 0 for folder in sample)
    batched = repaired_in(work / "class.jsonl") & {folder.name for folder in sample}
    print(f"Of the first {len(sample)}, darn fix repairs {fixed}, and the batch {len(batched)}.", flush=True)


def time_pushes(work: Path, sample: list[Path]) -> None:
    def git(folder: Path, *words: str) -> str:
        command = ["git", "-c", "user.name=bench", "-c", "user.email=bench@localhost", *words]
        return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stderr

    times, hinted = [], 0
    with tempfile.TemporaryDirectory() as folder:
        server, clone = Path(folder, "server.git"), Path(folder, "clone")
        git(work, "init", "--bare", str(server))
        git(work, "clone", str(server), str(clone))
        install = [DARN, "hook", "install", f"--tests={work / 'teacher'}", "--", *COMMAND]
        subprocess.run(install, cwd=server, check=True, stdout=subprocess.DEVNULL)
        for submission in sample:
            shutil.copy(submission / "work.pl", clone)
            git(clone, "add", "work.pl")
            git(clone, "commit", "-m", "work")
            start = time.perf_counter()
            hinted += "mistake" in git(clone, "push", "origin", "HEAD")
            times.append(time.perf_counter() - start)
    print(f"Of {len(times)} pushes, {hinted} name the mistake, and {sum(each < 3 for each in times)} take under 3 s:")
    print(f"the median takes {statistics.median(times):.1f} s, and the longest {max(times):.1f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=lambda name: Path(name).resolve())
    parser.add_argument("--count", type=int, default=1500)
    parser.add_argument("--parts", nargs="*", choices=["batch", "fix", "push"], default=["batch", "fix", "push"])
    options = parser.parse_args()
    submissions = make_class(options.work, options.count)
    if "batch" in options.parts:
        print("| submissions | repaired | time | for each | the batch's own memory |\n" + "| --- " * 5 + "|")
        run_batch(options.work, "tenth")
        run_batch(options.work, "class")
    if "fix" in options.parts:
        compare_with_fix(options.work, submissions[:SAMPLE])
    if "push" in options.parts:
        time_pushes(options.work, submissions[:PUSHES])


if __name__ == "__main__":
    main()
