"""The generators side by side, each alone, on the same bugs and budget, with a paired test against `seqgan`.

python3 bench/generators.py BUGS WORK --corpus=DIR

BUGS has a folder for each bug, outside any git repository. Its file `arguments` holds the flags and the command of
`darn fix`, as shell words. If it has a program `check`, that is run on each patched copy, and exits with 0 if the patch
is right. The models learn from the bugs, which must be in one language, and neither they nor the corpus may hold a fix.
WORK keeps the models and the results, so that a run that was stopped goes on.
"""

from __future__ import annotations

import argparse
import json
import math
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from timing import run_darn


class Arm(NamedTuple):
    generator: str
    training: tuple[str, ...] | None = None


ARMS = {
    "seqgan": Arm("seqgan", ("--corpus",)),
    "seqgan-no-corpus": Arm("seqgan", ()),
    "seqgan-likelihood": Arm("seqgan", ("--corpus", "--no-adversarial")),
    "genetic": Arm("genetic"),
    "disabling": Arm("disabling"),
    "conditions": Arm("conditions"),
    "templates": Arm("templates"),
}


def train(name: str, options: argparse.Namespace) -> None:
    flags, done = ARMS[name].training, options.work / name / "trained.json"
    if flags is None or done.exists():
        return
    given = [f"--corpus={options.corpus}" if flag == "--corpus" else flag for flag in flags]
    excludes = [f"--exclude={glob}" for glob in options.exclude]
    command = ["train", f"--store={options.work / name}", f"--budget={options.training}", *given, *excludes]
    report = {"status": "out-of-time"}
    while report["status"] != "finished":
        report = run_darn(command, options.learn_from or options.bugs)[0]
    done.write_text(json.dumps(report))


def attempt(name: str, bug: Path, options: argparse.Namespace) -> dict[str, Any]:
    flags = [f"--generators={ARMS[name].generator}", f"--store={options.work / name}", f"--budget={options.budget}"]
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(bug, Path(folder, "bug"), symlinks=True))
        arguments = shlex.split((bug / "arguments").read_text())
        try:
            report, seconds = run_darn(["fix", "--apply", "--confidence=any", *flags, *arguments], copy)
        except SystemExit as refusal:
            print(f"{bug.name} counts as not repaired: {refusal}", file=sys.stderr)
            return {"passes": False, "is_right": False, "seconds": 0, "repair": None}
        passes = report["status"] == "repaired"
        has_check = passes and (bug / "check").exists()
        is_right = has_check and subprocess.run(["./check"], cwd=copy, capture_output=True).returncode == 0
    return {"passes": passes, "is_right": is_right, "seconds": seconds, "repair": report.get("repair")}


def result_of(name: str, bug: Path, options: argparse.Namespace) -> dict[str, Any]:
    kept = options.work / "results" / name / f"{bug.name}.json"
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(attempt(name, bug, options)))
    result: dict[str, Any] = json.loads(kept.read_text())
    return result


def mcnemar(wins: int, losses: int) -> float:
    """The exact two-sided chance of so uneven a split of the bugs on which two generators differ."""
    count = wins + losses
    return min(1, 2 * sum(math.comb(count, fewer) for fewer in range(min(wins, losses) + 1)) / (1 << count))


def print_table(results: dict[str, dict[str, dict[str, Any]]]) -> None:
    passed = {name: {bug for bug, result in each.items() if result["passes"]} for name, each in results.items()}
    first = next(iter(passed))
    print(f"| of {len(results[first])} | pass | pass `check` | by no other generator | won, lost to {first} | p |")
    print("| --- " * 6 + "|")
    for name, own in passed.items():
        others = [bugs for other, bugs in passed.items() if ARMS[other].generator != ARMS[name].generator]
        wins, losses = len(own - passed[first]), len(passed[first] - own)
        paired = f"{wins}, {losses} | {mcnemar(wins, losses):.2g}" if name != first else "|"
        right = sum(result["is_right"] for result in results[name].values())
        print(f"| {name} | {len(own)} | {right} | {len(own.difference(*others))} | {paired} |")


def absolute(name: str) -> Path:
    return Path(name).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bugs", type=absolute)
    parser.add_argument("work", type=absolute)
    parser.add_argument("--corpus", type=absolute, required=True)
    parser.add_argument("--learn-from", type=absolute, help="in place of the bugs, where one may hold another's fix")
    parser.add_argument("--exclude", action="append", default=[], help="what the models must not learn from")
    parser.add_argument("--budget", default="10s", help="for each generator on each bug")
    parser.add_argument("--training", default="10m", help="the budget for each model")
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=list(ARMS))
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    bugs = sorted(path.parent for path in options.bugs.glob("*/arguments"))
    if not bugs:
        parser.error(f"no folder in {options.bugs} has a file named 'arguments'")
    for name in options.arms:
        train(name, options)
    print_table({name: {bug.name: result_of(name, bug, options) for bug in bugs} for name in options.arms})


if __name__ == "__main__":
    main()
