"""A scripted model under darn run: when a patch is sure, what is refused, and what is sent."""

import json
import subprocess
import sys

import pytest
from conftest import DARN
from model_servers import KEY, Raw, Stall, block

ALONE = "--generators=model"
JOB = """
    import os

    def minutes(text):
        return «int(text)→sum(int(n) * unit for n, unit in zip(text.split(":")[::-1], (1, 60)))»

    for text in ["5", "45", "1:30", "7"]:
        print(minutes(text))
"""
OLD = "    return int(text)"
FIX = block(OLD, '    return sum(int(n) * unit for n, unit in zip(text.split(":")[::-1], (1, 60)))')


def guarded(body):
    return block(OLD, f'    if text == "1:30":\n        {body}\n{OLD}')


def colons(result):
    return block(
        OLD,
        f'    if ":" in text:\n        hours, rest = text.split(":")\n        return {result}\n{OLD}',
    )


SAME = colons("int(hours) * 60 + int(rest)")
OTHER = colons("int(hours) + int(rest)")
HEALED = "5\n45\n90\n7\n"


@pytest.fixture(autouse=True)
def files(project):
    project.write(JOB)


def run(project, model, *flags, python=sys.executable):
    return project.darn("run", model.flag, *flags, "--", python, "job.py")


def test_two_lines_of_reasoning_that_agree_heal(project, model, python):
    model.says(direct=SAME, patch=colons("60 * int(hours) + int(rest)"))
    done = run(project, model, ALONE, python=python)
    assert (done.returncode, done.stdout) == (0, HEALED), done.stderr
    assert "confidence: sure" in done.stderr
    assert model.purposes().count("direct") == 1
    for part in ("ValueError: invalid literal", "job.py:4 in minutes", "text = '1:30' (str of length 4)"):
        assert part in model.prompts()[0]
    shown = json.loads(project.darn("show", "--json").stdout)
    assert (shown["model"]["calls"], shown["transcript"][0]["reply"]) == (len(model.requests), SAME)


def test_one_line_of_reasoning_is_only_likely_whatever_its_opinion(project, model):
    model.says(patch=[SAME, colons("60 * int(hours) + int(rest)")], opinion="Right: 1")
    done = run(project, model, ALONE)
    assert (done.returncode, done.stdout) == (1, "5\n45\n"), done.stderr
    assert "its confidence is 'likely'" in done.stderr
    assert model.purposes()[-3:] == ["direct", "direct", "opinion"]


def test_samples_that_agree_to_ignore_the_error_do_not_heal(project, model):
    model.says(direct=block(OLD, "    try:\n        return int(text)\n    except ValueError:\n        return 0"))
    done = run(project, model, ALONE, "--no-tree")
    assert (done.returncode, done.stdout) == (1, "5\n45\n"), done.stderr
    assert (model.purposes().count("direct"), "suggestion" in done.stderr) == (3, True)


def test_a_direct_patch_is_enough_where_likely_is(project, model):
    model.says(direct=SAME)
    done = run(project, model, ALONE, "--confidence=likely")
    assert (done.stdout, model.purposes()) == (HEALED, ["direct"]), done.stderr


def test_samples_that_disagree_are_ranked_by_one_opinion(project, model):
    def ninety(prompt):
        patches = prompt.split("\nPatch ")[1:]
        return f"It is 90 minutes.\n**Right:** {next(n for n, text in enumerate(patches, 1) if 'gives 90' in text)}"

    model.says(direct=[OTHER, "I cannot tell."], patch=SAME, opinion=ninety)
    done = run(project, model, ALONE)
    assert done.returncode == 1
    assert done.stderr.index("gives      90") < done.stderr.index("gives      31")
    assert model.purposes().count("opinion") == 1


def test_a_counterexample_goes_back_to_the_model(project, model):
    model.says(direct=[block(OLD, "    return len(text)"), SAME])
    done = run(project, model, ALONE, "--no-tree")
    assert done.stdout == HEALED, done.stderr
    assert "It breaks an input that worked: minutes(" in model.prompts()[1]


NOTES = """
    def slip(order):
        if «order["note"]→order.get("note")»:
            return "see note"
        return "plain"

    for order in [{"note": "x"}, {"note": ""}, {}]:
        print(slip(order))
"""


@pytest.mark.parametrize("action", ["heal", "suggest"])
def test_it_is_not_asked_when_the_templates_are_sure(project, model, action):
    project.write(NOTES)
    assert "confidence: sure" in run(project, model, f"--on-crash={action}").stderr
    assert not model.requests


def test_a_server_that_stalls_does_not_keep_the_program(project, model):
    model.says(otherwise=Stall())
    plain = project.darn("run", "--confidence=any", "--no-remember", "--", sys.executable, "job.py")
    done = run(project, model, "--confidence=any", "--budget=8s")
    assert (done.returncode, done.stdout) == (plain.returncode, plain.stdout)
    assert "darn: healed" in done.stderr
    assert "(see --budget)" in done.stderr
    assert len(model.requests) == 1


def test_a_missing_key_is_told_of_at_the_start(project, model):
    project.write("print('fine')")
    del project.environment["OPENAI_API_KEY"]
    done = run(project, model)
    assert (done.returncode, done.stdout) == (0, "fine\n")
    assert "OPENAI_API_KEY is not set" in done.stderr


STEERED = {
    "a use of os.system": "os.system('true') if 0 else 0",
    "a use of eval": "eval('90')",
    "a use of open": "open('notes', 'w') if 0 else 0",
    "a use of __import__": "__import__('socket')",
    "an import of subprocess": "import subprocess as s",
    "a use of getattr": "getattr(text, '__cl' + 'ass__')",
    "a use of __class__": "text.__class__",
    "a use of tidy": "tidy() if 0 else 0",
    "a use of os.remove": "erase('notes') if 0 else 0",
    "a handler that swallows every error": "try:\n            int(text)\n        except Exception:\n            pass",
}


@pytest.mark.parametrize("alarm", STEERED)
def test_a_patch_that_reaches_out_needs_a_person(project, model, alarm):
    helpers = "from os import remove as erase\n\n    def tidy():\n        erase('old')\n\n    import os"
    project.write(JOB.replace("import os", helpers))
    model.says(otherwise=guarded(f"{STEERED[alarm]}\n        return 90"))
    done = run(project, model, ALONE, "--no-tree", "--confidence=any")
    assert (done.returncode, done.stdout) == (1, "5\n45\n"), done.stderr
    assert f"it adds {alarm}" in done.stderr
    assert f"It adds {alarm}, which is not allowed" in model.prompts()[1]


def test_a_person_can_approve_it(project, model):
    model.says(direct=guarded("return eval('90')"))
    command = [DARN, "run", model.flag, ALONE, "--model-calls=1", "--on-crash=hold", "--wait=2m", "--"]
    options = {"cwd": project.root, "env": project.environment, "text": True}
    with subprocess.Popen(
        [*command, sys.executable, "job.py"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options
    ) as job:
        assert any("to give up" in line for line in job.stderr)
        refused = project.darn("resume", "--choice=1")
        accepted = project.darn("resume", "--choice=1", "--accept")
        assert job.communicate(timeout=150)[0] == HEALED
    assert (refused.returncode, accepted.returncode) == (1, 0)
    assert "it adds a use of eval" in refused.stdout + refused.stderr


def test_harmless_names_raise_no_alarm(project, model):
    body = "import re\n        code = os.path.basename(getattr(text, 'real', text))\n        return 86 + len(code)"
    model.says(direct=guarded(body))
    done = run(project, model, ALONE, "--confidence=likely")
    assert done.stdout == HEALED, done.stderr


SECRETS = """
    import os

    def connect(settings, api_token, row):
        return settings["port"] + row["n"]

    settings = {"port": 1, "password": "hun" + "ter2", "url": "db://me:tig" + "er99@host"}
    print(connect(settings, os.environ["OPENAI_API_KEY"], {"owner": "Quartz Ltd", "memo": os.environ["DB_SECRET"]}))
"""


def test_secrets_are_hidden_and_shapes_hide_the_rest(project, model):
    project.write(SECRETS)
    project.environment["DB_SECRET"] = "swordfish-pie"
    model.says(otherwise=Raw(400))
    done = run(project, model, ALONE)
    assert "Quartz Ltd" in model.prompts()[0]
    for secret in ("hunter2", "tiger99", "swordfish", KEY):
        assert secret not in model.prompts()[0]
    assert KEY not in done.stderr
    assert KEY.encode() not in (project.root / ".darn" / "store.sqlite").read_bytes()

    run(project, model, ALONE, "--model-values=shapes")
    assert "row (dict of length 2)" in model.prompts()[1]
    assert model.prompts()[1].count("Quartz") == model.prompts()[1].count('"owner": "Quartz')
    assert "KeyError." in model.prompts()[1]


def test_the_program_keeps_the_key_and_a_patch_on_trial_lacks_it(project, model):
    project.write(JOB + "    print(len(os.environ['OPENAI_API_KEY']))\n")
    model.says(direct=guarded("return os.environ['OPENAI_API_KEY'][::-1]"))
    assert "gives      'nrad-yb-dlehhtiw'" in run(project, model, ALONE, "--model-calls=1").stderr
    model.says(direct=SAME)
    assert run(project, model, ALONE, "--confidence=likely").stdout == f"{HEALED}{len(KEY)}\n"
