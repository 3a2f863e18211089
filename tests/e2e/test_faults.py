"""Whichever call fails, and whenever darn is killed, the sources and the store are whole: all old or all new."""

import contextlib
import json
import os
import random
import shutil
import signal
import sqlite3
import struct
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import CHECKOUT, DARN, EDIT
from test_train import good_code

PLAN = struct.Struct("qqq32s")
FILES = {
    "fees.py": "FEES = {'air': 9}\n\ndef fee(kind):\n    return «FEES[kind]→FEES.get(kind, 0)»\n",
    "taxes.py": "TAXES = {'air': 2}\n\ndef tax(kind):\n    return «TAXES[kind]→TAXES.get(kind, 0)»\n",
    "job.py": "import fees, taxes\n\nfor kind in ('air', 'sea', 'air'):\n    print(kind)\n"
    "    print(fees.fee(kind) + taxes.tax(kind))\n",
}
HEALED, CRASHED = "air\n11\nsea\n0\nair\n11\n", "air\n11\nsea\n"


class Trial:
    """One of darn's commands, run again and again from the same start."""

    def __init__(self, project, command):
        project.write_files({**FILES, **(good_code() if command == "train" else {})})
        project.environment["TMPDIR"] = str(project.folder / "tmp")
        (project.folder / "tmp").mkdir()
        given = ["--generators=none", f"--candidate={project.diff()}"]
        job = ["--", sys.executable, "job.py"]
        self.project, self.command = project, command
        self.words = {
            "fix": ["fix", "--apply", "--jobs=1", *given, *job],
            "heal": ["run", *given, *job],
            "apply": ["apply", "1"],
            "revert": ["revert", "1"],
            "train": ["train", "--budget=400ms", "--no-adversarial"],
        }[command]
        if command in ("apply", "revert"):
            self.prepare("run", *given, *job)
        if command == "revert":
            self.prepare("apply")
        if command == "train":
            self.prepare("train", "--budget=300ms", "--seed=1")
        self.start = project.folder / "start"
        shutil.copytree(project.root, self.start)
        self.first_sources = self.sources()

    def prepare(self, *words):
        done = self.project.darn(*words)
        assert done.returncode == 0, done.stderr

    def reset(self):
        shutil.rmtree(self.project.root)
        shutil.rmtree(self.project.folder / "state", ignore_errors=True)
        shutil.copytree(self.start, self.project.root)

    def begin(self, **variables):
        self.reset()
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        options = {"cwd": self.project.root, "env": {**self.project.environment, **variables}, "text": True}
        return subprocess.Popen([DARN, *self.words], start_new_session=True, **streams, **options)

    def spoil(self, number, kills):
        """Gives how many calls were made."""
        plan = self.project.folder / "plan"
        plan.write_bytes(PLAN.pack(0, number, kills, b""))
        with self.begin(LD_PRELOAD=str(CHECKOUT / "build" / "libfaults.so"), FAULTS_PLAN=str(plan)) as process:
            try:
                output, errors = process.communicate(timeout=60)
            finally:
                process.kill()
        calls, _, _, name = PLAN.unpack(plan.read_bytes())
        story = f"call {number}, {name.rstrip(bytes(1)).decode()}: status {process.returncode}\n{errors}"
        assert number or process.returncode == 0 or self.command == "train", story  # its budget may end first
        assert kills or process.returncode >= 0, story
        self.check(process.returncode, output, errors, story, was_killed=kills)
        return calls

    def sources(self):
        found = {name: (self.project.root / name).read_text() for name in self.project.files}
        for state, side in (("old", r"\1"), ("new", r"\2")):
            if found == {name: EDIT.sub(side, text) for name, text in self.project.files.items()}:
                return state
        return found

    def settled_sources(self):
        """The child that renames the files outlives a darn that is killed."""
        deadline = time.monotonic() + 2
        while self.sources() not in ("old", "new") and time.monotonic() < deadline:
            time.sleep(0.01)
        return self.sources()

    def check(self, status, output, errors, story, was_killed):
        sources = self.settled_sources()
        assert sources in ("old", "new"), story
        if "it is out of the source" in errors:
            assert sources == "old", story
        elif self.command in ("heal", "train") or status in (1, 2):
            assert sources == self.first_sources, story
        elif status == 0:
            assert sources != self.first_sources, story
        if self.command == "heal" and status >= 0:
            assert (status, output) in [(0, HEALED), (1, CRASHED), (125, ""), (126, "")], story
        assert status <= 0 or errors, story
        strays = {path.name for path in self.project.root.iterdir()} - {*self.project.files, ".darn"}
        assert not strays or (was_killed and all(name.startswith(".darn-") for name in strays)), story
        self.check_store(story)

    def check_store(self, story):
        store = self.project.root / ".darn"
        listed = self.project.darn("log", "--json")
        assert listed.returncode in (0, 1), story + listed.stderr
        records = json.loads(listed.stdout)["records"]
        assert records or self.command not in ("apply", "revert"), story
        if (store / "store.sqlite").exists():
            assert (store / ".gitignore").read_text() == "*\n", story
            with contextlib.closing(sqlite3.connect(store / "store.sqlite")) as database:
                assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)], story
        for model in store.glob("seqgan-*"):
            whole = model.read_bytes()
            assert int.from_bytes(whole[:-8], "big") % (2**55 - 55) == int.from_bytes(whole[-8:], "little"), story
        assert self.command != "train" or (store / "seqgan-python").exists(), story
        if self.command != "train" and self.sources() == "new":
            self.project.darn("apply", "1")
            assert self.project.darn("revert", "1").returncode == 0 and self.sources() == "old", story


COMMANDS = ["fix", "apply", "revert", "train", "heal"]
MOST_CALLS = int(os.environ.get("DARN_TEST_CALLS", 80))


@pytest.mark.parametrize("kills", [False, True], ids=["fails", "kills"])
@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("most", [8, pytest.param(MOST_CALLS, marks=[pytest.mark.slow, pytest.mark.unchecked])])
def test_the_nth_call_is_spoilt(project, command, kills, most):
    trial = Trial(project, command)
    calls = trial.spoil(0, kills)
    assert calls > 30
    for number in random.Random(1).sample(range(1, calls + 1), min(most, calls)):
        trial.spoil(number, kills)


def engines_of(pid):
    """In a heal it is the engine that is killed, and not the program."""
    with contextlib.suppress(OSError):
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            if Path(f"/proc/{child}/comm").read_text() == "darn\n":
                yield int(child)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("times", [5, pytest.param(60, marks=[pytest.mark.slow, pytest.mark.unchecked])])
def test_a_kill_at_any_moment(project, command, times):
    trial, chance = Trial(project, command), random.Random(times)
    with trial.begin() as process:
        start = time.monotonic()
        process.communicate()
        seconds = time.monotonic() - start
    for _ in range(times):
        moment = chance.uniform(0, seconds)
        with trial.begin() as process:
            time.sleep(moment)
            engines = list(engines_of(process.pid)) if command == "heal" else []
            with contextlib.suppress(ProcessLookupError):
                os.kill(engines[0], signal.SIGKILL) if engines else os.killpg(process.pid, signal.SIGKILL)
            output, errors = process.communicate(timeout=60)
        story = f"killed after {moment:.3f} s: status {process.returncode}\n{errors}"
        trial.check(process.returncode, output, errors, story, was_killed=True)


def make_newer(path):
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")


def spoil_an_unused_table(path):
    with contextlib.closing(sqlite3.connect(path)) as database:
        (size,) = database.execute("PRAGMA page_size").fetchone()
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'edits'").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


DAMAGES = {
    "newer": (make_newer, "is from a newer darn"),
    "no database": (lambda path: path.write_text("my notes\n" * 500), "is damaged"),
    "cut short": (lambda path: os.truncate(path, path.stat().st_size // 2), "is damaged"),
    "one page": (spoil_an_unused_table, "is damaged"),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_or_newer_store_is_named_and_left(project, damage):
    spoil, named = DAMAGES[damage]
    trial = Trial(project, "apply")
    path = project.root / ".darn" / "store.sqlite"
    spoil(path)
    before = path.read_bytes()
    job = ["--generators=none", f"--candidate={project.diff()}", "--", sys.executable, "job.py"]
    for words in (["run", "--no-remember", *job], ["fix", "--apply", *job], ["apply"], ["forget", "1"], ["doctor"]):
        done = project.darn(*words)
        assert f"'{path}' {named}" in done.stdout + done.stderr, words
        assert done.stdout == HEALED if words[0] == "run" else done.returncode != 0, words
        assert path.read_bytes() == before and trial.sources() == "old", words


def test_a_store_from_a_clone_cannot_reach_outside_the_project(project):
    Trial(project, "apply")
    path, outside = project.root / ".darn" / "store.sqlite", project.folder / "profile"
    outside.write_text("mine\n")
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE files SET file = '../profile', old_text = '' WHERE file = 'fees.py'")
    path.chmod(0o644)
    done = project.darn("apply", "1")
    assert done.returncode == 2 and "this store came from elsewhere" in done.stderr
    assert outside.read_text() == "mine\n"
