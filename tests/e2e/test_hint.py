"""darn fix --hint, and the languages in darn doctor."""

import json
import os
import shutil

import pytest
from conftest import PYTEST
from java_projects import junit4, shop

GRADES = {
    "grades.py": "def passes(mark):\n    # forty is enough\n    return mark «>→>=» 40\n",
    "test_grades.py": """
        from grades import passes

        def test_at_the_bound():
            assert passes(40)

        def test_around_it():
            assert passes(41) and not passes(39)
    """,
}
OPERATOR = "an operator is wrong, or what it works on"
LANGUAGES = {
    "python": (GRADES, PYTEST, "grades.py:3 in passes: return mark > 40"),
    "c": (
        {
            "main.c": '#include <stdio.h>\nint main(void) {\n    int n;\n    scanf("%d", &n);\n'
            '    printf("%d\\n", n «+→*» 3);\n}\n',
            **{f"cases/{n}.{end}": f"{text}\n" for n in (2, 5) for end, text in (("in", n), ("out", n * 3))},
        },
        ["--build=cc -o prog main.c", "--cases=cases", "--", "./prog"],
        'main.c:5 in main: printf("%d\\n", n + 3);',
    ),
    "java": (
        shop(
            "static int thrice(int n) {\n    return n «+→*» 3;\n}",
            "assertEquals(6, Shop.thrice(2))",
            "assertEquals(15, Shop.thrice(5))",
        ),
        junit4(),
        "Shop.java:5 in Shop.thrice: return n + 3;",
    ),
    "prolog": (
        {
            "work.pl": "thrice(N, M) :-\n    M is N «+→*» 3.\n",
            "tests.pl": ":- begin_tests(work).\ntest(two, M == 6) :- thrice(2, M).\n"
            "test(five, M == 15) :- thrice(5, M).\n:- end_tests(work).\n",
        },
        ["--", "swipl", "-g", "run_tests", "-t", "halt", "work.pl", "tests.pl"],
        "work.pl:2 in thrice/2: M is N + 3.",
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.slow
def test_why_gives_the_place_and_the_kind_of_mistake(project, language):
    files, command, place = LANGUAGES[language]
    project.write_files(files)
    done = project.darn("fix", "--hint=why", *command)
    mistake = "an operator or a comparison is not the right one" if language == "prolog" else OPERATOR
    assert (done.returncode, done.stdout) == (0, f"{place}\n  mistake    {mistake}\n"), done.stderr


def test_where_gives_nothing_else_away(project):
    project.write_files(GRADES)
    done = project.darn("fix", "--hint=where", *PYTEST)
    assert (done.returncode, done.stdout) == (0, "grades.py:3 in passes: return mark > 40\n")
    report = project.fix("--hint=where", *PYTEST)
    assert report["hint"] == {"places": [{"file": "grades.py", "line": 3, "element": "passes"}], "mistake": None}
    for telling in (">=", "39", "operator"):
        assert telling not in done.stderr + json.dumps({**report, "locations": None})
    assert not (project.root / ".darn").exists()


def test_each_of_two_faults_has_its_place(project):
    project.write_files(
        {**GRADES, "grades.py": "def passes(mark)«→:»\n    # forty is enough\n    return mark «>→>=» 40\n"}
    )
    hint = project.fix("--hint=why", *PYTEST)["hint"]
    assert [place["line"] for place in hint["places"]] == [1, 3]
    assert "not well formed" in hint["mistake"]
    assert OPERATOR in hint["mistake"]


def test_without_a_repair_it_says_that_it_guesses(project):
    project.write_files(GRADES)
    done = project.darn("fix", "--hint=why", "--generators=none", *PYTEST)
    assert done.returncode == 1
    assert done.stdout.startswith("grades.py:3")
    assert "mistake" not in done.stdout
    assert "only suspects" in done.stderr


@pytest.mark.parametrize("flag", ["--apply", "--patch=fix.diff"])
def test_what_would_show_the_patch_is_refused(project, flag):
    project.write_files(GRADES)
    project.assert_refused("--hint=why", flag, *PYTEST, because="would give away the patch")


def test_doctor_says_how_to_install_what_is_missing(project, tmp_path):
    project.write_files(GRADES)
    tools = tmp_path / "bin"
    tools.mkdir()
    (tools / "python3").symlink_to(os.path.realpath(PYTEST[1]))
    (tools / "cc").symlink_to(shutil.which("cc"))
    (tools / "javac").write_text("#!/bin/sh\necho javac 10.0.2\n")
    (tools / "javac").chmod(0o755)
    bare = {**project.environment, "PATH": str(tools)}
    done = project.darn("doctor", "--json", env=bare)
    languages = {each["name"]: each for each in json.loads(done.stdout)["languages"]}
    assert done.returncode == 0
    assert {name: each["ready"] for name, each in languages.items()} == {
        "python": True,
        "c": True,
        "java": False,
        "prolog": False,
    }
    assert "javac 10.0.2 is too old; install a JDK, 11 or later" in languages["java"]["detail"]
    assert "apt install swi-prolog-nox" in languages["prolog"]["detail"]
    assert project.fix(*PYTEST, env=bare)["status"] == "repaired"
    assert all(each["ready"] for each in json.loads(project.darn("doctor", "--json").stdout)["languages"])
