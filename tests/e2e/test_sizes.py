"""Sources that are huge, deep or odd are repaired, or passed over with a note; darn neither crashes nor hangs."""

import sys

import pytest
from conftest import DARN, PYTEST

CASES = ["--build=cc -w -o prog main.c", "--cases=cases", "--", "./prog"]
GRADES = "def passes(mark):\n    return mark «>→>=» 40\n"
TEST = "from grades import passes\n\ndef test_it():\n    assert passes(40) and passes(41) and not passes(39)\n"


def lay_c(project, extra):
    main = 'int main(void) {\n    int mark;\n    scanf("%d", &mark);\n    printf("%d\\n", passes(mark));\n}\n'
    source = f"#include <stdio.h>\n{extra}\nint passes(int mark) {{\n    return mark «>→>=» 40;\n}}\n{main}"
    cases = {f"cases/{n}.in": str(n) for n in (39, 40, 41)} | {f"cases/{n}.out": f"{n // 40}\n" for n in (39, 40, 41)}
    project.write_files({"main.c": source, **cases})


ODD_C = {
    "a sum of 20,000 terms": "int sum(int a) {\n    return a" + " + a" * 20_000 + ";\n}",
    "a declarator 5,000 deep": "int " + "*" * 5000 + "deep;",
    "a macro that names itself": "int tick(void);\n#define tick tick()",
}


@pytest.mark.parametrize("oddity", ODD_C)
@pytest.mark.slow
def test_odd_c_beside_the_fault(project, oddity):
    lay_c(project, ODD_C[oddity])
    project.assert_repaired(*CASES)


def test_a_list_100000_deep_in_a_file_that_is_not_run(project):
    project.write_files({"grades.py": GRADES, "test_grades.py": TEST})
    project.write_files({"table.py": "passes = " + "[" * 100_000 + "]" * 100_000 + "\n"})
    (project.folder / "bug.md").write_text("A mark of 40 does not pass in `passes`.")
    assert "grades.py" in project.darn("locate", f"--issue={project.folder / 'bug.md'}").stdout
    project.assert_repaired(*PYTEST)


def test_a_deep_prolog_term_beside_the_fault(project):
    tests = "test(a) :- small(3).\ntest(b) :- small(1).\ntest(c, fail) :- small(4).\n"
    project.write_files(
        {
            "work.pl": f"deep({'s(' * 3000}0{')' * 3000}).\nsmall(X) :- X «<→=<» 3.\n",
            "tests.pl": f":- begin_tests(work).\n{tests}:- end_tests(work).\n",
        }
    )
    project.assert_repaired("--", "swipl", "-g", "run_tests", "-t", "halt", "work.pl", "tests.pl")


def test_a_source_that_is_too_large_is_named(project):
    project.write_files({"grades.py": GRADES, "test_grades.py": TEST, "data.py": "#" * (17 << 20)})
    assert project.assert_repaired(*PYTEST)["notes"] == ["data.py is larger than 16 MiB, and is not patched"]


@pytest.mark.parametrize("flag", ["--candidate", "--issue"])
def test_an_endless_input_is_refused(project, flag):
    project.write_files({"grades.py": GRADES, "test_grades.py": TEST})
    project.assert_refused(f"{flag}=/dev/zero", *PYTEST, because="'/dev/zero' is larger than 64 MiB")


def test_a_reply_that_is_too_long_is_named(project):
    project.write_files({"grades.py": GRADES, "test_grades.py": TEST})
    report = project.fix("--generators=model", "--model-calls=1", "--model=cmd:yes | head -c 5000000", *PYTEST)
    assert report["status"] == "unrepaired" and "a reply ran to megabytes" in report["stderr"]


def test_json_that_is_too_deep_gets_an_error_and_the_server_goes_on(project):
    project.write(GRADES)
    lines = "[" * 100_000 + '\n{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n'
    first, second = project.darn("mcp", stdin=lines).stdout.splitlines()
    assert "maximum parsing depth" in first and '"result"' in second


def test_folders_that_a_test_nests_deeply_are_removed(project, tmp_path):
    nest = "import os\n\ndef test_nests():\n    here = os.getcwd()\n    for _ in range(1500):\n"
    nest += "        os.mkdir('d')\n        os.chdir('d')\n    os.chdir(here)\n    assert False\n"
    project.write_files({"grades.py": GRADES, "test_grades.py": TEST + nest})
    (tmp_path / "scratch").mkdir()
    project.environment["TMPDIR"] = str(tmp_path / "scratch")
    limited = ["sh", "-c", 'ulimit -n 512; exec "$@"', "sh"]
    done = project.run(*limited, DARN, "locate", "--locators=spectrum", "--", sys.executable, "-m", "pytest")
    assert done.returncode == 0, done.stderr
    assert list((tmp_path / "scratch").iterdir()) == []
