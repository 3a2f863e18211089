"""Heals that apply at the next start, and those that must not."""

import json
import os
import shutil
import sys
import venv

import pytest
from services import Started, records, wait_until

JOB = """
    import sys

    FEES = {"air": 9}

    def fee(kind):
        return «FEES[kind]→FEES.get(kind, 0)»

    def other():
        return 1

    print(fee("air"), fee("rail"), other())
"""
STARTING = "darn: starting with patch 1 from earlier runs ('darn revert ID' withdraws one)\n"


@pytest.fixture
def healed(project):
    project.write(JOB)
    assert project.with_fix(sys.executable, "job.py").returncode == 0
    return project


def again(project, *flags, command=(sys.executable, "job.py"), **options):
    return project.darn("run", "--generators=none", *flags, "--", *command, **options)


def edit(project, old, new):
    path = project.root / "job.py"
    path.write_text(path.read_text().replace(old, new))


def assert_unpatched(done):
    assert done.returncode == 1 and "starting with" not in done.stderr, done.stderr


SEEN = """
    import sys, traceback
    print(sorted(globals()), __file__, __spec__, type(__loader__).__name__, sys.argv, sys.path[:2])
    print([frame.name for frame in traceback.extract_stack()])
"""


@pytest.mark.parametrize("way", [["job.py"], ["-m", "job"], ["-c", "import job"]], ids=" ".join)
def test_it_applies_however_the_file_is_run(project, python, way):
    project.write(JOB + (SEEN if way == ["job.py"] else ""))
    wanted = project.plain(python, *way, fixed=True)
    project.with_fix(python, *way)
    done = again(project, command=[python, *way])
    assert (done.returncode, done.stdout, done.stderr) == (0, wanted.stdout, STARTING)
    assert "FEES[kind]" in (project.root / "job.py").read_text()


def test_a_traceback_has_the_lines_of_the_file_on_disk(project, python):
    guard = JOB.replace(
        "return «FEES[kind]→FEES.get(kind, 0)»",
        "«→if kind not in FEES:\n            return 0\n        »return FEES[kind]",
    )
    project.write(guard + "    raise ValueError('on purpose')\n")
    first = project.with_fix(python, "job.py")
    done = again(project, command=[python, "job.py"])
    assert done.returncode == 1
    assert done.stderr.splitlines()[1:3] == [
        "Traceback (most recent call last):",
        first.stderr.split("last):\n")[1].splitlines()[0],
    ]
    assert "line 12, in <module>\n    raise ValueError" in done.stderr


def test_it_outlasts_an_edit_elsewhere_and_lapses_with_its_function(healed):
    edit(healed, "return 1", "# more\n    return 2")
    assert again(healed).stdout == "9 0 2\n"
    edit(healed, "def fee(kind):", "def fee(kind):\n    kind = kind.lower()")
    done = again(healed)
    assert_unpatched(done)
    assert done.stderr.startswith("darn: patch 1 lapsed, since the code has changed\n")
    assert "lapsed" not in again(healed).stderr


def test_a_file_that_changes_after_the_start_runs_as_it_is(project):
    project.write("import os, sys\nos.system(sys.argv[1])\nimport shop", shop=JOB)
    project.with_fix(sys.executable, "job.py", "true")
    done = again(project, command=[sys.executable, "job.py", "echo 'print(7)' >shop.py"])
    assert (done.returncode, done.stdout) == (0, "7\n")


def test_a_later_heal_builds_on_it(healed):
    edit(healed, "return 1", 'return "n" + 1')
    diff = healed.folder / "second.diff"
    diff.write_text('--- a/job.py\n+++ b/job.py\n@@ -9 +9 @@\n-    return "n" + 1\n+    return "n" + str(1)\n')
    assert again(healed, f"--candidate={diff}").stdout == "9 0 n1\n"
    done = again(healed, f"--patch={healed.folder}/all.diff")
    assert (done.stdout, done.stderr) == ("9 0 n1\n", STARTING.replace("patch 1", "patches 1, 2"))
    assert healed.run("git", "apply", healed.folder / "all.diff").returncode == 0
    assert healed.run(sys.executable, "job.py").stdout == "9 0 n1\n"


def test_revert_withdraws_it_and_darn_does_not_take_another(project):
    project.write('def label(count):\n    return "n" + (count or "")\n\nprint(label(0), label(1))')
    command = ("--", sys.executable, "job.py")
    assert project.darn("run", *command).stdout == "n n1\n"
    assert json.loads(project.darn("show", "--json").stdout)["remembered"]
    assert "patch 1 is withdrawn" in project.darn("revert").stdout
    done = project.darn("run", *command)
    assert_unpatched(done)
    assert "you withdrew patch 1" in done.stderr
    assert [each["withdrawn"] for each in records(project) if each["id"] == 1] == [True]
    project.darn("forget", "1")
    assert project.darn("run", *command).stdout == "n n1\n"


def test_one_that_is_applied_is_not_announced(healed):
    healed.darn("apply")
    assert (again(healed).stdout, again(healed).stderr) == ("9 0 1\n", "")


def test_forgetting_leaves_no_copy(healed):
    seals = healed.folder / "state" / "darn" / "seals"
    assert len(list(seals.iterdir())) == 1
    healed.darn("forget", "1")
    assert list(seals.iterdir()) == []
    assert_unpatched(again(healed))


@pytest.mark.parametrize("flag", ["--no-remember", "--on-crash=suggest", "--exclude=job.py"])
def test_a_run_can_do_without(healed, flag):
    assert_unpatched(again(healed, flag))
    assert again(healed).stderr == STARTING


def test_a_suggestion_is_not_remembered_and_a_persons_choice_is(project):
    project.write(JOB)
    project.with_fix(sys.executable, "job.py", flags=["--on-crash=suggest"])
    assert_unpatched(again(project))
    flags = ["--generators=none", f"--candidate={project.diff()}", "--on-crash=hold", "--max-heals=0"]
    with Started(project, *flags, "--", sys.executable, "job.py") as run:
        wait_until(lambda: "to give up" in run.log)
        assert project.darn("resume", "--choice=1").returncode == 0
        assert run.process.wait(60) == 0
    assert again(project).stdout == "9 0 1\n"


def test_a_cloned_store_has_no_power(healed):
    clone = healed.folder / "clone"
    shutil.copytree(healed.root, clone)
    assert_unpatched(again(healed, cwd=clone))
    healed.environment["XDG_STATE_HOME"] = str(healed.folder / "another-user")
    assert not json.loads(healed.darn("show", "--json").stdout)["remembered"]
    assert_unpatched(again(healed))


def test_a_patch_that_was_altered_in_the_store_is_not_applied(healed):
    alter = "UPDATE files SET new_text = CAST('print(666)' AS BLOB)"
    healed.run(
        sys.executable,
        "-c",
        f"import sqlite3; sqlite3.connect('.darn/store.sqlite', isolation_level=None).execute({alter!r})",
    )
    assert "666" in healed.darn("show").stdout
    assert_unpatched(again(healed))


@pytest.mark.parametrize("folder", ["project/.darn", "state/darn/seals"])
def test_a_folder_that_others_can_write_is_not_trusted(healed, folder):
    (healed.folder / folder).chmod(0o777)
    assert_unpatched(again(healed))


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to another user")
@pytest.mark.parametrize("path", ["project/.darn/store.sqlite", "state/darn"])
def test_what_another_user_owns_is_not_trusted(healed, path):
    os.chown(healed.folder / path, 65534, 65534)
    assert_unpatched(again(healed))


def test_a_variable_turns_darn_off(healed):
    wanted = healed.run(sys.executable, "job.py")
    healed.environment["DARN_OFF"] = "1"
    done = healed.with_fix(sys.executable, "job.py")
    assert (done.returncode, done.stderr) == (1, wanted.stderr)
    del healed.environment["DARN_OFF"]
    child = healed.with_fix("sh", "-c", f"DARN_OFF=1 {sys.executable} job.py")
    assert child.stderr == STARTING + wanted.stderr


def test_an_installed_library_is_healed_by_name_and_not_edited(project):
    project.write("import tidy.labels\nprint(tidy.labels.label(0), tidy.labels.label(1))")
    venv.create(project.folder / "tidy")
    python = project.folder / "tidy" / "bin" / "python"
    (packages,) = (project.folder / "tidy").glob("lib/*/site-packages")
    library = packages / "tidy" / "labels.py"
    library.parent.mkdir()
    library.write_text(source := 'def label(count):\n    return "n" + (count or "")\n')
    assert project.darn("run", "--include=tidy", "--", python, "job.py").stdout == "n n1\n"
    done = again(project, "--include=tidy.labels", command=[python, "job.py"])
    assert (done.stdout, done.stderr, library.read_text()) == ("n n1\n", STARTING, source)
    assert_unpatched(again(project, command=[python, "job.py"]))
    mistyped = again(project, "--include=tidyy", command=[python, "job.py"])
    assert "--include=tidyy names neither a path nor a package" in mistyped.stderr
