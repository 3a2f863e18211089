"""Candidates judged a second, beside a fresh build and run of the tests for each.

python3 bench/candidates.py PROJECT SOURCE [--build SHELL] -- TEST COMMAND...

PROJECT needs a failing test that darn cannot repair quickly. SOURCE is the file that a fresh process builds again.
Both sides get one core, and darn's time includes its first run of the tests.
"""

from __future__ import annotations

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from timing import run_darn, seconds_of

FRESH_RUNS = 5


def fresh_seconds(project: Path, source: str, build: str, command: list[str]) -> float:
    with (project / source).open("a") as file:
        file.write("\n")
    return seconds_of(["sh", "-c", build or ":"], project) + seconds_of(command, project)


def main(project: Path, source: str, build: str, budget: str, command: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(project, Path(scratch) / "project", symlinks=True))
        fresh_seconds(copy, source, build, command)  # the first build is of everything
        fresh = statistics.median(fresh_seconds(copy, source, build, command) for _ in range(FRESH_RUNS))
        flags = ["--jobs=1", "--confidence=any", f"--budget={budget}", *([f"--build={build}"] if build else [])]
        report, seconds = run_darn(["fix", *flags, "--", *command], copy)
    warm = report["tried"] / seconds
    print(f"fresh {1 / fresh:.1f} a second; darn {warm:.0f} a second ({report['tried']} in all); {warm * fresh:.0f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("source")
    parser.add_argument("--build", default="")
    parser.add_argument("--budget", default="30s")
    parser.add_argument("command", nargs="+")
    main(**vars(parser.parse_intermixed_args()))
