"""A scripted model under darn fix and darn locate: the tree, feedback, edits, places and hints."""

import json

import pytest
from conftest import PYTEST
from java_projects import junit4, shop
from model_servers import KEY, block

ALONE = "--generators=model"
BEFORE = '''
    def initials(name):
        """The capitals of a name."""
        # one letter for each part
        return «name[0]→"".join(part[0].upper() for part in name.split())»
'''
FILES = {
    "names.py": BEFORE,
    "test_names.py": """
        from names import initials

        def test_one():
            assert initials("Q") == "Q"

        def test_three():
            assert initials("new south wales") == "NSW"
    """,
}
RIGHT = '"".join(part[0].upper() for part in name.split())'
FIX = block("return name[0]", f"return {RIGHT}")
WRONG = block("return name[0]", 'return "".join(part[0] for part in name.split())')
TREE = ["cause"] * 3 + ["score"] + ["location"] * 3 + ["score"]
BRANCH = ["strategy"] * 3 + ["score"] + ["patch"] * 3
GRADES = {
    "grades.py": "def passes(mark):\n    return mark «>→>=» 40\n",
    "test_grades.py": "from grades import passes\n\ndef test_it():\n    assert passes(40) and not passes(39)\n",
}


@pytest.fixture(autouse=True)
def files(project):
    project.write_files(FILES)


def thoughts():
    return {stage: [f"The {stage}, {n}." for n in "ABC"] * 3 for stage in ("cause", "location", "strategy")}


def favour_b(prompt):
    answers = prompt.split("Answer ")[1:-1]
    return "\n".join(f"**Answer {n}**: {9 if ', B.' in text else 2}/10" for n, text in enumerate(answers, 1))


def test_the_prompt_has_the_code_the_test_and_its_message(project, model):
    model.says(direct=FIX)
    project.assert_repaired(model.flag, ALONE, *PYTEST)
    for part in ("# one letter for each part", "def test_three():", "assert 'n' == 'NSW'"):
        assert part in model.prompts()[0]


def test_the_tree_follows_the_best_scored_thoughts(project, model):
    model.says(direct=WRONG, **thoughts(), score=favour_b, patch=[WRONG, FIX, FIX])
    project.assert_repaired(model.flag, ALONE, *PYTEST)
    assert model.purposes() == ["direct", *TREE, *BRANCH, "score"]
    for stage in ("cause", "location", "strategy"):
        assert f"The {stage}, B." in model.prompts("patch")[0]
    assert ", A." not in model.prompts("patch")[0]


def test_feedback_tells_how_a_patch_failed_and_comes_twice_at_most(project, model):
    model.says(**thoughts(), patch=WRONG)
    report = project.fix(model.flag, ALONE, *PYTEST)
    assert model.purposes() == ["direct", *TREE, *BRANCH * 3, "locate"]
    assert "'nsw' == 'NSW'" not in model.prompts("strategy")[0]
    for part in ('+    return "".join(part[0] for', "test_three fails", "'nsw' == 'NSW'"):
        assert part in model.prompts("strategy")[3]
        assert part in model.prompts("patch")[3]

    shown = json.loads(project.darn("show", "--json").stdout)
    assert (shown["id"], shown["outcome"]) == (report["id"], "declined")
    assert [each["prompt"] for each in shown["transcript"]] == model.prompts()
    assert "  < The cause, A." in project.darn("show", "--transcript").stdout
    assert f"{len(model.requests)} calls" in project.darn("show").stdout


def test_the_ablations(project, model):
    model.says(direct=[WRONG, WRONG, FIX])
    project.assert_repaired(model.flag, ALONE, "--no-tree", "--no-feedback", "--model-values=none", *PYTEST)
    assert model.purposes() == ["direct"] * 3
    assert len(set(model.prompts())) == 1
    assert "'n' ==" not in model.prompts()[0]


def test_it_is_not_asked_when_the_templates_are_sure(project, model):
    checks = "".join(f"def test_{n}():\n    assert double({n}) == {2 * n}\n" for n in (3, 5, 8, 13))
    project.files = {}
    project.write_files(
        {"it.py": "def double(n):\n    return n «+→*» 2\n", "test_it.py": f"from it import *\n{checks}"}
    )
    assert project.assert_repaired(model.flag, *PYTEST)["repair"]["confidence"] == "sure"
    assert not model.requests


def test_it_is_asked_when_the_templates_have_had_their_share(project, model):
    model.says(direct=FIX)
    assert project.assert_repaired(model.flag, "--budget=40s", *PYTEST)["repair"]["generator"] == "model"


def test_a_likely_patch_waits_for_the_model_and_stands_without_it(project, model):
    project.files = {}
    check = "from it import pick\n\ndef test_it():\n    assert pick(1, 2, 2) == 3\n"
    project.write_files({"it.py": "def pick(a, b, c):\n    return a + a\n", "test_it.py": check})
    report = project.fix(model.flag, "--confidence=any", "--model-calls=2", *PYTEST)
    assert (report["repair"]["generator"], model.purposes()[0]) == ("templates", "direct")

    model.says(direct=block("return a + a", "return b + a"))
    report = project.fix(model.flag, *PYTEST)
    assert "+    return b + a" in report["repair"]["diff"]


def test_sure_needs_two_samples_that_agree(project, model):
    model.says(direct=[FIX, "I cannot tell."])
    report = project.fix(model.flag, ALONE, "--no-tree", "--confidence=sure", *PYTEST)
    assert (report["exit"], report["partial"]["confidence"]) == (1, "likely")

    model.says(direct=[FIX, block("return name[0]", 'return "".join([w[0].upper() for w in name.split()])')])
    report = project.fix(model.flag, ALONE, "--no-tree", "--confidence=sure", *PYTEST)
    assert report["repair"]["confidence"] == "sure"


REPLIES = {
    "fenced, under its file": f"In `names.py`:\n```python\n{FIX}```\nThat is all.",
    "fenced within": block("```python\n        return name[0]\n```", f"```python\n        return {RIGHT}\n```"),
    "part of a line": block("name[0]", RIGHT),
    "with CRLF": FIX.replace("\n", "\r\n"),
    "after reasoning aloud": f"<think>{WRONG}</think>{FIX}",
    "a diff": f"```diff\n--- a/names.py\n+++ b/names.py\n@@ -9 +9 @@\n-    return name[0]\n+    return {RIGHT}\n```",
    "the function, without its comments": f"```python\ndef initials(name):\n    return {RIGHT}\n\nprint(1)\n```",
    "the old function, then the new": "```\ndef initials(name):\n    return name[0]\n```\nbecomes\n"
    f"```\n    def initials(name):\n        return {RIGHT}\n```",
    "bare code": f"def initials(name):\n    return {RIGHT}\n",
}


@pytest.mark.parametrize("form", REPLIES)
def test_the_forms_of_a_reply(project, model, form):
    model.says(direct=REPLIES[form])
    project.assert_repaired(model.flag, ALONE, "--model-calls=1", *PYTEST)


SHAPES = '''
    class Square:
        def area(self):
            return «2→4»

    class Line:
        def area(self):
            return «1→0»

        def about(self):
            return """no
    width""" + «"?"→"!"»
'''


def test_rewritten_methods_keep_to_their_classes_and_their_strings_stay(project, model):
    checks = "(Square().area(), Line().area(), Line().about()[:8], Line().about()[-1]) == (4, 0, 'no\\nwidth', '!')"
    project.write(names=SHAPES, test_names=f"from names import *\n\ndef test_it():\n    assert {checks}\n")
    classes = (
        "class Square:\n    def area(self):\n        return 4\n\nclass Line:\n    def area(self):\n        return 0"
    )
    model.says(direct=f'```\n{classes}\n```\n```\ndef about(self):\n    return """no\nwidth""" + "!"\n```')
    project.assert_repaired(model.flag, ALONE, "--model-calls=1", "--confidence=any", *PYTEST)


MISFITS = {
    "part of a word": block("ame[0]", "ame"),
    "a hunk with no place": "```diff\n@@ -0,0 +1 @@\n+import os\n"
    f"@@ -9 +9 @@\n-    return name[0]\n+    return {RIGHT}\n```",
}


@pytest.mark.parametrize("form", MISFITS)
def test_a_reply_that_does_not_fit_is_not_taken_in_part(project, model, form):
    model.says(direct=MISFITS[form])
    assert project.fix(model.flag, ALONE, "--model-calls=1", *PYTEST)["tried"] == 0


def test_lines_that_a_reply_only_trims_are_kept(project, model):
    project.write_files({"names.py": f"def initials(name): \t\n    name += ''  \n    return «name[0]→{RIGHT}»\n"})
    model.says(direct=f"```\ndef initials(name):\n    name += ''\n    return {RIGHT}\n```")
    project.assert_repaired(model.flag, ALONE, "--model-calls=1", *PYTEST)


def test_a_function_brings_its_helpers_and_imports(project, model):
    project.write_files(
        {
            "names.py": """
                «→import re
                def _parts(text):
                    return re.findall("[a-zA-Z]+", text)

                »def initials(name):
                    return «name[0]→"".join(p[0].upper() for p in _parts(name))»
            """
        }
    )
    model.says(
        direct='```python\nimport re\nimport sys\n\ndef _parts(text):\n    return re.findall("[a-zA-Z]+", text)\n\n'
        'def initials(name):\n    return "".join(p[0].upper() for p in _parts(name))\n\ndef main():\n    pass\n```'
    )
    project.assert_repaired(model.flag, ALONE, "--model-calls=1", *PYTEST)


@pytest.mark.parametrize("whole", [False, True])
def test_tabs_line_ends_and_other_bytes_are_kept(project, model, whole):
    old = b"# coding: latin-1\r\ndef initials(name):\r\n\tsign = '\xa3'\r\n\tif name:\r\n\t\treturn name[0]\r\n"
    (project.root / "names.py").write_bytes(old)
    new = f"    if name:\n        text = {RIGHT}\n        return text"
    function = f"```\ndef initials(name):\n    sign = '\ufffd'\n{new}\n```"
    model.says(direct=function if whole else block("    if name:\n        return name[0]", new))
    assert project.fix(model.flag, ALONE, "--apply", "--model-calls=1", *PYTEST)["exit"] == 0
    wanted = old.replace(b"return name[0]", f"text = {RIGHT}\r\n\t\treturn text".encode())
    assert (project.root / "names.py").read_bytes() == wanted


@pytest.mark.parametrize(
    ("file", "cause"),
    [("test_names.py", "is a test"), ("../outside.py", "is outside the project"), ("kept/../kept/k.py", "--exclude")],
)
def test_a_reply_can_edit_only_what_may_be_patched(project, model, file, cause):
    line = 'assert initials("new south wales") == "NSW"'
    project.write_files({"kept/k.py": line})
    (project.folder / "outside.py").write_text(line)
    model.says(direct=block(line, "pass", file))
    report = project.fix(model.flag, ALONE, "--no-tree", "--apply", "--exclude=kept/k.py", *PYTEST)
    assert (report["exit"], report["tried"]) == (1, 0)
    assert cause in report["notes"][0]


def test_no_secret_is_sent_and_no_patch_finds_the_key(project, model):
    project.write_files(
        {
            "names.py": """
                def initials(name):
                    password = "correct-horse"
                    return «name[0]→"".join(part[0].upper() for part in name.split())»
            """,
            "conftest.py": f"""
                import os
                assert {KEY[::-1]!r}[::-1] not in str(os.environ) + open("/proc/self/environ").read()
                assert os.environ["OPENAI_API_KEY"]
            """,
        }
    )
    model.says(direct=f'```\ndef initials(name):\n    password = "[redacted]"\n    return {RIGHT}\n```')
    project.assert_repaired(model.flag, ALONE, *PYTEST)
    assert "horse" not in model.prompts()[0]


LANGUAGES = {
    "c": (
        {
            "main.c": "#include <stdio.h>\n\nstatic int last(int n) {\n    return «n→n < 0 ? -n % 10 : n % 10»;\n}\n\n"
            'int main(void) {\n    int n;\n    scanf("%d", &n);\n    printf("%d\\n", last(n));\n}\n',
            **{f"cases/{n}.{end}": f"{text}\n" for n in (7, -123) for end, text in (("in", n), ("out", abs(n) % 10))},
        },
        ["--build=cc -o prog main.c", "--cases=cases", "--", "./prog"],
        "static int last(int n) {\n    return %s;\n}",
        ("n %% 10 +", "n < 0 ? -n % 10 : n % 10"),
        ("-123", "does not compile"),
    ),
    "java": (
        shop(
            "static int last(int n) {\n    return «n→Math.abs(n) % 10»;\n}",
            "assertEquals(7, Shop.last(7))",
            "assertEquals(3, Shop.last(-123))",
        ),
        junit4(),
        "static int last(int n) {\n    return %s;\n}",
        ("n % 10", "Math.abs(n) % 10"),
        ("Shop.last(-123)", "expected:<3> but was:<-3>"),
    ),
    "prolog": (
        {
            "work.pl": "last_digit(0, 0).\nlast_digit(N, D) :-\n    N =\\= 0,\n    D is «N→abs(N) mod 10».\n",
            "tests.pl": ":- begin_tests(work).\ntest(small, D == 7) :- last_digit(7, D).\n"
            "test(negative, D == 3) :- last_digit(-123, D).\n:- end_tests(work).\n",
        },
        ["--", "swipl", "-g", "run_tests", "-t", "halt", "work.pl", "tests.pl"],
        "last_digit(0, 0).\nlast_digit(N, D) :-\n    N =\\= 0,\n    D is %s.",
        ("N mod 10", "abs(N) mod 10"),
        ("last_digit(-123, D)", "work:negative fails"),
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.slow
def test_the_other_languages(project, model, language):
    files, command, definition, tries, (told, feedback) = LANGUAGES[language]
    project.files = {}
    project.write_files(files)
    model.says(direct=[f"```{language}\n{definition.replace('%s', code)}\n```" for code in tries])
    project.assert_repaired(model.flag, ALONE, "--no-tree", *command)
    assert told in model.prompts()[0]
    assert feedback in model.prompts()[1]


def test_the_model_is_fused_with_the_spectrum(project, model):
    project.write_files({"names.py": "def initials(name):\n    a = name\n    b = a[0]\n    c = b\n    return c\n"})
    flags = ["--json", model.flag, "--locators=spectrum,model", *PYTEST]
    for line in (3, 4):
        model.says(locate=f"Only one letter is taken.\n**Line:** names.py:{line}\nLine: names.py:99")
        report = json.loads(project.darn("locate", *flags).stdout)
        assert (report["locations"][0]["line"], len(report["locations"])) == (line, 5)
        assert "the model blames it" in report["locations"][0]["reason"]
        assert report["explanation"] == "Only one letter is taken."
    assert model.purposes() == ["locate"] * 2
    assert "3:     b = a[0]" in model.prompts()[0]


def test_the_model_alone_as_a_locator(project, model):
    model.says(locate="Line: 4")
    report = json.loads(project.darn("locate", "--json", model.flag, "--locators=model", *PYTEST).stdout)
    assert [place["line"] for place in report["locations"]] == [4]


def test_its_explanation_is_the_why_hint_unless_it_gives_the_fix(project, model):
    project.files = {}
    project.write_files(GRADES)
    flags = [model.flag, "--generators=templates", *PYTEST]
    model.says(hint="`mark > 40` leaves out a mark of exactly forty.")
    assert "model says `mark > 40` leaves out" in project.darn("fix", "--hint=why", *flags).stdout
    assert project.fix("--hint=where", *flags)["explanation"] is None

    model.says(hint="Write `mark>=40`.")
    done = project.darn("fix", "--hint=why", *flags)
    assert ">=" not in done.stdout + done.stderr
    assert "an operator is wrong" in done.stdout


def test_a_dry_run_prints_each_prompt_and_sends_none(project, model):
    del project.environment["OPENAI_API_KEY"]
    report = project.fix(model.flag, ALONE, "--model-dry-run", *PYTEST)
    for purpose in ("direct", "cause", "location", "strategy", "patch", "locate"):
        assert report["stderr"].count(f"would be sent to {model.spec} ({purpose})") == 1
    assert "return name[0]" in report["stderr"]
    assert (model.requests, report["model"]) == ([], None)


def test_prompts_of_the_users_own(project, model, tmp_path):
    project.write_files({"names.py": BEFORE.replace("one letter", "{{failure}}")})
    prompts = tmp_path / "prompts"
    prompts.mkdir()
    flags = [model.flag, ALONE, f"--prompts={prompts}", *PYTEST]
    project.assert_refused(*flags, because="has no prompt")
    (prompts / "direct.txt").write_text("Mend {{source}}")
    project.assert_refused(*flags, because=r"direct.txt has the hole \{\{source\}\}")
    (prompts / "direct.txt").write_text("\ufeffRéparez ce {{language}}:\r\n{{code}}")
    (prompts / "drect.txt").write_text("x")
    project.assert_refused(*flags, because="'drect.txt' is not the name of a prompt")
    (prompts / "drect.txt").unlink()
    model.says(direct=FIX)
    project.assert_repaired(*flags)
    assert model.prompts()[0].startswith("Réparez ce python:")
    assert "# {{failure}} for each part" in model.prompts()[0]


PARAMETERS = {
    "names.py": """
        class Login:
            def __init__(self, user, password):
                self.user, self.password = user, password

            def __repr__(self):
                raise SystemExit("a value's own code ran")

        def domain(login, password):
            parts = login.user.split("@")
            return parts[1]
    """,
    "test_names.py": """
        import pytest
        from names import Login, domain

        @pytest.mark.parametrize("login", [Login("guest", "hunter" * 2)])
        def test_domain(login):
            assert domain(login, login.password) == ""
    """,
}


@pytest.mark.parametrize("values", ["all", "shapes", "none"])
def test_a_failing_tests_values_are_sent_as_far_as_allowed(project, model, values):
    project.write_files(PARAMETERS)
    project.fix(model.flag, ALONE, "--no-tree", f"--model-values={values}", *PYTEST)
    prompt = model.prompts()[0]
    assert ("It last called domain with:\n    login = Login(user='guest'" in prompt) == (values == "all")
    assert ("parts = ['guest'] (list of length 1)" in prompt) == (values == "all")
    assert ("parts (list of length 1)" in prompt) == (values == "shapes")
    assert ("It stopped at names.py:10" in prompt) == (values != "none")
    assert "hunterhunter" not in prompt


def test_a_secret_that_was_cut_short_is_still_hidden(project, model):
    project.environment["SHOP_SECRET"] = "quiet-orange-meadow-lantern"
    test = "import os\n\ndef test_it():\n    raise ValueError('.' * 185 + os.environ['SHOP_SECRET'] + initials('a'))\n"
    project.write_files({"test_names.py": "from names import initials\n" + test})
    project.fix(model.flag, ALONE, "--no-tree", *PYTEST)
    assert "...[redacted]" in model.prompts()[0]
    assert "quiet-or" not in "".join(model.prompts())


def test_the_doctor_checks_a_models_settings_and_sends_nothing(project, model):
    assert "ok      model" in project.darn("doctor", model.flag).stdout
    del project.environment["OPENAI_API_KEY"]
    done = project.darn("doctor", "--model=openai:any")
    assert (done.returncode, model.requests) == (1, [])
    assert "FAILED  model" in done.stdout and "OPENAI_API_KEY" in done.stdout
