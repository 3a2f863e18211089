"""How well `darn locate` finds the fault from a report, beside plain BM25, and at which stage each miss was lost.

python3 bench/reports.py TASKS.jsonl CLONE [FLAG...]

The tasks are in SWE-bench's form, with the real fix under "patch", and CLONE has their commits. The flags go to darn.
"""

from __future__ import annotations

import argparse
import collections
import functools
import json
import math
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple, Sequence

from timing import run_darn

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
TEST = re.compile(r"(^|/)(tests?/|test_|conftest\.)")
HUNK = re.compile(r"@@ -(\d+)")
LINES_OFFERED, NEAR_LINES = 3, 3


class Outcome(NamedTuple):
    """Each rank counts from 1, and is 0 for a miss."""

    bm25_rank: int
    file_rank: int
    element_rank: int
    element_rank_in_file: int
    has_line: bool
    has_line_in_element: bool


def changed_lines(patch: str) -> dict[str, list[int]]:
    """By the old numbers. What is only added counts as a change to the line above it."""
    found: dict[str, list[int]] = collections.defaultdict(list)
    file, number = "", 0
    for line in patch.splitlines():
        hunk = HUNK.match(line)
        if line.startswith("--- "):
            file = line[len("--- a/") :] if line.startswith("--- a/") else ""
        elif hunk:
            number = int(hunk[1])
        elif file and line[:1] in "+-" and not line.startswith("+++ "):
            found[file].append(max(1, number - line.startswith("+")))
            number += line.startswith("-")
        else:
            number += 1
    return found


@functools.lru_cache(maxsize=5000)
def words_of(text: str) -> collections.Counter[str]:
    return collections.Counter(word.lower() for word in WORD.findall(text))


def bm25_ranking(root: Path, report: str, suffixes: set[str]) -> list[str]:
    """Okapi BM25 over whole files with their paths, on split identifiers, and without the tests."""
    names = [str(path.relative_to(root)) for suffix in suffixes for path in root.rglob(f"*{suffix}") if path.is_file()]
    files = {
        name: words_of(f"{name} {(root / name).read_text(errors='replace')}") for name in names if not TEST.search(name)
    }
    lengths = {name: sum(words.values()) for name, words in files.items()}
    mean = sum(lengths.values()) / len(files)
    scores = dict.fromkeys(files, 0.0)
    for word, times in words_of(report).items():
        counts = {name: words[word] for name, words in files.items() if word in words}
        rarity = math.log(1 + (len(files) - len(counts) + 0.5) / (len(counts) + 0.5))
        for name, count in counts.items():
            scores[name] += times * rarity * count / (count + 1.2 * (0.25 + 0.75 * lengths[name] / mean))
    return sorted(scores, key=scores.__getitem__, reverse=True)


def rank_among(ranked: Sequence[object], right: Any) -> int:
    return next((rank for rank, each in enumerate(ranked, 1) if each in right), 0)


def elements_of(found: dict[str, Any]) -> list[tuple[str, str]]:
    return [(each["file"], each["element"]) for each in found["elements"]]


def has_line(found: dict[str, Any], changed: dict[str, list[int]]) -> bool:
    offered = found["locations"][:LINES_OFFERED]
    return any(abs(each["line"] - line) <= NEAR_LINES for each in offered for line in changed.get(each["file"], ()))


def measure(task: dict[str, str], root: Path, flags: list[str]) -> Outcome:
    subprocess.run(["git", "checkout", "--quiet", "--force", task["base_commit"]], cwd=root, check=True)
    report = root.parent / "report.md"
    report.write_text(task["problem_statement"])

    def locate(places: Sequence[str], *more: str) -> dict[str, Any]:
        return run_darn(["locate", f"--issue={report}", *(f"--at={place}" for place in places), *more], root)[0]

    changed = changed_lines(task["patch"])
    true = elements_of(locate([f"{file}:{line}" for file, lines in changed.items() for line in lines], "--model=none"))
    found = locate([], *flags)
    in_file = locate(list(changed), *flags)
    in_element = locate([f"{file}:{element}" if element else file for file, element in true], *flags)
    return Outcome(
        rank_among(bm25_ranking(root, task["problem_statement"], {Path(file).suffix for file in changed}), changed),
        rank_among([each["file"] for each in found["files"]], changed),
        rank_among(elements_of(found), true),
        rank_among(elements_of(in_file), true),
        has_line(found, changed),
        has_line(in_element, changed),
    )


def row(name: str, ranks: Sequence[int]) -> str:
    hits = [f"{sum(0 < rank <= most for rank in ranks) / len(ranks):.0%}" for most in (1, 3, 5, 10)]
    return f"| {name} | {' | '.join(hits)} | {sum(1 / rank for rank in ranks if rank) / len(ranks):.2f} |"


def stage_of_loss(outcome: Outcome) -> str:
    """The earliest whose true answer is enough."""
    if outcome.element_rank == 1 and outcome.has_line:
        return "not lost"
    if outcome.file_rank != 1 and outcome.element_rank_in_file == 1 and outcome.has_line_in_element:
        return "the file"
    return "the element" if outcome.has_line_in_element else "the line"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("clone")
    options, flags = parser.parse_known_args()
    tasks = [json.loads(line) for line in options.tasks.read_text().split("\n") if line]
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "project")
        subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", options.clone, root], check=True)
        outcomes = [measure(task, root, flags) for task in tasks]
    print(f"| {len(tasks)} tasks | Hit@1 | Hit@3 | Hit@5 | Hit@10 | MRR |\n" + "| --- " * 6 + "|")
    print(row("file, by BM25", [each.bm25_rank for each in outcomes]))
    print(row("file", [each.file_rank for each in outcomes]))
    print(row("element", [each.element_rank for each in outcomes]))
    print(row("element, given the file", [each.element_rank_in_file for each in outcomes]))
    print("\n| lost at | tasks |\n| --- | --- |")
    for stage, count in collections.Counter(map(stage_of_loss, outcomes)).most_common():
        print(f"| {stage} | {count} |")


if __name__ == "__main__":
    main()
