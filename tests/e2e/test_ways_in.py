"""The ways that a Python program is started, and the places where its files can be."""

import os
import subprocess
import sys

import pytest
from conftest import DARN

WORK = """
    def work(n):
        print("working")
        return «6 // n→6 // (n or 1)»
    def main():
        print([work(n) for n in (2, 0, 3)])
"""
SCRIPT = WORK + "    main()\n"


def test_a_module_run_with_dash_m(project, python):
    project.write(tool__cli=WORK + "    if __name__ == '__main__':\n        main()\n")
    project.assert_healed(python, "-m", "tool.cli")


def test_code_given_with_dash_c(project, python):
    project.write(tool=WORK)
    project.assert_healed(python, "-c", "import tool; tool.main()")


def test_a_console_entry_point_in_a_venv(project, python, tmp_path):
    subprocess.run([python, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    (site,) = (tmp_path / "venv").glob("lib/*/site-packages")
    (site / "editable.pth").write_text(f"{project.root}\n")
    entry_point = tmp_path / "venv" / "bin" / "tool"
    entry_point.write_text(f"#!{tmp_path}/venv/bin/python\nimport sys\nfrom tool import main\nsys.exit(main())\n")
    entry_point.chmod(0o755)
    project.write(tool=WORK)
    project.assert_healed(entry_point)


def test_a_child_of_a_shell_script(project, python):
    project.write(SCRIPT)
    project.assert_healed("sh", "-c", f"cd / && {python} {project.root}/job.py && echo done")


def test_a_script_that_changes_folder(project, python):
    project.write("import os\nos.chdir('/')\n" + SCRIPT.replace("\n    ", "\n"))
    project.assert_healed(python, "job.py")


@pytest.mark.parametrize("flag", ["-O", "-OO", "-u", "-Xdev", "-Werror"])
def test_interpreter_flags(project, python, flag):
    project.write(SCRIPT)
    project.assert_healed(python, flag, "job.py")


def test_installed_packages_are_not_the_projects_own(project, python):
    project.files["lib/site-packages/tool.py"] = "def work(n):\n    return 6 // n\n"
    project.write("import sys\nsys.path.append('lib/site-packages')\nimport tool\nprint(tool.work(«0→1»))\n")
    got = project.assert_healed(python, "job.py")
    assert "at job.py:4" in got.stderr


@pytest.mark.parametrize(
    ("encoding", "line_end", "header"),
    [("latin-1", "\n", "# coding: latin-1\n"), ("utf-8-sig", "\r\n", ""), ("euc-kr", "\r\n", "# coding: euc-kr\n")],
)
def test_a_generated_patch_keeps_the_files_bytes(project, python, encoding, line_end, header):
    word = "größe" if encoding == "latin-1" else "크기"
    text = f'{header}for {word} in ("#a", "b", "", "#c"):\n'
    text += f'\tif "{word}" and {word}[0] == "#":\n\t\tprint(len({word}))\nprint("end")'
    project.write("pass\n")
    original = text.replace("\n", line_end).encode(encoding)
    (project.root / "job.py").write_bytes(original)
    got = project.darn("run", "--confidence=any", "--", python, "job.py")
    assert (got.returncode, got.stdout) == (0, "2\n2\nend\n"), got.stderr
    assert project.darn("apply").returncode == 0
    assert project.run(python, "job.py").stdout == got.stdout
    assert project.darn("revert").returncode == 0
    assert (project.root / "job.py").read_bytes() == original


def test_an_interpreter_that_cannot_be_served_says_so_and_runs(project):
    """A free-threaded build is stood in for by the flag that it would have."""
    project.write("print('ran')\n")
    venv = project.folder / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (site,) = venv.glob("lib/*/site-packages")
    (site / "flags.pth").write_text("import sys; sys.abiflags = 't'\n")
    got = project.darn("run", "--", venv / "bin" / "python", "job.py")
    assert (got.returncode, got.stdout) == (0, "ran\n")
    assert got.stderr.count("\n") == 1
    assert "runs unprotected: darn does not serve free-threaded builds" in got.stderr


def test_a_store_that_cannot_be_made_does_not_stop_the_heal(project):
    project.write(SCRIPT)
    got = project.assert_healed(sys.executable, "job.py", flags=["--store=/proc/darn"])
    assert "could not be kept" in got.stderr


def test_a_read_only_project_is_healed_and_left_alone(project):
    project.write(SCRIPT)
    wanted = project.plain(sys.executable, "job.py", fixed=True)
    source = project.root / "job.py"
    before = source.read_text()
    source.chmod(0o444)
    project.root.chmod(0o555)
    # Root writes anywhere, until it gives up the right to.
    darn = ["setpriv", "--bounding-set=-dac_override", DARN] if os.geteuid() == 0 else [DARN]
    run = [*darn, "run", "--generators=none", f"--candidate={project.diff()}"]
    got = project.run(*run, "--", sys.executable, "job.py")
    assert (got.returncode, got.stdout) == (0, wanted.stdout), got.stderr
    assert "could not be kept" in got.stderr

    store = f"--store={project.folder / 'store'}"
    assert project.run(*run, store, "--", sys.executable, "job.py").returncode == 0
    applied = project.run(*darn, "apply", store)
    assert applied.returncode != 0
    assert "Permission denied" in applied.stderr
    assert (os.listdir(project.root), source.read_text()) == (["job.py"], before)


def test_a_diff_that_does_not_apply_is_refused_before_the_program_starts(project):
    project.write(SCRIPT.replace("6 // n→", "7 // n→"))
    stale = project.diff()
    project.write(SCRIPT)
    got = project.darn("run", f"--candidate={stale}", "--", sys.executable, "job.py")
    assert (got.returncode, got.stdout) == (125, ""), got.stderr
    assert "does not apply: job.py: hunk 1" in got.stderr


def test_a_full_disk_does_not_stop_the_heal(project):
    project.write(SCRIPT)
    project.environment["XDG_CACHE_HOME"] = str(project.folder / "cache")
    got = project.assert_healed("sh", "-c", f"ulimit -f 0; exec {sys.executable} job.py")
    assert "could not be kept" in got.stderr


def test_a_killed_engine_leaves_the_plain_crash(project, tmp_path):
    project.write(SCRIPT)
    stand_in = tmp_path / "engine"
    stand_in.write_text("#!/bin/sh\nkill -9 $$\n")
    stand_in.chmod(0o755)
    swap = f'_DARN_RUN="engine={stand_in}\n$_DARN_RUN" exec {sys.executable} job.py'
    project.assert_declined("sh", "-c", swap, because="the engine has stopped")


def test_doctor(project, python):
    project.write("pass\n")
    got = project.darn("doctor", "--", python)
    assert got.returncode == 0, got.stdout + got.stderr
    assert "resumed" in got.stdout


def test_the_example_is_healed_with_no_help(project):
    examples = os.path.join(os.path.dirname(__file__), "..", "..", "examples", "orders")
    subprocess.run(["cp", "-R", examples, project.root], check=True)
    got = project.darn("run", "--", sys.executable, "job.py")
    assert got.returncode == 0, got.stderr
    assert got.stdout.splitlines()[-1] == "takings 117.50"
    assert (project.root / "ledger.txt").read_text() == "".join(f"opened {number}\n" for number in range(101, 107))
