"""darn fix on Python: each kind of fault, and each way of running tests."""

import sys

import pytest
from conftest import PYTEST, quick_only

# A module with its fix inside it, and the assertions of its tests, one test a line.
FAULTS = {
    "a comparison": (
        "def adult(age):\n    return age «>→>=» 18\n",
        ["adult(18) is True", "adult(17) is False", "adult(19) is True", "adult(18.5) and not adult(17.5)"],
    ),
    "precedence": (
        "def mean(a, b):\n    return «a + b→(a + b)» / 2\n",
        ["mean(2, 4) == 3", "mean(0, 4) == 2", "mean(5, 8) == 6.5"],
    ),
    "a variable": (
        "def cost(width, height):\n    return 2 * width + 3 * «width→height»\n",
        ["cost(2, 3) == 13", "cost(4, 4) == 20", "cost(7, 2) == 20"],
    ),
    "a constant": (
        "MINUTES = «61→60»\n\n\ndef in_minutes(hours):\n    return hours * MINUTES\n\n\n"
        "def in_hours(minutes):\n    return minutes / MINUTES\n",
        ["in_minutes(2) == 120", "in_hours(30) == 0.5"],
    ),
    "the order of arguments": (
        "def split(total, parts):\n    return divmod(«parts, total→total, parts»)\n",
        ["split(7, 2) == (3, 1)", "split(20, 6) == (3, 2)"],
    ),
    "a callee": (
        "def cheapest(prices):\n    return «max→min»(prices)\n",
        ["cheapest([3, 1, 2]) == 1", "cheapest([5, 9]) == 5", "cheapest([4]) == 4"],
    ),
    "off by one": (
        "def up_to(last):\n    return list(range(1, last«→ + 1»))\n",
        ["up_to(3) == [1, 2, 3]", "up_to(1) == [1]", "up_to(0) == []"],
    ),
    "a regular expression": (
        'import re\n\n\ndef numbers(text):\n    return re.findall(r"\\d«→+»", text)\n',
        ["numbers('a12 b3') == ['12', '3']", "numbers('x') == []", "numbers('400') == ['400']"],
    ),
    "a message": (
        'def greet(name):\n    return f"«Helo→Hello», {name}!"\n',
        ["greet('Ann') == 'Hello, Ann!'", "greet('Bo') == 'Hello, Bo!'"],
    ),
    "a missing return": (
        "def double(items):\n    doubled = [2 * item for item in items]\n    «→return »sorted(doubled)\n",
        ["double([2, 1]) == [2, 4]", "double([]) == []"],
    ),
    "a missing statement": (
        "def unique(items):\n    seen = set()\n    kept = []\n    for item in items:\n        if item in seen:\n"
        "            continue\n«→        seen.add(item)\n»        kept.append(item)\n    return kept, len(seen)\n",
        ["unique([1, 1, 2]) == ([1, 2], 2)", "unique([]) == ([], 0)", "unique([3, 4, 3]) == ([3, 4], 2)"],
    ),
    "a statement in the wrong block": (
        "def total(items):\n    result = 0\n    for item in items:\n        result += item\n«    →»    return result\n",
        ["total([1, 2, 3]) == 6", "total([]) == 0", "total([4]) == 4"],
    ),
    "a shared default": (
        "def tagged(tag, tags=«[]→None»):\n«→    if tags is None:\n        tags = []\n»    tags.append(tag)\n"
        "    return tags\n",
        ["tagged(1) == [1] and tagged(2) == [2]", "tagged(2, [1]) == [1, 2]", "(lambda a: tagged(1, a) is a)([])"],
    ),
    "two faults": (
        "def area(w, h):\n    return w «+→*» h\n\n\ndef is_square(w, h):\n    return w «!=→==» h\n",
        ["area(2, 3) == 6", "area(5, 1) == 5", "is_square(2, 2) is True", "is_square(2, 3) is False"],
    ),
    "a syntax error": ("def sign(n):\n    if n < 0«→:»\n        return -1\n    return 1\n", ["sign(-2) == -1"]),
    "a syntax error and then a fault": (
        "def area(w, h)«→:»\n    return w «+→*» h\n",
        ["area(2, 3) == 6", "area(5, 1) == 5"],
    ),
}

ADULT = FAULTS["a comparison"]


def write(project, source, checks):
    tests = "".join(f"\n\ndef test_{number}():\n    assert {check}\n" for number, check in enumerate(checks))
    project.write_files({"subject.py": source, "test_it.py": f"from subject import *\n{tests}"})


@pytest.mark.parametrize("fault", quick_only(FAULTS, 4))
def test_repairs(project, fault):
    write(project, *FAULTS[fault])
    project.assert_repaired(*PYTEST)


def test_unittest_on_each_version(project, python):
    methods = "".join(
        f"    def test_{n}(self):\n        self.assertTrue({check})\n" for n, check in enumerate(ADULT[1])
    )
    tests = f"import unittest\nfrom ages import *\n\nclass Ages(unittest.TestCase):\n{methods}"
    project.write_files({"ages.py": ADULT[0], "test_ages.py": tests})
    report = project.assert_repaired("--", python, "-m", "unittest")
    assert (report["tests"], [test["name"] for test in report["failing"]]) == (4, ["test_ages.Ages.test_0"])


@pytest.mark.slow
def test_cases_of_a_script(project):
    cases = {"1.in": "2 3\n", "1.out": "6\n", "2.in": "5 1\n", "2.out": "5\n"}
    script = "a, b = map(int, input().split())\nprint(a «+→*» b)\n"
    project.write_files({"area.py": script, **{f"cases/{name}": text for name, text in cases.items()}})
    project.assert_repaired("--cases=cases", "--", sys.executable, "area.py")


def test_any_command_works_through_its_exit_status(project):
    check = f'[ "$({sys.executable} -c "import ages; print(*map(ages.adult, (17, 18, 17.5)))")" = "False True False" ]'
    project.write_files({"ages.py": ADULT[0], "check.sh": check})
    report = project.assert_repaired("--confidence=any", "--", "sh", "check.sh")
    assert "needs a whole run" in report["stderr"]


def test_stdout_is_a_diff_and_nothing_changes_until_it_is_applied(project):
    write(project, *ADULT)
    source = project.root / "subject.py"
    before = source.read_text()
    done = project.darn("fix", f"--patch={project.folder / 'found.diff'}", *PYTEST)
    assert (done.returncode, source.read_text()) == (0, before), done.stderr
    assert done.stdout == (project.folder / "found.diff").read_text()
    assert sorted(path.name for path in project.root.iterdir()) == [".darn", "subject.py", "test_it.py"]
    assert project.run("git", "apply", "--check", "-", stdin=done.stdout).returncode == 0

    assert "repaired" in project.darn("show").stdout
    assert project.darn("apply").returncode == 0
    assert ">= 18" in source.read_text()
    assert project.darn("revert").returncode == 0
    assert source.read_text() == before


def test_rivals_are_told_apart_by_an_input(project):
    write(project, "def pick(a, b, c, d):\n    return a + a\n", ["pick(1, 2, 2, 2) == 3"])
    unsure = project.fix(*PYTEST)
    assert (unsure["exit"], unsure["repair"], unsure["partial"]["confidence"]) == (1, None, "any")
    assert "--confidence=any" in unsure["stderr"]

    report = project.fix("--confidence=any", *PYTEST)
    difference = report["difference"]
    assert report["exit"] == 0
    assert difference["input"].startswith("pick(")
    assert difference["repair"] != difference["rival"]


def test_without_a_full_repair_it_shows_the_best_and_the_suspects(project):
    write(project, FAULTS["a variable"][0], ["cost(2, 3) == 13", "cost(7, 2) == 20", "cost(1, 1) == 'one'"])
    report = project.fix("--budget=5s", *PYTEST)
    assert (report["exit"], report["status"], report["partial"]["mends"]) == (1, "unrepaired", 2)
    assert report["locations"][0]["element"] == "cost"


def test_a_candidate_is_judged_like_any_other(project):
    write(project, *ADULT)
    report = project.assert_repaired("--generators=none", f"--candidate={project.diff()}", *PYTEST)
    assert (report["repair"]["generator"], report["tried"]) == ("given", 1)

    write(project, "def adult(age):\n    return age «>→<» 18\n", ADULT[1])
    report = project.fix("--generators=none", f"--candidate={project.diff()}", *PYTEST)
    assert report["exit"] == 1
    assert "was not taken" in report["stderr"]


def test_genetic_alone_works_with_whole_statements(project):
    source = "def price(net):\n    net += 5\n«    net = 0\n→»    return net\n"
    write(project, source, ["price(1) == 6", "price(10) == 15"])
    assert project.assert_repaired("--generators=genetic", *PYTEST)["repair"]["generator"] == "genetic"


@pytest.mark.slow
def test_the_corpus_supplies_what_the_project_lacks(project, tmp_path):
    source = "def is_leap(year):\n    if year % 4 == 0«→ and (year % 100 != 0 or year % 400 == 0)»:\n"
    years = {1900: False, 2000: True, 2024: True, 2023: False, 2100: False, 1600: True, 1700: False, 1996: True}
    write(
        project, source + "        return True\n    return False\n", [f"is_leap({y}) is {a}" for y, a in years.items()]
    )
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    (corpus / "old.py").write_text("def f(y):\n    if y % 4 == 0 and (y % 100 != 0 or y % 400 == 0):\n        pass\n")
    project.assert_repaired(f"--corpus={corpus}", *PYTEST)


def test_a_patch_that_passes_only_when_warm_is_refused(project):
    write(project, *ADULT)
    hook = "import sys\n\ndef pytest_sessionfinish(session):\n    session.exitstatus = 1\n"
    project.write_files({"conftest.py": hook})
    report = project.fix("--budget=15s", *PYTEST)
    assert report["exit"] == 1
    assert "on a clean copy" in report["partial"]["refusal"]


@pytest.mark.slow
def test_a_patch_that_spoils_the_process_does_not_hide_the_repair(project):
    source = """
        STATE = {"rate": 3}

        def charge(units, spare):
            STATE["rate"] = STATE["rate"] * 1
            return STATE["rate"] * «spare→units»
    """
    write(project, source, ["charge(2, 9) == 6", "charge(5, 1) == 15", "charge(7, 4) == 21"])
    project.assert_repaired(*PYTEST)
