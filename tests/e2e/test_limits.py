"""The limits of a run, its summary and its exit status."""

import json
import os
import signal
import subprocess

import pytest
from conftest import DARN, INTERPRETERS

PYTHON = INTERPRETERS[max(INTERPRETERS)]
LIBRARY = """
    def fee(row):
        return «row["fee"]→row.get("fee", 0)»

    def main():
        print([fee(row) for row in [{"fee": 1}, {}, {}]], flush=True)
"""
JOB = "import fees\nfees.main()\n"


def records(project):
    return json.loads(project.darn("log", "--json").stdout)["records"]


def test_heals_are_limited_over_all_processes(project):
    project.write(JOB, fees=LIBRARY, **{f"fees{n}": LIBRARY for n in range(4)})
    script = f'for i in 0 1 2 3; do {PYTHON} -c "import fees$i; fees$i.main()" & done; wait'
    done = project.with_fix("sh", "-c", script, flags=["--max-heals=2", "--no-remember"])
    assert done.stdout == "[1, 0, 0]\n" * 2
    assert done.stderr.count("--max-heals=2") == 2
    assert project.with_fix(PYTHON, "job.py", flags=["--max-heals=1"]).returncode == 0  # each run has its own count


@pytest.mark.parametrize(("flags", "searches"), [([], 1), (["--max-searches=3"], 3)])
def test_a_crash_that_was_declined_fails_at_once(project, flags, searches):
    source = """
        import threading
        for _ in range(4):
            worker = threading.Thread(target=lambda: {}["key"])
            worker.start()
            worker.join()
    """
    project.write(source)
    done = project.darn("run", "--generators=none", *flags, "--", PYTHON, "job.py")
    assert done.stderr.count("no patch to try") == searches
    assert done.stderr.count("as before in this run (record 1)") == 4 - searches
    assert done.stderr.count("\nKeyError: 'key'") == 4
    assert [each["times"] for each in records(project)] == [4]


@pytest.mark.parametrize(("most", "output"), [(2, "1\n0\n0\n"), (3, "1\n0\n0\n0\n")])
def test_a_crash_that_keeps_coming_back_is_given_up(project, most, output):
    source = """
        def fee(key):
            table = {"a": 1}
            # b

            # c

            # d
            return table[key]
        for key in "abcd":
            print(fee(key), flush=True)
    """
    diffs = []
    for key in "bcd":
        project.write(source.replace(f"# {key}", f'«# {key}→table["{key}"] = 0»'))
        diffs.append(f"--candidate={project.diff().rename(project.folder / key)}")
    done = project.darn("run", "--generators=none", f"--max-repeats={most}", *diffs, "--", PYTHON, "job.py")
    assert done.stdout == output, done.stderr
    assert ("keeps coming back" in done.stderr) == (most == 2)


def test_a_healed_run_ends_with_a_summary(project, python):
    project.write(JOB + "import sys\nprint('last words', file=sys.stderr)\n", fees=LIBRARY)
    summary = project.assert_healed(python, "job.py").stderr.partition("last words\n")[2]
    assert summary.startswith("darn: this run went on with 1 patch\n")
    for part in ("KeyError: 'fee' at fees.py:2", "1 later call took", "darn show 1"):
        assert part in summary


@pytest.mark.parametrize(
    ("job", "status"),
    [
        (JOB, 9),
        (JOB + "import os\nos._exit(0)", 9),
        (JOB + "raise SystemExit(4)", 4),
        (JOB + "import os\nos.kill(os.getpid(), 15)", -15),
        ("import subprocess, sys\nsubprocess.run([sys.executable, '-c', 'import fees; fees.main()'])", 9),
        ("import fees, multiprocessing as m\np = m.get_context('fork').Process(target=fees.main)\np.start()", 9),
    ],
)
@pytest.mark.parametrize("command", [[PYTHON, "job.py"], ["sh", "-c", f"true; exec {PYTHON} job.py"]])
def test_the_healed_status(project, job, status, command):
    project.write(job, fees=LIBRARY)
    done = project.with_fix(*command, flags=["--healed-status=9"])
    assert (done.returncode, done.stdout) == (status, "[1, 0, 0]\n")
    assert done.stderr.count("went on with 1 patch") == 1


def test_the_healed_status_needs_neither_a_python_parent_nor_a_store(project):
    project.write(JOB, fees=LIBRARY)
    (project.root / ".darn").write_text("")
    assert project.with_fix("sh", "-c", f"{PYTHON} job.py; true", flags=["--healed-status=9"]).returncode == 9


@pytest.mark.parametrize("status", [0, 7])
def test_the_healed_status_leaves_other_runs_alone(project, status):
    project.write(f"print(input())\nraise SystemExit({status})")
    done = project.darn("run", "--healed-status=9", "--", PYTHON, "job.py", stdin="in\n")
    assert (done.returncode, done.stdout, done.stderr) == (status, "in\n", "")
    assert os.listdir(project.root) == ["job.py"]


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 5), (signal.SIGKILL, -signal.SIGKILL)])
def test_signals_reach_the_program_through_darn(project, number, status):
    project.write("import os, signal\nsignal.signal(15, lambda *_: os._exit(5))\nos.write(1, b'\\n')\nos.read(0, 1)")
    command = [DARN, "run", "--healed-status=9", "--", PYTHON, "job.py"]
    with subprocess.Popen(command, cwd=project.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(number)
        assert process.stdout.read() == b""  # the program has gone too
        assert process.wait(60) == status
