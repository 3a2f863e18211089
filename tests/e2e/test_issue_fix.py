"""darn fix from a bug report, and the model's part in locating. The model is scripted."""

import json
import re
import sys

import pytest
from conftest import PYTEST
from model_servers import KEY, Raw, block
from reports import JAVA, PROLOG, PYTHON, C, files_of, first, issue, locate

REPORT = "Shipping prices give a KeyError for a destination in capitals, such as FR."
RIGHT = block("code = country", "code = country.lower()")
RIGHT_AGAIN = block("code = country", "code = (country.lower( ))  # any case")
ODD = block("code = country", "code = country[:2].casefold()")
BREAKING = block("return TABLE[code]", "return 3 if code == 'FR' else 0")
USELESS = block("code = country", "code = country.strip()")
TEST = "```python\nfrom shop.rates import look_up\nassert look_up('FR') == 3\n```"
NO_REASONING = "--locators=report,stack,spectrum"
LABELS = {
    "labels.py": """
        def label(name, count):
            return name + ": " + «count→str(count)»
    """,
    "test_labels.py": """
        from labels import label

        def test_text():
            assert label("a", "b") == "a: b"

        def test_unrelated():
            assert False
    """,
}
CRASH = "A number gives a TypeError.\n\n```python\nfrom labels import label\nprint(label('pens', 3))\n```"


@pytest.fixture
def shop(project):
    project.write_files(PYTHON.files)
    return project


def fix(project, model, *flags):
    return project.fix(issue(project, REPORT), model.flag, NO_REASONING, *flags)


def test_templates_repair_an_example_that_crashes(project):
    project.write_files(LABELS)
    report = project.assert_repaired(issue(project, CRASH), "--run-snippets", *PYTEST)
    assert report["reproduction"]["by"] == "example"
    assert "the project's 1 passing test still passes" in report["checked"]
    assert "Bug report: A number gives" in project.darn("log").stdout
    assert sorted(path.name for path in project.root.iterdir()) == [".darn", *LABELS]


@pytest.mark.slow
def test_a_change_that_merely_stops_a_crash_is_shown_and_not_taken(project):
    project.write_files(JAVA.files)
    report = project.fix(issue(project, JAVA.example), "--run-snippets", "--apply")
    assert (report["status"], report["applied"], report["partial"]["confidence"]) == ("unrepaired", False, "any")


def test_without_being_asked_it_runs_nothing_and_says_what_would_help(project):
    project.write_files(LABELS)
    done = project.darn("fix", issue(project, CRASH))
    assert (done.returncode, done.stdout) == (1, "")
    assert "--run-snippets" in done.stderr and "labels.py:2" in done.stderr


@pytest.mark.parametrize(
    ("report", "note"),
    [
        (CRASH.replace("TypeError", "KeyError"), "not the error in the report"),
        (CRASH.replace("from labels import label", "import labels"), "not in the project's code"),
    ],
)
def test_an_example_that_fails_for_another_reason_reproduces_nothing(project, report, note):
    project.write_files(LABELS)
    found = project.fix(issue(project, report), "--run-snippets")
    assert (found["status"], found["reproduction"], found["tried"]) == ("unrepaired", None, 0)
    assert note in found["notes"][0]


def test_a_patch_that_breaks_a_passing_test_is_not_the_repair(project):
    project.write_files({**LABELS, "labels.py": "def label(name, count):\n    return «name + ': ' + count→name»\n"})
    flags = (issue(project, CRASH), "--run-snippets", "--generators=none", f"--candidate={project.diff()}")
    assert project.fix(*flags)["status"] == "repaired"
    found = project.fix(*flags, *PYTEST)
    assert found["status"] == "unrepaired" and "it breaks test_labels" in found["stderr"]
    assert found["checked"] is None


def test_cases_guard_a_patch_too(project):
    project.write_files({"labels.py": "def label(name, count):\n    return «name + ': ' + count→name»\n"})
    project.write_files({"show.py": "import labels\nprint(labels.label('a', input()))\n"})
    project.write_files({"cases/b.in": "b\n", "cases/b.out": "a: b\n"})
    flags = (issue(project, CRASH), "--generators=none", f"--candidate={project.diff()}", "--cases=cases")
    found = project.fix(*flags, "--", sys.executable, "show.py")
    assert found["status"] == "unrepaired" and "it breaks b" in found["stderr"]


def test_tests_that_show_nothing_are_refused(project):
    project.write_files(LABELS)
    project.assert_refused(issue(project, CRASH), "--run-snippets", "--", "false", because="no test is seen to pass")


def test_a_model_s_test_confirms_the_patch_with_most_votes(shop, model):
    useless_tests = ["```python\nimport nowhere\n```", "```python\nimport shop\nassert shop\n```"]
    model.says(
        reproduce=[*useless_tests, TEST], direct=[*[USELESS] * 4, *[BREAKING] * 4, ODD, RIGHT, RIGHT_AGAIN, RIGHT]
    )
    report = shop.assert_repaired(issue(shop, REPORT), model.flag, NO_REASONING, "--generators=model", *PYTEST)
    assert report["reproduction"]["by"] == "model" and "look_up('FR')" in report["stderr"]
    assert "in 3 of its 12 samples" in report["repair"]["summary"]
    assert model.purposes() == ["reproduce"] * 3 + ["direct"] * 12


def test_a_test_that_misuses_the_code_reproduces_nothing(shop, model):
    model.says(reproduce=TEST.replace("'FR'", "[]"), direct=block("code = country", "code = country or 'fr'"))
    report = fix(shop, model, "--samples=1")
    assert (report["status"], report["reproduction"]) == ("unconfirmed", None)
    assert "not the error in the report" in report["notes"][0]


def test_a_model_is_no_way_round_run_snippets(shop, model):
    model.says(reproduce=TEST, direct=RIGHT)
    report = shop.fix(issue(shop, f"{REPORT}\n{TEST}"), model.flag, NO_REASONING, "--samples=1")
    assert report["status"] == "unconfirmed" and "reproduce" not in model.purposes()


def test_patches_that_differ_only_in_punctuation_do_not_share_votes(shop, model):
    head, tail = (block("code = country", f"code = country[{part}]") for part in (":2", "2:"))
    model.says(direct=[tail, head, head])
    best = fix(shop, model, "--samples=1")["partial"]
    assert "country[:2]" in best["diff"] and "in 2 of its 3" in best["summary"]


def test_the_samples_see_three_widths(shop, model):
    body = "".join(f"    step_{n} = {n}\n" for n in range(30))
    others = "".join(f"def other_{n}():\n    return {n}\n\n" for n in range(200))
    shop.write_files({PYTHON.file: f"{others}def look_up(country):\n{body}    code = country\n    return code\n"})
    model.says(direct=RIGHT)
    fix(shop, model, "--samples=1", f"--at={PYTHON.file}:632")
    seen = [tuple(part in prompt for part in ("step_29", "step_0 ", "other_0")) for prompt in model.prompts("direct")]
    assert seen == [(True, True, False), (True, False, False), (True, True, True)]
    assert all(REPORT in prompt for prompt in model.prompts())


def test_a_patch_that_nothing_reproduced_is_unconfirmed(shop, model):
    model.says(direct=[*[BREAKING] * 5, block("code = country", "code = (country"), ODD, RIGHT])
    done = shop.darn("fix", issue(shop, REPORT), model.flag, NO_REASONING, "--apply", *PYTEST)
    assert (done.returncode, done.stdout) == (1, "")
    assert "unconfirmed: nothing reproduced the bug" in done.stderr and "+    code = country.lower()" in done.stderr
    assert "lower" not in (shop.root / PYTHON.file).read_text()
    assert "unconfirmed" in shop.darn("show").stdout
    assert shop.darn("apply", re.search(r"darn apply (\d+)", done.stderr)[1]).returncode == 0
    assert "lower" in (shop.root / PYTHON.file).read_text()


def test_confidence_any_takes_it_and_it_is_still_labelled(shop, model):
    model.says(direct=RIGHT)
    report = fix(shop, model, "--confidence=any", "--apply")
    assert (report["exit"], report["status"], report["applied"]) == (0, "unconfirmed", True)
    assert "none of the project's tests was run" in report["checked"]


def test_a_test_that_no_patch_passes_confirms_nothing_and_costs_no_second_ballot(shop, model):
    model.says(reproduce=TEST.replace("== 3", "== 12345"), direct=RIGHT)
    report = fix(shop, model, "--generators=model", "--no-feedback", *PYTEST)
    assert (report["status"], report["repair"]) == ("unconfirmed", None)
    assert "no patch passes the test" in report["checked"] and len(model.prompts("direct")) == 12


def test_the_model_hears_which_test_its_patch_broke(shop, model):
    model.says(direct=[*[BREAKING] * 3, RIGHT])
    report = fix(shop, model, "--samples=1", *PYTEST)
    assert "it breaks test_shop" in model.prompts("direct")[3] and "lower" in report["partial"]["diff"]


@pytest.mark.parametrize(
    ("sample", "test", "patch"),
    [
        (
            C,
            '```c\n#include <assert.h>\n#include "stats.h"\n'
            "int main(void) { int m[] = {1, 2}; assert(mean(m, 2) == 2); }\n```",
            block("return sum / count;", "return (sum + count / 2) / count;"),
        ),
        (
            JAVA,
            "```java\npublic class T { public static void main(String[] a) {\n"
            'assert com.example.Names.initial(" b").equals("B"); } }\n```',
            block("return name.substring(0, 1).toUpperCase();", "return name.trim().substring(0, 1).toUpperCase();"),
        ),
        (PROLOG, "```prolog\n?- mean([1, 2], 2).\n```", block("Mean is Sum / Count.", "Mean is round(Sum / Count).")),
    ],
    ids=["c", "java", "prolog"],
)
@pytest.mark.slow
def test_a_model_s_test_and_patch_in_each_other_language(project, model, sample, test, patch):
    project.write_files(sample.files)
    model.says(reproduce=test, direct=patch)
    report = project.fix(issue(project, sample.words), model.flag, NO_REASONING, "--generators=model", "--samples=1")
    assert (report["status"], report["reproduction"]["by"]) == ("repaired", "model"), report["stderr"]


def explanation(prompt):
    subject = re.search(r"the job of (.*), and could", prompt)[1]
    return f"GUILTY is {subject}." if subject in ("shop/mail.py", "greeting in shop/mail.py") else f"Not {subject}."


def ranking(prompt):
    return "Ranking: " + re.search(r"^(\d+)\. .*GUILTY", prompt, re.M)[1]


def test_the_model_picks_explains_and_ranks_files_then_elements_then_lines(shop, model):
    model.says(
        files="1. `shop/mail.py`\n2. no/such.py", explain=explanation, rank=ranking, locate="Odd.\nLine: mail.py:4"
    )
    found = locate(shop, PYTHON.words, model.flag)
    assert (*first(found), found["locations"][0]["line"]) == ("shop/mail.py", "greeting", 4)
    assert [each["explanation"] for each in found["files"]] == ["GUILTY is shop/mail.py.", "Not shop/rates.py."]
    assert re.fullmatch("files( explain)+ rank( explain)+ rank locate", " ".join(model.purposes()))
    assert not any("def " in prompt for prompt in model.prompts("rank"))
    assert "the model says: GUILTY is greeting" in shop.darn("locate", issue(shop, PYTHON.words), model.flag).stdout


@pytest.mark.parametrize(
    "reply",
    [
        "**Ranking:** 2 > 1\n\nSince shop/rates.py only looks up.",
        "2, 1",
        "Ranking:\n1. `shop/mail.py`: it greets\n2. shop/rates.py",
        "Ranking: 2. shop/mail.py: It does 1 thing.",
    ],
)
def test_the_forms_of_a_ranking(shop, model, reply):
    model.says(files="shop/mail.py", rank=reply)
    assert files_of(locate(shop, PYTHON.words, model.flag)) == ["shop/mail.py", "shop/rates.py"]


@pytest.mark.parametrize("reply", ["I cannot tell.", Raw(401, "no")])
def test_a_model_that_does_not_help_leaves_the_ranking(shop, model, reply):
    model.says(otherwise=reply)
    report = PYTHON.words + " The total too."
    found = locate(shop, report, model.flag)
    assert found["locations"] == locate(shop, report)["locations"] and found["notes"]


@pytest.mark.parametrize("model", ["openai", "ollama", "server"], indirect=True)
def test_embeddings_add_a_file_and_can_rank_the_explanations(shop, model):
    shop.write_files({f"shop/prices_{n}.py": "def shipping_price(destination):\n    return 1\n" for n in range(40)})
    model.embedding = lambda text: (
        [1, 0] if "GUILTY" in text or "defines: greeting" in text or "wrong" in text else [1, 3]
    )
    model.says(explain=explanation)
    report = PYTHON.words + " Dear."
    assert files_of(locate(shop, report)).index("shop/mail.py") > 3
    found = locate(shop, report, model.flag, f"--embedder={model.spec}", "--rank-by=embedding")
    assert first(found) == ("shop/mail.py", "greeting"), found["notes"]
    assert "rank" not in model.purposes()


def test_an_embedder_that_fails_is_named_and_the_rest_goes_on(shop, model):
    found = locate(shop, PYTHON.words, model.flag, "--embedder=cmd:echo {}")
    assert first(found) == (PYTHON.file, PYTHON.element) and "there are no embeddings" in found["notes"][0]


def test_secrets_in_a_report_are_not_sent(shop, model):
    model.embedding = lambda text: [1]
    report = f"{PYTHON.words}\nI run it with password=hunter2hunter2 and {KEY}"
    locate(shop, report, model.flag, f"--embedder={model.spec}")
    assert {"embeddings", "explain"} <= set(model.purposes())
    assert not any("hunter2" in prompt or KEY in prompt for prompt in model.prompts())


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--rank-by=embedding"], "needs an --embedder"),
        (["--embedder=ollama:x"], "and there is none"),
        (["--model=cmd:true", "--embedder=anthropic:x"], "gives no embeddings"),
        (["--tasks=x"], "--issue is for one report"),
        (["--repos=."], "only for --tasks"),
    ],
)
def test_flags_that_do_not_fit_are_named(shop, flags, cause):
    shop.assert_refused(issue(shop, REPORT), *flags, because=cause)


def commit(project):
    project.run("git", "add", ".")
    project.run("git", "-c", "user.name=a", "-c", "user.email=a@example.org", "commit", "-qm", "a")
    return project.run("git", "rev-parse", "HEAD").stdout.strip()


@pytest.fixture
def tasks(project):
    """The bug is in an earlier commit only."""
    project.write_files(LABELS)
    project.run("git", "init", "-q")
    task = {"instance_id": "a-1", "repo": "acme/project", "base_commit": commit(project), "problem_statement": CRASH}
    (project.root / "labels.py").write_text("def other():\n    return 'a number'\n")
    later = {**task, "instance_id": "a-2", "base_commit": commit(project)}
    lost = {**task, "instance_id": "a-3", "base_commit": "0" * 40}
    (project.folder / "tasks.jsonl").write_text("".join(json.dumps(each) + "\n" for each in (task, lost, later)))
    return f"--tasks={project.folder / 'tasks.jsonl'}"


def test_tasks_give_predictions_for_their_own_commits(project, tasks):
    done = project.darn("fix", tasks, f"--repos={project.folder}", "--run-snippets")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(each["instance_id"], each["status"], bool(each["model_patch"])) for each in lines] == [
        ("a-1", "repaired", True),
        ("a-3", "error", False),
        ("a-2", "unrepaired", False),
    ]
    assert done.returncode == 2 and "a-3: cannot check out" in done.stderr
    assert {each["model_name_or_path"] for each in lines} == {"darn"}
    assert project.run("git", "status", "--porcelain", "--ignored").stdout == ""
    project.run("git", "checkout", "-q", "HEAD~")
    assert project.run("git", "apply", stdin=lines[0]["model_patch"]).returncode == 0
    assert "str(count)" in (project.root / "labels.py").read_text()


def test_tasks_can_be_located(project, tasks):
    lines = [json.loads(line) for line in project.darn("locate", tasks).stdout.splitlines()]
    assert [[each["element"] for each in line["elements"][:1]] for line in lines] == [["label"], [], ["other"]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "not JSON"),
        ('{"instance_id": "a"}', "no text under 'repo'"),
        (json.dumps(dict.fromkeys(["instance_id", "repo", "base_commit", "problem_statement"], "-x")), "no commit's"),
    ],
)
def test_a_line_that_is_no_task_is_named(shop, line, cause):
    (shop.folder / "tasks.jsonl").write_text(f"\n{line}\n")
    shop.assert_refused(f"--tasks={shop.folder / 'tasks.jsonl'}", because=f"tasks.jsonl:2: .*{cause}")
