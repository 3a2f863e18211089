"""Talking to a model: each vendor's rules, retries, limits, and servers that misbehave."""

import email.utils
import itertools
import json
import signal
import socket
import subprocess
import sys
import threading
import time

import pytest
from conftest import DARN
from model_servers import KEY, VENDORS, Cut, HangUp, Raw, Stall, block

FILES = {
    "rates.py": "def rate(hours):\n    return hours «+→*» 12\n",
    "check.py": "from rates import rate\n\nassert rate(2) == 24\nassert rate(5) == 60\n",
}
CHECK = ["--exclude=check.py", "--", sys.executable, "check.py"]
FIX = block("    return hours + 12", "    return hours * 12")
ALONE = "--generators=model"
every_vendor = pytest.mark.parametrize("model", VENDORS, indirect=True)


@pytest.fixture(autouse=True)
def files(project):
    project.write_files(FILES)


def notes(report):
    return "\n".join(report["notes"])


@every_vendor
def test_a_repair_takes_one_request_and_its_tokens_are_reported(project, model):
    model.says(direct=FIX)
    report = project.assert_repaired(model.flag, ALONE, *CHECK)
    assert model.purposes() == ["direct"]
    assert (report["repair"]["generator"], report["repair"]["confidence"]) == ("model", "likely")
    counts = {"calls": 1, "input_tokens": model.used[0], "output_tokens": model.used[1], "estimated": False}
    assert report["model"] == {"name": model.spec, **counts}
    assert f"1 call, {model.used[0]} tokens in and {model.used[1]} out" in report["stderr"]


def test_a_command_gets_the_prompt_and_the_keys_where_the_user_is(project):
    script = 'grep -q "hours + 12" && test "$OPENAI_API_KEY" = "$WANTED" && cat reply.txt'
    project.write_files({"ask.sh": script})
    (project.root / "reply.txt").write_text(FIX)
    project.environment.update(OPENAI_API_KEY=KEY, WANTED=KEY, DARN_MODEL="cmd:sh ask.sh")
    assert project.assert_repaired(ALONE, *CHECK)["model"]["estimated"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("no-such-program", "the command is not found"),
        ("exit 3", "the command exits with 3"),
        ("true", "a reply was empty"),
        ("sleep 600", "no reply came within"),
    ],
)
def test_a_command_that_fails(project, command, cause):
    report = project.fix(f"--model=cmd:{command}", "--model-timeout=1s", ALONE, *CHECK)
    assert report["exit"] == 1
    assert cause in notes(report)


@every_vendor
def test_a_wrong_name_is_not_asked_twice(project, model):
    report = project.fix(model.flag + "0", ALONE, *CHECK)
    assert "the model 'mender-10' is not found" in notes(report)
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("model", "variable"), [("openai", "OPENAI_API_KEY"), ("anthropic", "ANTHROPIC_API_KEY")], indirect=["model"]
)
def test_without_a_key_the_templates_still_repair(project, model, variable):
    del project.environment[variable]
    report = project.assert_repaired(model.flag, *CHECK)
    assert f"{variable} is not set" in notes(report)
    assert not model.requests


def test_a_wrong_key_is_named_and_never_shown(project, model):
    project.environment["OPENAI_API_KEY"] = "wrong-0123456789"
    report = project.fix(model.flag, ALONE, *CHECK)
    assert "the server refuses the key in OPENAI_API_KEY" in notes(report)
    assert "wrong-0123456789" not in json.dumps(report)
    assert b"wrong-0123456789" not in (project.root / ".darn" / "store.sqlite").read_bytes()


@pytest.mark.parametrize(
    ("refusal", "least_wait"),
    [
        (lambda: Raw(429, "", {"retry-after-ms": 700, "Retry-After": 500}), 0.7),
        (lambda: Raw(429, "", {"Retry-After": 1}), 1),
        (lambda: Raw(503, "", {"Retry-After": email.utils.formatdate(time.time() + 2, usegmt=True)}), 0.9),
        (lambda: Raw(529, {"error": {"type": "overloaded_error"}}), 0.3),
        (lambda: Raw(408), 0.3),
        (lambda: Raw(400, "", {"x-should-retry": "true"}), 0.3),
        (HangUp, 0.3),
    ],
)
@pytest.mark.slow
def test_it_tries_again_no_sooner_than_it_is_told(project, model, refusal, least_wait):
    model.says(direct=[lambda _: refusal(), FIX])
    report = project.assert_repaired(model.flag, ALONE, *CHECK)
    assert model.requests[1].time - model.requests[0].time >= least_wait
    assert (report["model"]["calls"], report["notes"]) == (2, [])


@pytest.mark.parametrize(
    ("refusal", "requests", "cause"),
    [
        (
            Raw(429, {"error": {"message": "Slow down"}}, {"retry-after-ms": 1}),
            3,
            "rate limit is reached (HTTP 429: Slow",
        ),
        (Raw(429, "", {"Retry-After": 3000}), 1, "no time to wait 3000s"),
        (Raw(429, {"error": {"code": "insufficient_quota"}}), 1, "quota is used up"),
        (Raw(500, "", {"x-should-retry": "false"}), 1, "HTTP 500"),
        (Raw(307, "", {"Location": "/v1/chat/completions"}), 1, "redirects"),
        (Raw(200, {"error": {"message": "no provider\x1b[2J"}}), 1, "no provider[2J"),
        (Raw(200, "<html>"), 4, "a reply was not JSON"),
        (Raw(200, {"choices": []}), 4, "no chat message"),
        ("", 4, "a reply was empty"),
        (Cut(""), 4, "cut off before it began"),
    ],
)
def test_what_goes_wrong_is_named_and_soon_given_up(project, model, refusal, requests, cause):
    model.says(otherwise=refusal)
    report = project.fix(model.flag, ALONE, *CHECK)
    assert (report["exit"], len(model.requests)) == (1, requests)
    assert cause in notes(report)


def test_a_server_that_is_not_there(project):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        report = project.fix(f"--model=http://127.0.0.1:{unheard.getsockname()[1]}", ALONE, *CHECK)
    assert "the server cannot be reached" in notes(report)


@every_vendor
def test_half_an_edit_is_never_applied(project, model):
    model.says(otherwise=Cut(FIX.removesuffix(">>>>>>> REPLACE\n")))
    report = project.fix(model.flag, ALONE, "--no-tree", *CHECK)
    assert (report["exit"], report["tried"]) == (1, 0)
    assert "a reply was cut off" in notes(report)


@every_vendor
def test_an_overflow_is_answered_with_a_shorter_prompt(project, model):
    padding = "".join(f"    minutes_{n} = hours * 60 + {n}\n" for n in range(300))
    project.write_files({"rates.py": f"def rate(hours):\n{padding}    return hours «+→*» 12\n"})
    model.says(direct=FIX)
    model.context_tokens = 700
    report = project.assert_repaired(model.flag, ALONE, *CHECK)
    sizes = [len(prompt) for prompt in model.prompts()]
    assert len(sizes) > 1
    assert all(later < earlier for earlier, later in itertools.pairwise(sizes))
    assert "too long for the model's context" in notes(report)


def test_a_context_that_nothing_fits(project, model):
    model.context_tokens = 10
    report = project.fix(model.flag, ALONE, *CHECK)
    assert len(set(model.prompts())) == len(model.requests) <= 3
    assert "cannot be made short enough" in notes(report)


def test_the_limit_on_calls_holds_when_every_reply_is_nonsense(project, model):
    report = project.fix(model.flag, ALONE, "--model-calls=6", *CHECK)
    assert len(model.requests) == 6
    assert "see --model-calls" in notes(report)


def test_the_limit_on_tokens_holds_when_no_reply_counts_them(project, model):
    def as_long_as_allowed(_):
        words = "no " * model.requests[-1].body["max_completion_tokens"]
        return Raw(200, {"choices": [{"message": {"content": words}}]})

    model.says(otherwise=as_long_as_allowed)
    report = project.fix(model.flag, ALONE, "--model-tokens=4000", "--model-reply-tokens=500", *CHECK)
    assert 3000 < report["model"]["input_tokens"] + report["model"]["output_tokens"] <= 4000
    assert "see --model-tokens" in notes(report)


def test_the_samples_of_a_stage_are_asked_for_at_once(project, model):
    all_three = threading.Barrier(3, timeout=30)
    model.says(cause=lambda _: f"Cause {all_three.wait()}.", patch=FIX)
    project.assert_repaired(model.flag, ALONE, *CHECK)
    assert not all_three.broken


@pytest.mark.parametrize("model", ["server"], indirect=True)
def test_a_temperature_is_sent_only_if_it_is_given(project, model):
    model.says(direct=FIX)
    project.fix(model.flag, ALONE, *CHECK)
    project.fix(model.flag, ALONE, "--model-temperature=0.25", *CHECK)
    assert [request.body.get("temperature") for request in model.requests] == [None, 0.25]


def test_an_interrupt_ends_the_wait_for_a_reply(project, model):
    asked = threading.Event()
    model.says(direct=lambda _: asked.set() or Stall())
    command = [DARN, "fix", model.flag, ALONE, *CHECK]
    with subprocess.Popen(command, cwd=project.root, env=project.environment, stderr=subprocess.PIPE) as darn:
        assert asked.wait(60)
        darn.send_signal(signal.SIGTERM)
        assert b"interrupted" in darn.communicate(timeout=60)[1]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--model=gpt"], "does not say who serves the model"),
        (["--model=ollama:"], "lacks the name of a model"),
        (["--model=http://me:hunter2@127.0.0.1:9"], r"the URL holds a user's name or a password(?s:.*)DARN_MODEL_KEY"),
        ([ALONE], "--generators=model needs a model"),
        (["--model=none", "--locators=model"], "--locators=model needs a model"),
        (["--model=cmd:true", "--model-temperature=hot"], "not a number from 0 to 2"),
    ],
)
def test_bad_flags(project, flags, cause):
    assert "hunter2" not in project.assert_refused(*flags, *CHECK, because=cause).stderr
