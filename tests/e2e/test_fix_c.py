"""darn fix on C: programs with cases, and projects with their own builds."""

import pytest

CASES = ["--build=cc -o prog main.c", "--cases=cases", "--", "./prog"]
HEAD = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\n"

# A program with its fix inside it, and what it should print for each input.
FAULTS = {
    "a bound": (
        'int main(void) {\n    int n, sum = 0;\n    scanf("%d", &n);\n    for (int i = 1; i «<→<=» n; i++)\n'
        '        sum += i;\n    printf("%d %d\\n", n, sum);\n}\n',
        {"3": "3 6", "0": "0 0", "5": "5 15"},
    ),
    "an unset variable": (
        "static int word(void) {\n    int count«→ = 0»;\n    while (getchar() > 32)\n        count++;\n"
        '    return count;\n}\n\nint main(void) {\n    printf("%d\\n", word() + 10 * word());\n}\n',
        {"ab ab": "22", "abc abc": "33"},
    ),
    "a macro": (
        '#define SQUARE(x) «x * x→((x) * (x))»\n\nint main(void) {\n    int n;\n    scanf("%d", &n);\n'
        '    printf("%d %d\\n", SQUARE(n + 1), 100 / SQUARE(n));\n}\n',
        {"2": "9 25", "5": "36 4"},
    ),
    "a conversion": (
        'int main(void) {\n    int a, b;\n    scanf("%d %d", &a, &b);\n'
        '    printf("%.2f\\n", (double)«(a / b)→a / b»);\n}\n',
        {"1 2": "0.50", "6 3": "2.00", "7 4": "1.75"},
    ),
    "an endless loop": (
        'int main(void) {\n    unsigned n, digits = 0;\n    scanf("%u", &n);\n    while (n) {\n        n «%=→/=» 10;\n'
        '        digits++;\n    }\n    printf("%u\\n", digits);\n}\n',
        {"123": "3", "7": "1", "0": "0", "4001": "4"},
    ),
    "a missing break": (
        "int main(void) {\n    switch (getchar()) {\n    case 'a':\n        puts(\"first\");\n«→        break;\n»"
        '    default:\n        puts("other");\n    }\n    puts("done");\n}\n',
        {"a": "first\ndone", "b": "other\ndone"},
    ),
    "a message": (
        'int main(void) {\n    int n;\n    scanf("%d", &n);\n    printf("%d is the «anser→answer»\\n", n);\n}\n',
        {"4": "4 is the answer", "2": "2 is the answer"},
    ),
    "a missing semicolon": ('int main(void) {\n    int n = 4«→;»\n    printf("%d\\n", n);\n}\n', {"": "4"}),
    "a missing brace": (
        'int main(void) {\n    for (int i = 0; i < 2; i++) {\n        puts("a");\n«→    }\n»    puts("b");\n}\n',
        {"": "a\na\nb"},
    ),
}

LIBRARY = {
    "range.h": "int in_range(int value, int limit);\n",
    "range.c": """
        #include "range.h"

        int in_range(int value, int limit) {
            if (value < LOWEST)
                return 0;
            return value «<=→<» limit;
        }
    """,
    "test_range.c": """
        #include "range.h"
        #include <stdio.h>

        static int count, failures;

        static void check(int holds, const char *name) {
            printf("%s %d - %s\\n", holds ? "ok" : "not ok", ++count, name);
            failures += !holds;
        }

        int main(void) {
            check(in_range(0, 3) && in_range(2, 3), "inside");
            check(!in_range(-1, 3), "below");
            check(!in_range(3, 3), "at the limit");
            check(!in_range(0, 0), "empty");
            check(!in_range(4, 3), "above");
            return failures > 0;
        }
    """,
    "Makefile": "test_range: test_range.c range.c\n\t$(CC) -DLOWEST=0 -o $@ $^\n\ncheck: test_range\n\t./test_range\n",
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.13)
        project(range C)
        enable_testing()
        add_executable(test_range test_range.c range.c)
        target_compile_definitions(test_range PRIVATE LOWEST=0)
        add_test(NAME range COMMAND test_range)
    """,
}


def write(project, program, cases):
    files = {"main.c": HEAD + program}
    for number, (given, wanted) in enumerate(cases.items()):
        files.update({f"cases/{number}.in": f"{given}\n", f"cases/{number}.out": f"{wanted}\n"})
    project.files.update(files)
    project.lay()


@pytest.mark.parametrize("fault", FAULTS)
def test_repairs(project, fault):
    write(project, *FAULTS[fault])
    project.assert_repaired(*CASES)


@pytest.mark.parametrize(
    "command",
    [
        ["--build=make", "--", "./test_range"],
        ["--", "make", "check"],
        ["--build=cmake -S . -B out && cmake --build out", "--", "ctest", "--test-dir", "out"],
    ],
    ids=["tap", "make", "ctest"],
)
def test_projects_are_built_with_their_own_flags(project, command):
    project.write_files(LIBRARY)
    report = project.assert_repaired(*command)
    assert [test["name"] for test in report["failing"]] == ["at the limit", "empty"]
    assert not {"test_range", "out"} & {path.name for path in project.root.iterdir()}


@pytest.mark.slow
def test_results_in_junit_xml(project):
    report_as_xml = """
        ./test_range | sed -E 's|^ok [0-9]+ - (.*)|<testcase name="\\1"/>|
            s|^not ok [0-9]+ - (.*)|<testcase name="\\1"><failure/></testcase>|' > body
        echo "<testsuite>$(cat body)</testsuite>" > report.xml
        ! grep -q failure body
    """
    project.write_files({**LIBRARY, "check.sh": report_as_xml})
    report = project.assert_repaired("--build=make", "--results=report.xml", "--", "sh", "check.sh")
    assert (report["tests"], len(report["failing"])) == (5, 2)


def test_a_patch_may_not_pass_by_undefined_behaviour(project):
    program = "int main(void) {\n    int big = 2147483647;\n    printf(\"%d\\n\", big + «0→getchar() - '0'»);\n}\n"
    write(project, program, {"1": "-2147483648"})
    report = project.fix("--generators=none", f"--candidate={project.diff()}", *CASES)
    assert report["exit"] == 1
    assert "undefined behaviour" in report["stderr"]


def test_a_difference_in_blanks_is_named_and_can_be_allowed(project):
    write(project, 'int main(void) {\n    puts("a  b ");\n}\n', {"": "a b"})
    assert "differs only in blanks" in project.darn("locate", "--locators=spectrum", *CASES).stderr
    project.assert_refused("--compare=blanks", *CASES, because="nothing to repair")
    project.assert_refused("--compare=diff -w", *CASES, because="nothing to repair")
    project.assert_refused("--compare=match:[a-z]", *CASES, because="nothing to repair")
    project.assert_refused("--compare=no-such-program", *CASES, because="gave no verdict")


def test_an_expected_output_whose_last_line_is_not_ended_is_named(project):
    write(project, 'int main(void) {\n    puts("wrong");\n}\n', {"": "right"})
    locate = ["locate", "--locators=spectrum"]
    assert "a .out file does not" not in project.darn(*locate, *CASES).stderr
    (project.root / "cases/0.out").write_text("right")
    assert "a .out file does not" in project.darn(*locate, *CASES).stderr
    assert "a .out file does not" not in project.darn(*locate, "--compare=blanks", *CASES).stderr


def test_line_ends_are_not_compared(project):
    write(project, 'int main(void) {\n    puts("a");\n}\n', {"": "a\r"})
    project.assert_refused(*CASES, because="nothing to repair")


def test_a_build_that_was_already_broken(project):
    write(project, *FAULTS["a bound"])
    done = project.assert_refused("--build=cc -o prog main.c -lmissing", *CASES[1:], because="build is broken already")
    assert "-lmissing" in done.stderr


@pytest.mark.slow
def test_a_flood_is_named(project):
    program = 'int main(void) {\n    for (int i = 0; i < 2; i«--→++»)\n        printf("%100000d\\n", i);\n}\n'
    write(project, program, {"": "0\n1"})
    report = project.assert_repaired("--compare=blanks", *CASES)
    assert report["failing"][0]["status"] == "flooded"
