"""Makes crashes whose right behaviour is known, by undoing a package's guards. It needs Python 3.11 and pytest.

python3 bench/seed_faults.py PACKAGE_FOLDER TESTS OUT

Each fault is a JSON file in OUT, for bench/judge_faults.py. It runs the package's tests, so read them first.
"""

from __future__ import annotations

import argparse
import ast
import base64
import contextlib
import gc
import json
import os
import pickle
import random
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections import defaultdict
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any, Iterator

from guards import Undoing, undoings, without_guard
from recorded_calls import replay

MOST_FAULTS = 40
MOST_FAULTS_A_FUNCTION = 2
MOST_CHECKS = 150
SECONDS_A_STEP = 20
WORKING_CALLS_BEFORE, WORKING_CALLS_AFTER = 5, 6


def record(package: Path, tests: Path) -> list[bytes]:
    with tempfile.NamedTemporaryFile() as file:
        path = os.pathsep.join([str(package.parent), str(Path(__file__).resolve().parent)])
        environment = {**os.environ, "PYTHONPATH": path, "RECORD_PACKAGE": package.name, "RECORD_FILE": file.name}
        command = [sys.executable, "-m", "pytest", "-p", "recorded_calls", "-c", os.devnull, "--rootdir=.", str(tests)]
        command += ["--continue-on-collection-errors", "--tb=no", "-o", "python_files=*test*.py"]
        with subprocess.Popen(command, cwd=tests.parent, env=environment, stdout=subprocess.DEVNULL) as run:
            try:
                run.wait(SECONDS_A_STEP)
            except subprocess.TimeoutExpired:
                run.send_signal(signal.SIGINT)  # pytest then ends its session, and what was recorded is kept
                with contextlib.suppress(subprocess.TimeoutExpired):
                    run.wait(SECONDS_A_STEP)
                run.kill()
        calls: list[bytes] = pickle.loads(file.read() or pickle.dumps([]))
    random.Random(0).shuffle(calls)
    return calls


class Baseline:
    """What the untouched package gives for each call that works and is repeatable, and the lines that it runs."""

    def __init__(self, package: Path, calls: list[bytes]) -> None:
        self.package = str(package)
        self.results: dict[bytes, str] = {}
        self.callers: dict[tuple[str, int], list[bytes]] = defaultdict(list)
        self.lines: set[tuple[str, int]] = set()
        deadline = time.monotonic() + SECONDS_A_STEP / 2
        for call in calls:
            with contextlib.suppress(Exception, SystemExit):
                self._add(call)
            if time.monotonic() > deadline:
                break

    def _trace(self, frame: FrameType, _event: str, _argument: object) -> Any:
        if not frame.f_code.co_filename.startswith(self.package):
            return None
        self.lines.add((frame.f_code.co_filename, frame.f_lineno))
        return self._trace

    def _add(self, call: bytes) -> None:
        first = replay(call)
        self.lines = set()
        sys.settrace(self._trace)
        try:
            second = replay(call)
        finally:
            sys.settrace(None)
        if first == second and b"test" not in call.partition(b"\x94")[0]:
            self.results[call] = first
            for line in self.lines:
                self.callers[line].append(call)


def functions_in(tree: ast.Module) -> Iterator[tuple[ast.FunctionDef, ast.Module]]:
    """Each function or method, with a module that holds it alone."""
    futures: list[ast.stmt] = [each for each in tree.body if getattr(each, "module", "") == "__future__"]
    for outer in tree.body:
        if isinstance(outer, ast.FunctionDef):
            yield outer, ast.Module([*futures, outer], [])
        for inner in outer.body if isinstance(outer, ast.ClassDef) else []:
            if isinstance(inner, ast.FunctionDef):
                shell = ast.parse(f"class {getattr(outer, 'name', '')}: pass").body[0]
                vars(shell)["body"] = [inner]
                yield inner, ast.Module([*futures, shell], [])


def nested_code(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from (inner, *nested_code(inner))


def crashing_calls(live: FunctionType, source: str, calls: list[bytes], baseline: Baseline) -> list[bytes]:
    """The calls that crash with the function so changed. None do, if another gives a new result."""
    original = live.__code__
    crashing = []
    signal.alarm(2)
    try:
        codes = nested_code(compile(source, original.co_filename, "exec", dont_inherit=True))
        live.__code__ = next(code for code in codes if code.co_qualname == original.co_qualname)
        for call in calls:
            try:
                if replay(call) != baseline.results[call]:
                    return []
            except Exception as error:
                if isinstance(error, (RecursionError, ImportError, OSError)) or is_deliberate(error):
                    return []
                crashing.append(call)
        return crashing
    except (KeyboardInterrupt, SyntaxError, ValueError):  # it loops, or it needs other free variables
        return []
    finally:
        signal.alarm(0)
        live.__code__ = original


def is_deliberate(error: Exception) -> bool:
    frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
    return frame.f_code.co_code[frame.f_lasti] == compile("raise", "", "exec").co_code[-2]


def describe(file: Path, source: str, undoing: Undoing, job: list[bytes], checks: list[bytes]) -> dict[str, Any]:
    return {
        "file": str(file),
        "line": undoing.node.lineno,
        "kind": undoing.kind,
        "guard": ast.unparse(undoing.node),
        "source": source,
        "job": [base64.b64encode(call).decode() for call in job],
        "checks": [base64.b64encode(call).decode() for call in checks],
    }


def faults_in(file: Path, baseline: Baseline) -> Iterator[dict[str, Any]]:
    tree = ast.parse(file.read_bytes())
    functions = [each for each in gc.get_objects() if type(each) is FunctionType]
    live = {each.__code__.co_firstlineno: each for each in functions if each.__code__.co_filename == str(file)}
    for function, module in functions_in(tree):
        first_line = min([function.lineno, *(each.lineno for each in function.decorator_list)])
        found = 0
        for undoing in undoings(function) if first_line in live else ():
            calls = baseline.callers[str(file), undoing.node.lineno][:MOST_CHECKS]
            if len(calls) < 2 or found == MOST_FAULTS_A_FUNCTION:
                continue
            crashing = crashing_calls(live[first_line], without_guard(module, undoing), calls, baseline)
            working = [call for call in calls if call not in crashing]
            # A crash that most inputs meet would never have been released.
            if crashing and len(working) >= len(crashing):
                found += 1
                job = [*working[:WORKING_CALLS_BEFORE], crashing[0], *working[-WORKING_CALLS_AFTER:]]
                yield describe(file, without_guard(tree, undoing), undoing, job, calls)


def main(package: Path, tests: Path, out: Path) -> None:
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    calls = record(package, tests)
    sys.path.insert(0, str(package.parent))
    baseline = Baseline(package, calls)
    files = sorted({Path(file) for file, _ in baseline.callers if "test" not in file[len(str(package)) :]})
    faults = []
    deadline = time.monotonic() + SECONDS_A_STEP
    for fault in (fault for file in files for fault in faults_in(file, baseline)):
        faults.append(fault)
        if time.monotonic() > deadline:
            break
    random.Random(0).shuffle(faults)
    out.mkdir(parents=True, exist_ok=True)
    for number, fault in enumerate(faults[:MOST_FAULTS]):
        (out / f"{package.name}-{number}.json").write_text(json.dumps({"package": str(package), **fault}))
    print(f"{package.name}: {len(baseline.results)} calls, {len(faults)} faults", file=sys.stderr)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("package", "tests", "out"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    main(**vars(parser.parse_args()))
