"""Runs darn on seeded faults, and judges its patches by what the original code did.

python3 bench/judge_faults.py [--details FILE] FAULT.json...

A patch is right if every recorded call that runs the guard's line gives what it gave before the guard was undone.
"""

from __future__ import annotations

import argparse
import base64
import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

DARN = os.environ.get("DARN", str(Path(__file__).resolve().parents[1] / "build" / "darn"))
SECONDS_TO_REPAIR, SECONDS_TO_CHECK = 60, 10
JOB = """\
import pickle
from recorded_calls import plain, resolve

with open("job.pickle", "rb") as file:
    calls = [pickle.loads(call) for call in pickle.load(file)]
jobs = [(resolve(module, name), arguments, keywords) for module, name, arguments, keywords in calls]
for function, arguments, keywords in jobs:
    result = function(*arguments, **keywords)
    print(ascii(plain(result)))
"""
CHECK = """\
import pickle
from recorded_calls import replay

with open("checks.pickle", "rb") as file:
    for call in pickle.load(file):
        try:
            print(replay(call))
        except Exception:
            print("<crash>")
"""


class Project:
    """A copy of the package, as if it were the user's own code."""

    def __init__(self, fault: dict[str, Any], root: Path) -> None:
        self.root = root
        package = Path(fault["package"])
        shutil.copytree(package, root / package.name, ignore=shutil.ignore_patterns("tests", "__pycache__"))
        shutil.copy(Path(__file__).with_name("recorded_calls.py"), root)
        (root / "job.py").write_text(JOB)
        (root / "check.py").write_text(CHECK)
        for name in ("job", "checks"):
            (root / f"{name}.pickle").write_bytes(pickle.dumps([base64.b64decode(call) for call in fault[name]]))
        self.expected = self.run(sys.executable, "check.py").splitlines()
        (root / Path(fault["file"]).relative_to(package.parent)).write_text(fault["source"])

    def run(self, *command: str) -> str:
        environment = {**os.environ, "PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1"}
        environment["XDG_CACHE_HOME"] = str(self.root / "cache")
        seconds = SECONDS_TO_REPAIR if command[0] == DARN else SECONDS_TO_CHECK
        try:
            done = subprocess.run(command, cwd=self.root, env=environment, capture_output=True, timeout=seconds)
        except subprocess.TimeoutExpired:
            return ""
        return done.stdout.decode(errors="replace")

    def verdict(self, numbers: list[int]) -> str:
        """`partial` if it changes no result, but some other call still crashes."""
        for number in numbers:
            self.run(DARN, "apply", str(number))
        got = self.run(sys.executable, "check.py").splitlines()
        for number in reversed(numbers):
            self.run(DARN, "revert", str(number))
        if got == self.expected:
            return "right"
        is_harmless = all(line in (wanted, "<crash>") for line, wanted in zip(got, self.expected))
        return "partial" if got and is_harmless else "wrong"

    def patches(self) -> list[dict[str, Any]]:
        """The heals of one run by default, as one; or else its suggestions, best first."""
        self.run(DARN, "run", "--exclude=job.py", "--exclude=recorded_calls.py", "--", sys.executable, "job.py")
        log = json.loads(self.run(DARN, "log", "--json") or '{"records": []}')["records"]
        numbers = sorted(record["id"] for record in log)
        records = [json.loads(self.run(DARN, "show", "--json", str(number))) for number in numbers]
        healed = [record for record in records if record["outcome"] == "healed"]
        if healed:
            return [{**healed[0], "verdict": self.verdict([record["id"] for record in healed])}]
        return [{**each, "verdict": self.verdict([each["id"]]) if each["patch"] else "none"} for each in records]


def summarise(results: list[list[dict[str, Any]]]) -> None:
    rows: dict[str, Counter[str]] = {level: Counter() for level in ("healed", "sure", "likely", "any")}
    for first in (patches[0] for patches in results if patches and patches[0]["patch"]):
        rows["healed" if first["outcome"] == "healed" else first["patch"]["confidence"]][first["verdict"]] += 1
    print(f"{len(results)} faults; the first patch, by its level:")
    for level, counts in rows.items():
        label = {"healed": "sure, and taken", "sure": "sure, but refused"}.get(level, level)
        print(f"  {label:18} {counts['right']} right, {counts['partial']} partial, {counts['wrong']} wrong")
    offered = sum(any(each["verdict"] == "right" for each in patches) for patches in results)
    print(f"a right patch was taken or suggested for {offered}")


def main(faults: list[Path], details: Path) -> None:
    results = []
    with details.open("w") as out:
        for path in faults:
            fault = json.loads(path.read_text())
            with tempfile.TemporaryDirectory() as root:
                results.append(Project(fault, Path(root)).patches())
            row = {"fault": path.stem, "kind": fault["kind"], "guard": fault["guard"], "patches": results[-1]}
            print(json.dumps(row), file=out, flush=True)
    summarise(results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("faults", nargs="+", type=Path)
    parser.add_argument("--details", type=Path, default=Path(os.devnull), help="gets a line of JSON for each fault")
    main(**vars(parser.parse_args()))
