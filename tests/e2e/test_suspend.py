"""A held program written to disk by CRIU, and brought back."""

import contextlib
import json
import signal
import subprocess
import sys

import pytest
from conftest import DARN
from services import Started, records, wait_until

JOB = """
    FEES = {"air": 9, "sea": 4}

    def fee(kind):
        return «FEES[kind]→FEES.get(kind, 0)»

    with open("kinds.txt") as kinds, open("out.txt", "w") as out:
        for kind in map(str.strip, kinds):
            print(kind, flush=True)
            print(fee(kind), file=out)
    raise SystemExit(5)
"""


@pytest.fixture(autouse=True)
def files(project):
    project.write_files({"job.py": JOB, "kinds.txt": "air\nrail\nsea\n"})


@pytest.fixture(scope="session")
def criu():
    found = json.loads(subprocess.run([DARN, "doctor", "--json"], capture_output=True, text=True).stdout)["suspend"]
    if not found["ready"]:
        pytest.skip(found["detail"])


def held(project, python=sys.executable):
    return (
        "--generators=none",
        f"--candidate={project.diff()}",
        "--on-crash=hold",
        "--max-heals=0",
        "--",
        python,
        "job.py",
    )


def suspend(project, process):
    wait_until(lambda: any(each["outcome"] == "held" for each in records(project)))
    done = project.darn("suspend")
    assert done.returncode == 0, done.stderr
    assert process.wait(30) == -signal.SIGKILL
    assert records(project)[0]["outcome"] == "suspended"


def images(project):
    return list((project.folder / "state" / "darn").glob("image-*"))


def test_it_is_dumped_restored_and_finishes_with_exact_output(project, python, criu):
    with Started(project, *held(project, python)) as run:
        suspend(project, run.process)
    done = project.darn("resume", "--choice=1")
    assert (done.returncode, done.stdout) == (5, ""), done.stderr
    assert (run.output.read_text(), (project.root / "out.txt").read_text()) == ("air\nrail\nsea\n", "9\n0\n4\n")
    assert (records(project)[0]["outcome"], images(project)) == ("healed", [])
    assert project.darn("resume").returncode == 1


@contextlib.contextmanager
def piped(project, stdin):
    """In a session of its own: CRIU refuses one whose leader is outside the pid namespace, as in some containers."""
    streams = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    options = {"cwd": project.root, "env": project.environment, "start_new_session": True}
    with subprocess.Popen([DARN, "run", *held(project)], **options, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_refused_edit_leaves_it_on_disk_and_its_pipes_become_those_of_resume(project, criu):
    with piped(project, subprocess.DEVNULL) as process:
        suspend(project, process)
        assert process.stdout.read() == b"air\nrail\n"
    job = project.root / "job.py"
    source = job.read_text()
    job.write_text(source.replace("FEES[kind]", "FEES[kind] + 1"))
    refused = project.darn("resume")
    assert (refused.returncode, records(project)[0]["outcome"]) == (1, "suspended"), refused.stderr
    job.write_text(source.replace("FEES[kind]", "FEES.get(kind, 7)"))
    done = project.darn("resume")
    assert (done.returncode, done.stdout) == (5, "sea\n"), done.stderr
    assert (project.root / "out.txt").read_text() == "9\n7\n4\n"


def test_a_program_that_would_lose_its_input_stays_held(project, criu):
    with piped(project, subprocess.PIPE) as process:
        wait_until(lambda: any(each["outcome"] == "held" for each in records(project)))
        done = project.darn("suspend")
        assert project.darn("resume", "--choice=1").returncode == 0
        assert process.wait(30) == 5
    assert done.returncode == 2 and "descriptor 0 is a pipe from process" in done.stderr
    assert images(project) == []


def test_only_its_own_user_has_the_image_and_forget_removes_it(project, criu):
    with Started(project, *held(project)) as run:
        suspend(project, run.process)
    elsewhere = {**project.environment, "XDG_STATE_HOME": str(project.folder / "another-user")}
    assert "this user has no image of it" in project.darn("resume", "--choice=1", env=elsewhere).stderr
    assert project.darn("forget", records(project)[0]["id"]).returncode == 0
    assert images(project) == []


def test_an_old_criu_is_named_and_the_program_stays_held(project):
    (project.folder / "criu").write_text("#!/bin/sh\necho 'Version: 3.17.1'\n")
    (project.folder / "criu").chmod(0o755)
    project.environment["PATH"] = f"{project.folder}:{project.environment['PATH']}"
    doctor = project.darn("doctor")
    assert doctor.returncode == 0 and "CRIU 3.17 is too old" in doctor.stdout
    with Started(project, *held(project)) as run:
        wait_until(lambda: "to give up" in run.log)
        done = project.darn("suspend")
        assert done.returncode == 2 and "CRIU 3.17 is too old" in done.stderr
        assert project.darn("resume", "--choice=1").returncode == 0
