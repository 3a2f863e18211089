"""Each way of installing heals a program from another folder, for an ordinary user, with the checkout gone."""

import os
import pwd
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from conftest import CHECKOUT

pytestmark = [pytest.mark.slow, pytest.mark.unchecked, pytest.mark.timeout(1800)]
# The system's, since another user may not be let into ours.
PYTHON = "/usr/bin/python3"


def run(command, folder, **options):
    done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done


@pytest.fixture
def folder():
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


@pytest.fixture
def clone(folder):
    """Of the work tree as it is."""
    clone = folder / "darn"
    for name in run("git ls-files --cached --others --exclude-standard", CHECKOUT).stdout.splitlines():
        if (CHECKOUT / name).exists():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, clone / name)
    run("git init -q && git add . && git -c user.name=test -c user.email=test@localhost commit -qm all", clone)
    return clone


def environment_in(folder):
    run(f"{PYTHON} -m venv venv", folder)
    return {**os.environ, "PATH": f"{folder}/venv/bin:{os.environ['PATH']}"}


def assert_heals(prefix, folder):
    shutil.rmtree(folder / "darn")
    home = folder / "home"
    shutil.copytree(CHECKOUT / "examples" / "orders", home)
    (home / "work.pl").write_text("small(X) :- X < 3.\n")
    (home / "tests.pl").write_text(
        ":- begin_tests(work).\ntest(a) :- small(3).\ntest(b) :- small(1).\ntest(c, fail) :- small(4).\n"
        ":- end_tests(work).\n"
    )
    options = {"env": {"HOME": str(home), "PATH": f"{prefix}/bin:/usr/bin:/bin"}}
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        run(f"chown -R {nobody.pw_uid} .", home)
        options.update(user=nobody.pw_uid, group=nobody.pw_gid, extra_groups=[])
    done = run("darn run -- python3 job.py", home, **options)
    assert "darn: healed KeyError" in done.stderr and "takings" in done.stdout
    assert "job.py" in run("darn apply", home, **options).stdout
    assert "darn: " not in run("python3 job.py", home, **options).stderr
    assert "slip#" in run("echo break slip | darn trace -- python3 job.py", home, **options).stdout
    repair = "darn fix --budget=20s -- swipl -g run_tests -t halt work.pl tests.pl"
    assert "+small(X) :- X =< 3." in run(repair, home, **options).stdout
    (home / "check.sh").write_text("echo quiet >/dev/null && echo done >/dev/stderr && python3 job.py\n")
    assert "nothing to repair" in run("! darn fix -- sh check.sh", home, **options).stderr
    assert "--on-crash" in run("man darn", home, **options).stdout
    assert (prefix / "share/bash-completion/completions/darn").exists()


def test_pip_from_a_folder(folder, clone):
    run("pip install .", clone, env=environment_in(folder))
    assert_heals(folder / "venv", folder)


def test_pip_from_git(folder, clone):
    run('pip install "git+file://$PWD"', clone, env=environment_in(folder))
    assert_heals(folder / "venv", folder)


def test_a_wheel_needs_no_tool_and_no_library(folder, clone):
    environment = environment_in(folder)
    run("make wheel", clone, env=environment)
    run("pip install build/dist/darn_repair-*.whl", clone, env={"PATH": f"{folder}/venv/bin", "PIP_NO_INDEX": "1"})
    needed = run("readelf -d venv/bin/darn venv/lib/darn/runtime/*/*.so | grep -o 'library: .*'", folder).stdout
    assert {line.split("[")[1].split(".")[0].split("-")[0] for line in needed.splitlines()} <= {"libc", "libm", "ld"}
    assert_heals(folder / "venv", folder)


def test_make_install(folder, clone):
    shutil.copytree(CHECKOUT / "build" / "downloads", clone / "build" / "downloads")
    run("make install PREFIX=~/.local", clone, env={**os.environ, "HOME": str(folder)})
    assert_heals(folder / ".local", folder)
