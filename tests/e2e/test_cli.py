"""The command line and the engine, with a scripted peer in the place of a runtime."""

from __future__ import annotations

import difflib
import json
import os
import shlex
import socket
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

DARN = str(Path(os.environ.get("DARN", Path(__file__).parents[2] / "build/darn")).resolve())
ENV = {name: value for name, value in os.environ.items() if not name.startswith(("DARN_", "_DARN", "PYTHONPATH"))}
SOURCE = "def price(row):\n    return 1 + row['tax']\n\n\n\ndef name(row):\n    return row['name'].strip()\n"
FIXED = SOURCE.replace("row['tax']", "row.get('tax', 0)")
GOOD = {"replay": "passed", "exact": True, "resume": "continues at job.py:2", "compared": 5, "reached": 5}
FAILED = {"replay": "failed", "detail": "KeyError again"}


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    root = tmp_path / "project"
    (root / ".git").mkdir(parents=True)
    (root / "job.py").write_text(SOURCE)
    (root / "fix.diff").write_text(diff_of(SOURCE, FIXED))
    monkeypatch.chdir(root)


def diff_of(old, new, name="job.py"):
    return "".join(difflib.unified_diff(old.splitlines(True), new.splitlines(True), f"a/{name}", f"b/{name}"))


def cli(*arguments, env=None, **options):
    return subprocess.run(
        [DARN, *arguments], capture_output=True, text=True, timeout=60, env={**ENV, **(env or {})}, **options
    )


def settings_for(*flags, **options):
    done = cli("run", *flags, "--", "printenv", "_DARN_RUN", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout[:-1]


class Peer:
    """Starts an engine as a runtime would, and speaks to it."""

    def __init__(self, prelude=""):
        self.socket, theirs = socket.socketpair()
        self.socket.settimeout(30)
        command = f"{prelude}exec {shlex.quote(DARN)} __engine 3<&0 </dev/null"
        self.engine = subprocess.Popen(command, shell=True, stdin=theirs, stderr=subprocess.PIPE, env=ENV)
        theirs.close()

    def send(self, kind, **fields):
        body = json.dumps({"v": 1, "type": kind, **fields}).encode()
        self.socket.sendall(struct.pack("<I", len(body)) + body)

    def receive(self):
        (length,) = struct.unpack("<I", self.socket.recv(4, socket.MSG_WAITALL))
        body = b""
        while len(body) < length:
            body += self.socket.recv(length - len(body))
        return json.loads(body)

    def crash(self, settings, at="row['tax']", source=SOURCE, file="job.py", message="'tax'", **fields):
        start = source.index(at)
        frame = {"file": file, "function": "price", "line": 2, "start": start, "end": start + len(at)}
        exception = {"type": "KeyError", "bases": ["LookupError", "Exception"], "message": message}
        self.send("crash", settings=settings, language="python", exception=exception, frames=[frame], **fields)

    def finish(self):
        self.socket.close()
        return self.engine.communicate(timeout=30)[1].decode()


def serve(settings, judge=lambda files: GOOD, refuse=False, prelude="", **crash):
    """Plays one crash through. Gives the files that were committed, or None, and the engine's report."""
    peer = Peer(prelude)
    peer.crash(settings, **crash)
    while (message := peer.receive())["type"] != "decline":
        if message["type"] == "judge":
            peer.send("verdicts", verdicts=[judge(patch["files"]) for patch in message["candidates"]])
        elif message["type"] == "confirm":
            files = message["candidate"]["files"]
            objection = {"exact": False, "resume": "another thread ran"} if refuse else {}
            peer.send("verdicts", verdicts=[{**judge(files), **objection}])
        elif message["type"] == "write_test":
            peer.send("test", obstacle="this peer writes none")
        else:
            peer.send("committed")
            return files, peer.finish()
    return None, peer.finish()


def only(text):
    return lambda files: GOOD if text in files["job.py"] else FAILED


def git_apply(patch):
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "apply", patch], check=True)


def test_run_is_unseen():
    before = set(Path().iterdir())
    done = cli("run", "--patch=out.diff", "--", "sh", "-c", "cat; echo $PPID; exit 7", input="in\n")
    assert (done.returncode, done.stdout, done.stderr) == (7, f"in\n{os.getpid()}\n", "")
    assert set(Path().iterdir()) == before


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("run", 125, "no command to run"),
        ("run --candidat=x -- true", 125, "did you mean '--candidate'?"),
        ("run --candidate=absent.diff -- true", 125, "cannot open 'absent.diff'"),
        ("run --candidate=job.py -- true", 125, "not a unified diff"),
        ("run --candidate=fix.diff --exclude=job.py -- true", 125, "matches --exclude"),
        ("run --candidate=fix.diff --patch=fix.diff -- true", 125, "also a --candidate"),
        ("run --patch=job.py -- true", 125, "left alone"),
        ("run -- ./job.py", 126, "Permission denied"),
        ("run -- no-such-program", 127, "cannot run 'no-such-program'"),
        ("run --wait=soon -- true", 125, "--wait=forever"),
        ("run --healed-status=256 -- true", 125, "from 0 to 255"),
        ("run --max-heals=-1 -- true", 125, "not a whole number"),
        ("run --healed-status=3 -- no-such-program", 127, "cannot run 'no-such-program'"),
        ("resume", 1, "no program is held"),
        ("resume --choice=0", 2, "from 1 to"),
        ("resume --crash --choice=1", 2, "cannot go with"),
        ("aply", 2, "did you mean 'apply'?"),
        ("show x", 2, "not a record's ID"),
        ("log 1", 2, "unexpected argument"),
        ("forget", 2, "name the record"),
        ("log", 1, "no crash has been recorded"),
        ("apply", 1, "no patch on record"),
        ("revert 3", 1, "no record 3"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(arguments, status, cause):
    done = cli(*arguments.split())
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr
    assert sorted(os.listdir()) == [".git", "fix.diff", "job.py"]
    assert Path("job.py").read_text() == SOURCE


def test_help_and_version():
    assert "doctor" in cli("--help").stdout
    assert "--on-crash=ACTION" in cli("run", "--help").stdout
    assert cli("--version").stdout.startswith("darn ")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("python3 -I job.py", "-I"),
        ("python3.12 -uE -m job", "-E"),
        ("env A=1 python3 -W ignore -S job.py", "-S"),
        ("entry", "#! line of 'entry'"),
        ("python3 -u ../outside.py", "outside the project"),
        ("python3 -Wignore::ImportWarning job.py -I", None),
        ("python3 -m job -S", None),
        ("--include=.. python3 ../outside.py", None),
    ],
)
def test_a_mode_that_cannot_be_served_gets_one_line(tmp_path, command, cause):
    programs = dict.fromkeys(("python3", "python3.12"), "#!/bin/sh\necho ${_DARN_RUN:+protected} ran\n")
    programs["entry"] = f"#!{tmp_path}/python3 -sE\n"
    programs["outside.py"] = ""
    for name, text in programs.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    done = cli("run", *command.split(), env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    if cause:
        assert (done.stdout, done.stderr.count("\n")) == ("ran\n", 1)
        assert cause in done.stderr
    else:
        assert (done.stdout, done.stderr) == ("protected ran\n", "")


@pytest.mark.parametrize(("before", "after"), [("", ""), ("/a::/b", ":/a::/b")])
def test_nested_runs_do_not_stack(before, after):
    done = cli("run", "--", DARN, "run", "--", "printenv", "PYTHONPATH", env={"PYTHONPATH": before})
    assert done.stdout.split("/runtime/python/boot")[1:] == [f"{after}\n"]


def test_a_heal_is_reported_kept_applied_and_reverted():
    files, report = serve(settings_for("--candidate=fix.diff"), lambda files: {**GOOD, "result": "1"})
    assert files == {"job.py": FIXED}
    for part in ("KeyError: 'tax'", "+    return 1 + row.get", "continues at job.py:2", "now gives 1", "darn apply 1"):
        assert part in report
    assert Path("job.py").read_text() == SOURCE
    assert "healed" in cli("log").stdout
    assert json.loads(cli("show", "--json").stdout)["patch"]["evidence"]["compared"] == 5

    assert json.loads(cli("apply", "--json").stdout) == {"id": 1, "files": ["job.py"], "with": []}
    assert Path("job.py").read_text() == FIXED
    assert cli("revert").returncode == 0
    assert Path("job.py").read_text() == SOURCE
    assert cli("forget", "1").returncode == 0
    assert json.loads(cli("log", "--json").stdout) == {"records": []}


def test_a_candidate_may_be_a_pipe():
    settings = settings_for("--candidate=/dev/stdin", input=diff_of(SOURCE, FIXED))
    assert serve(settings)[0] == {"job.py": FIXED}


def test_a_candidate_that_was_taken_is_skipped_quietly():
    settings = settings_for("--candidate=fix.diff", "--generators=none")
    files, report = serve(settings, at="row['name']", source=FIXED, patched={"job.py": FIXED})
    assert files is None
    assert "no patch to try" in report
    assert "fix.diff" not in report


@pytest.mark.parametrize(
    ("flag", "peer", "reason"),
    [
        ("--on-crash=suggest", {}, "only suggests"),
        ("--seed=1", {"refuse": True}, "another thread ran"),
        ("--seed=1", {"judge": lambda files: {**GOOD, "exact": False, "resume": "it printed"}}, "it printed"),
    ],
)
def test_a_patch_that_is_not_taken_is_suggested(flag, peer, reason):
    files, report = serve(settings_for("--candidate=fix.diff", "--generators=none", "--patch=out.diff", flag), **peer)
    assert files is None
    assert reason in report
    assert not Path("out.diff").exists()
    assert cli("apply").returncode == 0
    assert Path("job.py").read_text() == FIXED


def test_templates_heal_without_a_candidate():
    assert serve(settings_for(), only("row.get('tax', 0)"))[0] == {"job.py": FIXED}


def test_patches_that_disagree_are_only_suggested():
    files, report = serve(settings_for(), lambda files: {**GOOD, "behaviour": files["job.py"]}, at="row['name']")
    assert files is None
    assert report.count("darn apply") == 3


def test_the_patch_file_merges_every_process_against_the_original():
    Path("out.diff").write_text(diff_of("stale\n", "patch\n"))
    settings = settings_for("--patch=out.diff", "--confidence=any", "--max-repeats=4")
    assert not Path("out.diff").exists()
    crashes = [("row['tax']", "row.get('tax', 0)"), ("row['name']", "row.get('name', \"\")")]
    with ThreadPoolExecutor(8) as pool:
        reports = list(pool.map(lambda crash: serve(settings, only(crash[1]), at=crash[0])[1], crashes * 4))
    assert all("healed" in report and "note" not in report for report in reports), reports
    assert [record["times"] for record in json.loads(cli("log", "--json").stdout)["records"]] == [4, 4]
    git_apply("out.diff")
    assert Path("job.py").read_text() == FIXED.replace(*crashes[1])


@pytest.mark.parametrize("name", ["my jöb.py", 'a"b.py'])
def test_git_takes_the_patch_of_an_awkward_file(name):
    source = "# caf\xe9\r\nx = 1 + row['tax']"
    Path(name).write_bytes(source.encode("latin-1"))
    judge = lambda files: GOOD if ".get('tax', 0)" in files[name] else FAILED  # noqa: E731
    serve(settings_for("--patch=out.diff"), judge, source=source, file=name)
    git_apply("out.diff")
    assert Path(name).read_bytes() == b"# caf\xe9\r\nx = 1 + row.get('tax', 0)"


def test_a_heal_goes_on_where_nothing_can_be_written():
    settings = settings_for("--candidate=fix.diff", "--patch=out.diff")
    files, report = serve(settings, prelude="ulimit -f 0; ")
    assert files == {"job.py": FIXED}
    assert "the patch could not be kept" in report
    assert "darn apply" not in report
    assert sorted(os.listdir()) == [".git", "fix.diff", "job.py"]


def test_the_programs_text_cannot_steer_the_terminal():
    _, report = serve(settings_for(), message="a\x1b[2J\x9b\0\udce9b\ndarn: healed", obstacle="no \x07frames")
    for text in (report, cli("show").stdout, cli("log").stdout):
        assert "a[2J" in text
        assert not set(text) & set("\x1b\x9b\x07\0")
        assert "\ndarn: healed" not in text


def test_the_engine_outlives_a_runtime_that_vanishes():
    peer = Peer()
    peer.crash(settings_for())
    assert peer.receive()["type"] == "judge"
    assert "closed the connection" in peer.finish()
    assert peer.engine.returncode == 1


def test_the_engine_is_quiet_if_the_program_ends_before_its_first_word():
    assert Peer().finish() == ""


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"\xff\xff\xff\xff", "too large"), (b"\1\0\0\0{", "malformed"), (b"\2\0\0\0{}", "version"), (b"\1", "closed")],
)
def test_the_engine_names_a_bad_message(data, cause):
    peer = Peer()
    peer.socket.sendall(data)
    assert cause in peer.finish()
    assert peer.engine.returncode == 2


def test_doctor_names_an_interpreter_that_does_not_answer():
    done = cli("doctor", "--json", "--", sys.executable, "-Ic", "pass")
    checks = {check["name"]: check["ok"] for check in json.loads(done.stdout)["checks"]}
    assert done.returncode == 1
    assert checks["store"]
    assert not all(checks.values())
    assert not Path(".darn").exists()
