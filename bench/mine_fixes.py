"""Finds small crash fixes in the histories of Python packages, and counts them by exception and shape.

python3 bench/mine_fixes.py find GIT_FOLDER... > bench/mined_fixes.tsv
python3 bench/mine_fixes.py count bench/mined_fixes.tsv
"""

from __future__ import annotations

import argparse
import ast
import re
import subprocess
import warnings
from collections import Counter
from pathlib import Path
from typing import Iterator

from fix_shapes import classify

EXCEPTIONS = [
    *("AttributeError", "TypeError", "KeyError", "IndexError", "ValueError", "Unicode[A-Za-z]*Error"),
    *("UnboundLocalError", "NameError", "ZeroDivisionError", "OverflowError", "StopIteration", "AssertionError"),
]
NAMES_EXCEPTION = re.compile("|".join(EXCEPTIONS))
SAYS_FIXED = re.compile(r"\b(fix|avoid|prevent|handl|catch|guard|crash|resolv|don't|do not)", re.IGNORECASE)
ADDS_A_RAISE = re.compile(r"^\W*(raise|throw)|instead of", re.IGNORECASE)
NOT_PRODUCT = re.compile(r"test|(^|/)(docs?|examples?|_vendor|setup\.py)")
MOST_LINES = 12


def git(folder: Path, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", str(folder), *arguments], capture_output=True, check=False).stdout


def sole_small_change(folder: Path, commit: str) -> str | None:
    """The one source file that a commit changes, if it changes little."""
    listing = git(folder, "show", "--numstat", "--format=", "--no-renames", commit).decode(errors="replace")
    rows = [line.split("\t") for line in listing.splitlines()]
    sources = [row for row in rows if row[-1].endswith(".py") and not NOT_PRODUCT.search(row[-1])]
    if len(sources) != 1 or not sources[0][0].isdigit():
        return None
    added, removed, file = sources[0]
    return file if int(added) + int(removed) <= MOST_LINES else None


def shape_of(folder: Path, commit: str, file: str) -> str | None:
    try:
        before, after = (ast.parse(git(folder, "show", f"{side}:{file}")) for side in (f"{commit}^", commit))
    except (SyntaxError, ValueError):  # mostly Python 2
        return None
    return classify(before, after)


def fixes_in(folder: Path) -> Iterator[tuple[str, str, str]]:
    log = git(folder, "log", "--no-merges", "-E", f"--grep={NAMES_EXCEPTION.pattern}", "--format=%h%x01%B%x00")
    subjects = set()  # a backport repeats its original
    for entry in log.decode(errors="replace").split("\0")[:-1]:
        commit, message = entry.strip().split("\x01", 1)
        subject = message.partition("\n")[0]
        exception = NAMES_EXCEPTION.search(message)
        if not exception or subject in subjects or not SAYS_FIXED.search(message) or ADDS_A_RAISE.search(subject):
            continue
        subjects.add(subject)
        file = sole_small_change(folder, commit)
        shape = file and shape_of(folder, commit, file)
        if shape:
            yield commit, re.sub("Unicode.*", "UnicodeError", exception[0]), shape


def find(folders: list[Path]) -> None:
    warnings.simplefilter("ignore")  # old code has many invalid escapes
    print("repository\tcommit\texception\tshape")
    for folder in folders:
        for fix in fixes_in(folder):
            print(folder.name.replace("+", "/"), *fix, sep="\t", flush=True)


def count(table: Path) -> None:
    rows = [line.split("\t") for line in table.read_text(encoding="utf-8").splitlines()[1:]]
    cells = Counter((shape, exception) for _, _, exception, shape in rows)
    exceptions = Counter(row[2] for row in rows).most_common()
    print("| shape | all |", " | ".join(name.replace("Error", "") for name, _ in exceptions), "|")
    print("| --- " * (len(exceptions) + 2) + "|")
    for shape, total in Counter(row[3] for row in rows).most_common():
        print(f"| {shape} | {total} |", " | ".join(str(cells[shape, name] or "") for name, _ in exceptions), "|")
    print(f"| all | {len(rows)} |", " | ".join(str(total) for _, total in exceptions), "|")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["find", "count"])
    parser.add_argument("paths", nargs="+", type=Path, help="repositories, each named OWNER+NAME; or the table")
    options = parser.parse_args()
    if options.action == "find":
        find(options.paths)
    else:
        count(options.paths[0])
