"""Rolling back to a fork checkpoint."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from services import Started, wait_until

EVERY = "--checkpoint-every=50ms"
# The bad value is made by a call that has long returned, and a line has been written since.
JOB = """
    import sys, time

    def read_price(line):
        return «float(line) if line.strip() else None→float(line) if line.strip() else 0.0»

    def main():
        prices = []
        with open("prices.txt", "rb", buffering=0) as source, open("out.txt", "w") as out:
            for number, line in enumerate(iter(source.readline, b"")):
                prices.append(read_price(line))
                print("read", number, file=out, flush=True)
                with open("log.txt", "a") as log:
                    print(number, file=log)
                print(number, flush=True)
                time.sleep(0.03)
            print(sum(prices), file=out)
        AFTERWARDS

    main()
"""
PRICES = "1\n" * 30 + "\n" + "2\n" * 5
NUMBERS = "".join(f"{number}\n" for number in range(36))


def lay(project, afterwards="pass", job=JOB):
    project.write_files({"job.py": job.replace("AFTERWARDS", afterwards), "prices.txt": PRICES})


def assert_files_exact(project):
    assert (project.root / "out.txt").read_text() == "".join(f"read {n}\n" for n in range(36)) + "40.0\n"
    assert (project.root / "log.txt").read_text() == NUMBERS


def given(project):
    return EVERY, "--generators=none", f"--candidate={project.diff()}"


def test_it_rolls_back_to_before_the_bad_value_and_says_what_it_repeats(project, python):
    lay(project, "sys.exit(7)")
    assert project.with_fix(python, "job.py").returncode == 1
    lay(project, "sys.exit(7)")
    done = project.with_fix(python, "job.py", flags=[EVERY])
    assert done.returncode == 7, done.stderr
    assert_files_exact(project)
    repeated = done.stdout[len(NUMBERS) :]
    assert done.stdout.startswith(NUMBERS) and NUMBERS.endswith(repeated)
    assert 10 < int(repeated.split()[0]) <= 31 and "31\n" in repeated
    assert f"repeats {len(repeated)} bytes to stdout; cuts back log.txt, out.txt" in done.stderr
    assert "this run went on with 1 patch" in done.stderr


def test_stdout_in_a_file_of_its_own_is_exact(project):
    lay(project)
    with Started(project, *given(project), "--", sys.executable, "job.py") as run:
        assert run.process.wait(60) == 0
    assert run.output.read_text() == NUMBERS
    assert "repeats no output" in run.log


def test_the_first_checkpoint_is_before_the_script(project, python):
    lay(project)
    done = project.with_fix(python, "job.py", flags=["--checkpoint-every=1h"])
    assert (done.returncode, done.stdout) == (0, NUMBERS * 2), done.stderr
    assert re.search(
        r"to the start; repeats \d+ bytes to stdout and the writes to out.txt; cuts back log.txt", done.stderr
    )
    assert_files_exact(project)


def test_a_crash_that_can_be_healed_in_place_is(project):
    project.write(
        'def label(count):\n    print("labelling")\n    return "n" + (count or "")\n\nprint(label(0), label(1))'
    )
    done = project.darn("run", EVERY, "--", sys.executable, "job.py")
    assert (done.stdout, "rolls back" in done.stderr) == ("labelling\nlabelling\nn n1\n", False)


def test_the_original_pid_takes_signals_afterwards_and_no_checkpoint_is_left(project):
    lay(project, "print('waiting', flush=True); time.sleep(60)")
    with Started(project, *given(project), "--", sys.executable, "job.py") as run:
        wait_until(lambda: "waiting" in run.output.read_text())
        children = Path(f"/proc/{run.process.pid}/task/{run.process.pid}/children")
        family = wait_until(lambda: len(found := children.read_text().split()) == 9 and found)
        run.process.send_signal(signal.SIGTERM)
        assert run.process.wait(30) == -signal.SIGTERM
        wait_until(lambda: not any(map(is_running, family)))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_a_file_that_another_process_writes_is_not_cut(project):
    lay(project)
    with (project.root / "log.txt").open("a") as log, subprocess.Popen(["sleep", "100"], stdout=log) as other:
        done = project.with_fix(sys.executable, "job.py", flags=[EVERY])
        other.kill()
    assert "the writes to log.txt; cuts back out.txt" in done.stderr
    assert (project.root / "log.txt").read_text().startswith(NUMBERS)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('open("prices.txt", "rb", buffering=0)', 'open(0, "rb", buffering=0)', "reads a pipe"),
        ("time.sleep(0.03)", "time.sleep(0.03); __import__('os').mkdir(str(number))", "the same crash again"),
        ("else 0.0»", "else ''»", "still crashes with the patch"),
    ],
)
def test_it_declines_where_no_checkpoint_serves(project, old, new, reason):
    lay(project, job=JOB.replace(old, new))
    done = project.with_fix(sys.executable, "job.py", flags=[EVERY], stdin=PRICES)
    assert (done.returncode, done.stdout) == (1, NUMBERS)
    assert re.search(f"no checkpoint serves: .*{reason}", done.stderr), done.stderr


def test_two_rollbacks_in_one_run(project):
    second = """weights = [weigh()]
        time.sleep(0.2)
        print("weighed", flush=True)
        print(weights[0] + 1)"""
    lay(project, second, JOB.replace("    def main", "    def weigh():\n        return None\n\n    def main"))
    diff = project.folder / "second.diff"
    diff.write_text("--- a/job.py\n+++ b/job.py\n@@ -6,2 +6,2 @@\n def weigh():\n-    return None\n+    return 1\n")
    with Started(project, *given(project), f"--candidate={diff}", "--", sys.executable, "job.py") as run:
        assert run.process.wait(100) == 0
    assert (run.output.read_text(), run.log.count("rolls back")) == (NUMBERS + "weighed\n2\n", 2)


def test_a_person_can_roll_back_with_an_edit(project):
    lay(project)
    with Started(project, EVERY, "--generators=none", "--on-crash=hold", "--", sys.executable, "job.py") as run:
        wait_until(lambda: "to give up" in run.log)
        job = project.root / "job.py"
        job.write_text(job.read_text().replace("else None", "else 0.0"))
        assert "rolls back" in project.darn("resume").stdout
        assert run.process.wait(60) == 0
    assert_files_exact(project)


def test_a_program_that_does_not_crash_is_as_it_was(project, python):
    project.write("""
        import os, subprocess, sys, time

        reader, writer = os.pipe()
        time.sleep(0.2)
        os.close(writer)
        print(reader, os.read(reader, 1), sum(range(3_000_000)))
        print(subprocess.run(["cat"], input=b"x" * 300_000, capture_output=True).stdout.count(b"x"))
        try:
            os.wait()
        except ChildProcessError:
            sys.exit(3)
    """)
    wanted = project.plain(python, "job.py")
    done = project.darn("run", "--checkpoint-every=5ms", "--", python, "job.py")
    assert (done.returncode, done.stdout, done.stderr) == (3, wanted.stdout, "")
    assert os.listdir(project.root) == ["job.py"]
