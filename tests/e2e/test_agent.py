"""The generator `agent`, with a scripted model; and the trace in the `model` generator's prompts."""

import os
import sys

import pytest
from conftest import PYTEST
from model_servers import KEY, block

ALONE = "--generators=agent"
FILES = {
    "rates.py": """
        API_KEY = "hunter2-hunter2"

        def discount(count):
            password = API_KEY.upper()
            rate = count // «100→10»
            return min(rate, 5)
    """,
    "orders.py": """
        from rates import discount

        def price(count):
            return count * (100 - discount(count))«→ // 100»
    """,
    "test_orders.py": """
        from orders import price

        def test_bulk():
            assert price(40) == 38 and price(400) == 380
    """,
}
FIRST = block("rate = count // 100", "rate = count // 10")
SECOND = block("return count * (100 - discount(count))", "return count * (100 - discount(count)) // 100")


@pytest.fixture(autouse=True)
def files(project):
    project.write_files(FILES)


def results(model):
    """What the agent was told at each turn, as its last prompt has it."""
    return [turn.partition("\nRESULT:\n")[2].strip() for turn in model.prompts("agent")[-1].split("\nYour turn ")[1:]]


def test_it_searches_reads_runs_debugs_and_edits_until_the_tests_pass(project, model):
    model.says(
        agent=[
            "Where is it defined?\nACTION: search def disc.*\nRESULT: made up",
            "**ACTION:** `read rates.py 3 6`",
            "ACTION: trace break discount if result == 0",
            FIRST,
            f"ACTION: shell {sys.executable} -c 'import rates; print(rates.discount(40))'",
            SECOND,
        ]
    )
    report = project.assert_repaired(model.flag, ALONE, *PYTEST)
    assert report["repair"]["generator"] == "agent"
    found, read, traced, judged, ran = results(model)
    assert found == "rates.py:3: def discount(count):"
    assert read.startswith("rates.py, lines 3 to 6 of 6") and "return min(rate, 5)" in read
    assert "rates.py:discount#1" in traced and "| rate = 0" in traced
    assert "rejected" in judged and "assert" in judged
    assert ran == "4\n\nThe command succeeds."
    assert not any("hunter2" in prompt.lower() for prompt in model.prompts())


def test_its_commands_cannot_touch_the_project_the_network_or_the_key(project, model):
    port = model.url.rpartition(":")[2]
    model.says(
        agent=[
            "ACTION: shell rm rates.py; echo made > made; env",
            f"ACTION: shell {sys.executable} -c \"import socket; socket.create_connection(('127.0.0.1', {port}))\"",
            "ACTION: read ../fix.py",
            "test_orders.py\n" + block("assert price(40) == 38 and price(400) == 380", "pass"),
            "ACTION: quit",
        ]
    )
    (project.folder / "fix.py").write_text("outside = True\n")
    assert project.fix(model.flag, ALONE, *PYTEST)["status"] == "unrepaired"
    _, connected, read, edited = results(model)
    assert "ConnectionRefusedError" in connected and "not a source file" in read and "is no edit" in edited
    assert sorted(set(os.listdir(project.root)) - {".darn"}) == sorted(FILES)
    assert not any(KEY in prompt for prompt in model.prompts())


def test_undo_takes_its_edits_back(project, model):
    wrong = block("return min(rate, 5)", "return 0")
    model.says(agent=[wrong, "ACTION: undo", FIRST, SECOND])
    project.assert_repaired(model.flag, ALONE, *PYTEST)


@pytest.mark.parametrize(
    "reply, flags, calls, words",
    [
        ("ACTION: search rate", ["--agent-turns=3"], 3, "see --agent-turns"),
        ("ACTION: search rate", ["--model-calls=2"], 2, "see --model-calls"),
        ("I am not sure.", [], 4, "no action"),
        ("ACTION: dance", [], 4, "no action"),
    ],
)
def test_it_keeps_to_its_limits(project, model, reply, flags, calls, words):
    model.says(agent=reply)
    report = project.fix(model.flag, ALONE, *flags, *PYTEST)
    assert len(model.prompts("agent")) == calls and words in report["stderr"]


def test_a_long_history_is_shortened_to_fit(project, model):
    model.context_tokens = 3000
    model.says(agent=[*["ACTION: shell seq 1000 1700"] * 6, FIRST, SECOND])
    project.assert_repaired(model.flag, ALONE, *PYTEST)


def test_it_runs_nothing_when_values_are_withheld(project, model):
    model.says(agent=["ACTION: shell echo $((6 * 7))", "ACTION: trace break discount", "ACTION: quit"])
    project.fix(model.flag, ALONE, "--model-values=shapes", *PYTEST)
    assert all("nothing may be run" in result for result in results(model))


def test_it_runs_only_when_it_is_named(project, model):
    project.fix(model.flag, "--budget=8s", "--no-tree", *PYTEST)
    assert "direct" in model.purposes() and "agent" not in model.purposes()


def test_it_heals_a_live_crash(project, model):
    project.write(
        """
        def describe(name, count):
            return name + ": " + «count→str(count)»

        for name, count in [("bolts", "few"), ("nuts", 12)]:
            print(describe(name, count))
        """
    )
    fix = block('return name + ": " + count', 'return name + ": " + str(count)')
    model.says(agent=[f"ACTION: trace start {sys.executable} job.py", "ACTION: trace break describe if error", fix])
    done = project.darn("run", model.flag, ALONE, "--confidence=likely", "--", sys.executable, "job.py")
    assert (done.returncode, done.stdout) == (0, "bolts: few\nnuts: 12\n"), done.stderr
    assert "count = 12" in results(model)[1]


@pytest.mark.parametrize("values, has_trace", [("all", True), ("shapes", False)])
def test_the_model_generator_is_shown_a_suspect_s_trace(project, model, values, has_trace):
    model.says(direct=FIRST + "\n" + SECOND)
    project.assert_repaired(model.flag, "--generators=model", f"--model-values={values}", *PYTEST)
    prompt = model.prompts("direct")[0]
    assert ("called by " in prompt and "  count = 40\n" in prompt) == has_trace
    assert "hunter2" not in prompt.lower()
