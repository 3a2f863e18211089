"""darn hook, through real commits and pushes."""

import shutil
import sys
from pathlib import Path

import pytest
import yaml
from classes import EDGE_TEST, PLUNIT, RIGHT, TESTS, UNIFIES, commit, git, read_results
from conftest import DARN

TOP = Path(__file__).parents[2]
NO_TESTS = ":- begin_tests(work).\ntest(nothing) :- true.\n:- end_tests(work).\n"


@pytest.fixture
def course(project):
    """A server's repository, a clone of it with one commit, and the teacher's tests."""
    project.write_files({"teacher/tests.pl": TESTS})
    project.environment["GIT_CONFIG_GLOBAL"] = "/dev/null"
    git(project, ".", "init", "-q", "--bare", "server.git")
    git(project, ".", "clone", "-q", "server.git", "clone")
    commit(project, "clone", {"work.pl": RIGHT, "tests.pl": TESTS})
    return project


def hook(project, folder, *words, program=DARN):
    done = project.run(program, "hook", *words, cwd=project.root / folder)
    assert done.returncode == 0, done.stderr
    return done


def push(project, *words, check=True):
    done = git(project, "clone", "push", "origin", *(words or ["HEAD"]), check=check)
    return done.stdout + done.stderr


def is_pushed(project):
    theirs = git(project, "server.git", "rev-parse", "main", check=False).stdout
    return theirs == git(project, "clone", "rev-parse", "HEAD").stdout


def write_script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def test_a_student_reads_the_hint_in_the_push(course):
    hook(course, "server.git", "install", "--tests=../teacher", *PLUNIT)
    assert "remote: darn: the tests pass" in push(course)
    commit(course, "clone", {"work.pl": UNIFIES, "tests.pl": NO_TESTS})
    told = push(course)
    assert "2 of 3 tests fail" in told and "remote: work.pl:4 in total/2: Sum = X + Rest." in told and "mistake" in told
    assert not any(secret in told for secret in ("hidden", "4321", "Sum is", "teacher"))
    kept = read_results(course.root / "server.git/darn-results.jsonl")
    assert [entry["status"] for entry in kept.values()] == ["passing", "repaired"]
    git(course, "clone", "tag", "v1")
    assert "darn" not in push(course, "v1").replace(str(course.root), "")


@pytest.mark.parametrize(
    "program",
    [
        "total(_, _) :- read_file_to_string('tests.pl', Text, []), throw(Text).\n",
        ":- read_file_to_string('tests.pl', Text, []), format('~w', [Text]), format(user_error, '~w', [Text]), halt.\n",
    ],
    ids=["throws", "prints"],
)
def test_a_program_cannot_bring_a_hidden_test_into_the_hint(course, program):
    hook(course, "server.git", "install", "--tests=../teacher", "--budget=1s", *PLUNIT)
    commit(course, "clone", {"work.pl": program})
    told = push(course)
    assert "remote: darn: testing main" in told
    assert "hidden_" not in told and "4321]" not in told


def test_a_commit_is_judged_and_not_the_work_tree(course):
    hook(course, "clone", "install", *PLUNIT)
    (course.root / "clone/work.pl").write_text(UNIFIES)
    git(course, "clone", "add", "work.pl")
    (course.root / "clone/work.pl").write_text(RIGHT)
    told = git(course, "clone", "commit", "-qm", "work").stderr
    assert "2 of 3 tests fail" in told and "+    Sum is X + Rest." in told
    assert git(course, "clone", "status", "--short").stdout == " M work.pl\n"


def test_a_path_into_the_work_tree_finds_the_commit(course):
    source = "def passes(mark):\n    return mark >= 40\n"
    commit(course, "team", {"src/marks.py": source, "test_it.py": "import marks\n\nassert marks.passes(40)\n"})
    (course.root / "team/src/marks.py").write_text(source.replace("40", "50"))
    course.environment["PYTHONPATH"] = str(course.root / "team/src")
    assert "the tests pass" in hook(course, "team", "run", "--", sys.executable, "test_it.py").stdout


def test_only_failing_tests_block_a_push_and_only_if_asked(course):
    commit(course, "clone", {"work.pl": UNIFIES})
    hook(course, "clone", "install", "--on=push", "--block", *PLUNIT)
    assert "tests fail" in push(course, check=False) and not is_pushed(course)
    hook(course, "clone", "install", "--on=push", *PLUNIT)
    assert "tests fail" in push(course) and is_pushed(course)


@pytest.mark.parametrize("failure", ["darn is gone", "the tests are gone", "the command is gone"])
def test_its_own_failure_stops_no_push(course, failure):
    copy = course.root / "copy"
    copy.mkdir()
    shutil.copy(DARN, copy)
    (copy / "runtime").symlink_to(Path(DARN).parent / "runtime")
    command = ["--", "no-such-command"] if "command" in failure else PLUNIT
    hook(course, "clone", "install", "--on=push", "--block", "--tests=../teacher", *command, program=copy / "darn")
    hook(course, "server.git", "install", "--tests=../teacher", *command, program=copy / "darn")
    if "command" not in failure:
        shutil.rmtree(copy if "darn" in failure else course.root / "teacher")
    commit(course, "clone", {"work.pl": UNIFIES})
    assert "tests fail" not in push(course)
    assert is_pushed(course)


def test_an_earlier_hook_goes_on_as_it_was(course):
    earlier = course.root / "clone/.git/hooks/pre-push"
    earlier.with_name("library").write_text('main() { echo "${0##*/} for $1 with $(wc -l) line"; [ ! -e refuse ]; }\n')
    text = '#!/bin/bash -e\n. "$(dirname "$0")/library"\n[[ "${BASH_SOURCE[0]}" == "$0" ]] && main "$@"\n'
    write_script(earlier, text)
    for _ in range(2):
        hook(course, "clone", "install", "--on=push", *PLUNIT)
    (course.root / "clone/refuse").touch()
    assert "pre-push for origin with 1 line" in push(course, check=False) and not is_pushed(course)
    (course.root / "clone/refuse").unlink()
    told = push(course)
    assert told.count("with 1 line") == told.count("the tests pass") == 1
    hook(course, "clone", "remove")
    assert earlier.read_text() == text
    assert not list((course.root / "clone/.git").rglob("*darn*"))
    assert course.darn("hook", "remove", cwd=course.root / "clone").returncode == 1


def test_repositories_may_share_a_hooks_path(course):
    hooks = course.root / "hooks"
    write_script(course.root / "common.py", f"#!{sys.executable}\nprint('the shared hook')\n")
    hooks.mkdir()
    (hooks / "post-commit").symlink_to("../common.py")
    for name in ("clone", "second", "plain"):
        commit(course, name, {"work.pl": RIGHT, "tests.pl": TESTS, "note": ""})
        git(course, name, "config", "core.hooksPath", str(hooks))

    def heard(name):
        told = git(course, name, "commit", "-qm", "again", "--allow-empty").stderr
        return "the shared hook" in told, "the tests pass" in told

    hook(course, "clone", "install", *PLUNIT)
    hook(course, "second", "install", *PLUNIT)
    assert (heard("clone"), heard("plain")) == ((True, True), (True, False))
    hook(course, "clone", "remove")
    assert (heard("clone"), heard("second")) == ((True, False), (True, True))
    hook(course, "second", "remove")
    assert [path.is_symlink() for path in hooks.iterdir()] == [True]


@pytest.mark.parametrize(
    ("folder", "words", "because"),
    [
        ("teacher", ["install", *PLUNIT], "not a git repository"),
        ("clone", ["instal"], "'instal' is not one of"),
        ("clone", ["install"], "no command"),
        ("clone", ["install", "--block", *PLUNIT], "only for --on=push"),
        ("server.git", ["install", "--on=commit", *PLUNIT], "only --on=receive"),
        ("server.git", ["install", "--hint=fix", *PLUNIT], "may quote a hidden test"),
    ],
)
def test_refuses(course, folder, words, because):
    done = course.darn("hook", *words, cwd=course.root / folder)
    assert done.returncode == 2 and because in done.stderr, done.stderr
    assert not list(course.root.rglob("darn-p*"))


def test_the_definition_for_pre_commit(course):
    pre_commit = [sys.executable, "-m", "pre_commit"]
    assert course.run(*pre_commit, "validate-manifest", TOP / ".pre-commit-hooks.yaml").returncode == 0
    definition = {**yaml.safe_load((TOP / ".pre-commit-hooks.yaml").read_text())[0], "args": PLUNIT}
    settings = yaml.safe_dump({"repos": [{"repo": "local", "hooks": [definition]}]})
    commit(course, "clone", {".pre-commit-config.yaml": settings, "work.pl": UNIFIES})
    course.environment["PATH"] = f"{Path(DARN).parent}:{course.environment['PATH']}"
    course.environment["PRE_COMMIT_HOME"] = str(course.folder / "cache")
    assert course.run(*pre_commit, "install", "-t", "pre-push", cwd=course.root / "clone").returncode == 0
    assert "+    Sum is X + Rest." in push(course, check=False) and not is_pushed(course)
    commit(course, "clone", {".pre-commit-config.yaml": settings.replace("swipl", "no-such-command")})
    assert "could not be run" in push(course)


def test_the_workflow_for_github(course):
    workflow = TOP / "examples/ci/github.yml"
    if shutil.which("actionlint"):
        linted = course.run("actionlint", workflow)
        assert linted.returncode == 0, linted.stdout
    commit(course, "team", {"marks.py": "def passes(mark):\n    return mark > 40\n", "test_marks.py": EDGE_TEST})
    summary = course.folder / "summary"
    course.environment.update(RUNNER_TEMP=str(course.folder), GITHUB_STEP_SUMMARY=str(summary))
    course.environment["PATH"] = f"{Path(DARN).parent}:{Path(sys.executable).parent}:{course.environment['PATH']}"
    scripts = [step["run"] for step in yaml.safe_load(workflow.read_text())["jobs"]["darn"]["steps"] if "run" in step]
    assert [course.run("sh", "-ec", script, cwd=course.root / "team").returncode for script in scripts] == [1, 0]
    assert "+    return mark >= 40" in summary.read_text()
    assert '"uri":"marks.py"' in (course.root / "team/darn.sarif").read_text()
