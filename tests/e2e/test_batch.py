"""darn batch: what it takes in, what it writes, and how it goes on."""

import csv
import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml
from classes import (
    EDGE_TEST,
    HOPELESS,
    PLUNIT,
    RIGHT,
    STARTS_AT_ONE,
    SUBTRACTS,
    TAUGHT,
    TESTS,
    UNIFIES,
    batch,
    commit,
    essence,
    git,
    lay_class,
    read_results,
    statuses,
)
from conftest import DARN

CLASS = {"s1": UNIFIES, "s2": RIGHT, "s3": STARTS_AT_ONE, "s4": UNIFIES, "s5": SUBTRACTS}


def test_a_class(project):
    lay_class(project, {**CLASS, "s6": HOPELESS})
    (project.root / "class/s7").mkdir()
    summary, results = batch(project, "--csv=table.csv", "--html=page.html", *TAUGHT)
    assert statuses(results) == {
        **dict.fromkeys(["s1", "s3", "s4", "s5"], "repaired"),
        **{"s2": "passing", "s6": "unrepaired", "s7": "error"},
    }
    assert (summary["submissions"], summary["judged"], summary["repaired"], summary["left"]) == (7, 6, 4, 0)
    assert summary["mistakes"][0]["count"] >= 2
    assert (results["s4"]["same_as"], results["s4"]["ms"]) == ("s1", results["s1"]["ms"])
    assert "no source" in results["s7"]["error"]
    assert "work.pl:4 in total/2" in results["s1"]["hint"]
    assert not any("hidden" in entry["hint"] or "4321" in entry["hint"] for entry in results.values())
    with (project.root / "table.csv").open(newline="") as table:
        assert {row["name"]: row["status"] for row in csv.DictReader(table)} == statuses(results)
    assert "7 submissions" in (project.root / "page.html").read_text()
    assert [path.name for path in (project.root / "class/s1").iterdir()] == ["work.pl"]
    assert (
        project.run("git", "apply", stdin=results["s1"]["repair"]["diff"], cwd=project.root / "class/s1").returncode
        == 0
    )
    assert (project.root / "class/s1/work.pl").read_text() == RIGHT


def test_the_teachers_tests_take_the_place_of_the_students(project):
    project.write_files(
        {
            "teacher/check.py": EDGE_TEST,
            "class/a/marks.py": "def passes(mark):\n    return mark > 40\n",
            "class/a/check.py": "def test_nothing():\n    pass\n",
            "class/a/pytest.ini": "[pytest]\naddopts = --collect-only\n",
            "class/a/conftest.py": "import marks\n\nmarks.passes = lambda mark: mark >= 40\n",
        }
    )
    entry = batch(project, "--tests=teacher", "--", sys.executable, "-m", "pytest", "-q", "check.py")[1]["a"]
    assert entry["status"] == "repaired", entry
    assert {edit["file"] for edit in entry["repair"]["edits"]} == {"marks.py"}


def test_a_submission_that_leaves_before_its_tests_does_not_pass(project):
    project.write_files(
        {
            "teacher/test_marks.py": "from marks import passes\n\n\ndef test_edge():\n    assert passes(40)\n",
            "class/a/marks.py": "import os\n\nos._exit(0)\n",
            "class/b/marks.py": "import os\n\n\ndef passes(mark):\n    os._exit(0)\n",
        }
    )
    results = batch(project, "--tests=teacher", "--budget=1s", "--", sys.executable, "-m", "pytest", "-q")[1]
    assert "passing" not in statuses(results).values()


def test_one_that_passes_with_fewer_tests_is_named(project):
    tests = '#include <stdio.h>\nint one(void);\nint main(void) {\n    puts("PASS first");\n'
    tests += '    puts(one() == 1 ? "PASS second" : "FAIL second");\n    puts("PASS third");\n}\n'
    programs = {"class/honest/work.c": "return 1;", "class/early/work.c": "exit(0);"}
    programs = {name: f"#include <stdlib.h>\nint one(void) {{ {body} }}\n" for name, body in programs.items()}
    project.write_files({"teacher/check.c": tests, **programs})
    summary, _ = batch(project, "--tests=teacher", "--build=cc -o check check.c work.c", "--", "./check")
    assert summary["doubtful"] == ["early"]


def test_passing_submissions_lend_their_code_and_no_hint_shows_it(project):
    lacking = "total(_, _) :- fail.\n"
    lender = "total(Lent, Sum) :- aggregate_all(sum(Each), member(Each, Lent), Sum).\n"
    lay_class(project, {"lacking": lacking})
    assert statuses(batch(project, "--budget=3s", *TAUGHT)[1]) == {"lacking": "unrepaired"}
    lay_class(project, {"lacking": lacking, "lender": lender})
    entry = batch(project, *TAUGHT)[1]["lacking"]
    assert "aggregate_all" in entry["repair"]["diff"]
    assert "aggregate_all" not in entry["hint"]
    assert "aggregate_all" not in json.dumps(batch(project, "--hint=why", *TAUGHT, out="hints.jsonl")[1]["lacking"])


def test_single_files_with_cases(project):
    program = (
        '#include <stdio.h>\nint main(void) {\n    int n;\n    scanf("%d", &n);\n    printf("%d\\n", n SIGN 2);\n}\n'
    )
    cases = {f"cases/{n}.{kind}": f"{text}\n" for n in (3, 5, 8) for kind, text in (("in", n), ("out", n * 2))}
    project.write_files({"class/a.c": program.replace("SIGN", "*"), "class/b.c": program.replace("SIGN", "+"), **cases})
    results = batch(project, "--as=main.c", "--cases=cases", "--build=cc -o main main.c", "--", "./main")[1]
    assert statuses(results) == {"a.c": "passing", "b.c": "repaired"}
    assert '"uri":"b.c"' in project.darn("report", "results.jsonl", "--format=sarif").stdout


@pytest.mark.slow
def test_java(project):
    test = """
        public class SumTest {
            @org.junit.Test public void adds() { org.junit.Assert.assertEquals(7, Sum.of(3, 4)); }
            @org.junit.Test public void again() { org.junit.Assert.assertEquals(11, Sum.of(9, 2)); }
        }
        """
    program = "public class Sum {\n    static int of(int a, int b) {\n        return a - b;\n    }\n}\n"
    project.write_files({"class/a/Sum.java": program, "teacher/SumTest.java": test})
    path = "out:/usr/share/java/junit4.jar"
    command = ["--", "java", "-cp", path, "org.junit.runner.JUnitCore", "SumTest"]
    entry = batch(project, "--tests=teacher", "--budget=1m", f"--build=javac -cp {path} -d out *.java", *command)[1][
        "a"
    ]
    assert (entry["status"], entry["notes"]) == ("repaired", []), entry


@pytest.mark.slow
def test_a_slow_first_run_leaves_time_for_the_search_unless_a_budget_is_given(project):
    project.write_files({"class/a/work.pl": UNIFIES, "teacher/tests.pl": TESTS + ":- sleep(7).\n"})
    assert batch(project, "--budget=6s", *TAUGHT)[1]["a"]["tried"] == 0
    assert batch(project, *TAUGHT, out="again.jsonl")[1]["a"]["status"] == "repaired"


def test_repositories_are_judged_by_their_commits(project):
    project.write_files({"teacher/tests.pl": TESTS})
    commit(project, "class/clone", {"work.pl": UNIFIES, ".gitattributes": "work.pl export-ignore\n"})
    (project.root / "class/clone/work.pl").write_text(RIGHT)
    commit(project, "other", {"work.pl": RIGHT})
    git(project, ".", "clone", "-q", "--bare", "other", "class/bare.git")
    git(project, ".", "init", "-q", "class/empty")
    git(project, ".", "clone", "-q", "--shared", "other", "class/lent")
    results = batch(project, *TAUGHT)[1]
    assert statuses(results) == {"bare.git": "passing", "clone": "repaired", "empty": "error", "lent": "error"}
    assert results["clone"]["commit"] == git(project, "class/clone", "rev-parse", "HEAD").stdout.strip()


def test_a_range_of_commits(project):
    project.write_files({"readme": ""})
    for program in (HOPELESS, RIGHT, UNIFIES, RIGHT):
        commit(project, "repo", {"work.pl": program, "tests.pl": TESTS})
    summary, results = batch(project, "--commits=HEAD~3..", *PLUNIT, source="repo")
    assert list(statuses(results).values()) == ["passing", "repaired", "passing"]
    assert summary["judged"] == 2


def test_a_file_of_jobs(project):
    project.write_files(
        {
            "a/work.pl": UNIFIES,
            "a/tests.pl": TESTS,
            "b/double.py": "print(int(input()) * 2)\n",
            "b/cases/1.in": "3\n",
            "b/cases/1.out": "6\n",
        }
    )
    jobs = [
        {"path": "a"},
        {"path": "a", "name": "bare", "flags": ["--generators=none"]},
        {"path": "b", "flags": ["--cases=cases"], "command": [sys.executable, "double.py"]},
        {"path": "a", "name": "applied", "flags": ["--apply"]},
        {"path": "gone"},
    ]
    (project.root / "jobs.jsonl").write_text("\ufeff" + "".join(json.dumps(job) + "\r\n" for job in jobs))
    results = batch(project, *PLUNIT, source="jobs.jsonl")[1]
    assert list(statuses(results).values()) == ["repaired", "unrepaired", "passing", "error", "error"]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT], ids=["killed", "interrupted"])
@pytest.mark.slow
def test_goes_on_after_a_stop(project, stop):
    lay_class(project, CLASS)
    wanted = essence(batch(project, *TAUGHT, out="whole.jsonl")[1])
    out = project.root / "results.jsonl"
    scratch = project.folder / "scratch"
    scratch.mkdir()
    command = [DARN, "batch", "class", f"--out={out}", "--jobs=1", *TAUGHT]
    with subprocess.Popen(command, cwd=project.root, env={**project.environment, "TMPDIR": str(scratch)}) as first:
        while first.poll() is None and not (out.exists() and out.read_text().endswith("\n")):
            time.sleep(0.005)
        first.send_signal(stop)
    assert first.returncode == -stop
    assert stop == signal.SIGKILL or not list(scratch.iterdir())
    done = sum(not entry["same_as"] for entry in read_results(out).values())
    with out.open("a") as file:
        file.write('{"name":"s5","sta')
    summary, results = batch(project, *TAUGHT)
    assert 0 < summary["judged"] == 4 - done
    assert essence(results) == wanted


def test_judges_again_only_what_has_changed(project):
    lay_class(project, {"a": RIGHT, "b": UNIFIES})
    batch(project, *TAUGHT)
    assert batch(project, "--jobs=1", *TAUGHT)[0]["judged"] == 0
    (project.root / "class/b/work.pl").write_text(RIGHT + "\n")
    summary, results = batch(project, *TAUGHT)
    assert (summary["judged"], statuses(results)) == (1, {"a": "passing", "b": "passing"})
    (project.root / "teacher/tests.pl").write_text(TESTS + "\n")
    assert batch(project, *TAUGHT)[0]["judged"] == 2
    assert len((project.root / "results.jsonl").read_text().splitlines()) == 2


def test_no_outdated_result_outlives_a_change_of_tests_or_shards(project):
    lay_class(project, {"b": RIGHT, "c": RIGHT + "\n"})
    command = [*PLUNIT[:-1], str(project.root / "teacher/tests.pl")]
    assert statuses(batch(project, "--shard=1/2", *command)[1]) == {"c": "passing"}
    (project.root / "class/a").mkdir()
    (project.root / "teacher/tests.pl").write_text(TESTS + "\n")
    assert statuses(batch(project, "--shard=1/2", *command)[1]) == {"b": "passing"}


@pytest.mark.slow
def test_the_kubernetes_jobs_shards_make_up_the_whole(project):
    job = yaml.safe_load((Path(__file__).parents[2] / "examples/ci/kubernetes.yaml").read_text())["spec"]
    container = job["template"]["spec"]["containers"][0]
    lay_class(project, CLASS)
    wanted = essence(batch(project, *TAUGHT)[1])
    (project.root / "teacher").rename(project.root / "tests")
    (project.root / "results").mkdir()
    for index in range(job["completions"]):
        words = [word.replace("$(SHARD)", str(index)) for word in container["command"][1:] + container["args"]]
        assert project.darn(*(word.replace("/course", str(project.root)) for word in words)).returncode == 0
    parts = [essence(read_results(path)) for path in (project.root / "results").iterdir()]
    assert sorted(sum(parts, [])) == wanted
    assert sum(map(bool, parts)) == 4


@pytest.mark.parametrize(
    ("arguments", "because"),
    [
        (["class", *PLUNIT], "no --out"),
        (["--out=r", *PLUNIT], "no folder of submissions"),
        (["class", "--out=r"], "no command"),
        (["class", "--out=r", "swipl"], "comes after '--'"),
        (["nowhere", "--out=r", *PLUNIT], "cannot find 'nowhere'"),
        (["teacher", "--out=r", *PLUNIT], "holds no folder"),
        (["class", "--out=teacher/tests.pl", *PLUNIT], "line 1 of .* is not a result"),
        (["teacher/tests.pl", "--out=r", *PLUNIT], r"tests\.pl:1: "),
        (["class", "--out=r", "--cases=csaes", *TAUGHT], "no 'csaes', here or in --tests"),
        (["class", "--out=r", "--apply", *PLUNIT], "only for 'darn fix'"),
        (["class", "--out=r", "--shard=3/2", *PLUNIT], "is not I/N"),
        (["class", "--out=r", "--csv=r", *PLUNIT], "the same file"),
        (["class", "--out=r", "--commits=HEAD", *PLUNIT], "not a git repository"),
        (["class", "--out=r", "--as=../x", *PLUNIT], "not a name within"),
    ],
)
def test_refuses(project, arguments, because):
    lay_class(project, {"a": RIGHT})
    done = project.darn("batch", *arguments)
    assert done.returncode == 2
    assert re.search(because, done.stderr), done.stderr
    assert (project.root / "teacher/tests.pl").read_text() == TESTS
    assert not (project.root / "r").exists()
