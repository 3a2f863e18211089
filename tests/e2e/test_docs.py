"""Every command in the README and the docs, run as it is written, in a project of the kind that it is for."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
from conftest import CHECKOUT, DARN, INTERPRETERS
from java_projects import JARS, JUNIT5, PRICES, PRICES_TEST, dependency, pom
from model_servers import NAME, Model, block
from services import free_port, wait_until
from test_train import good_code

pytestmark = [pytest.mark.slow, pytest.mark.unchecked]

GRADES = {
    "grades.py": "def passes(mark):\n    return mark «>→>=» 40\n",
    "test_grades.py": "from grades import passes\n\ndef test_it():\n"
    "    assert passes(40) and passes(41) and not passes(39)\n",
}
MAIN_C = """
    #include <stdio.h>

    int main(void) {
        int mark = 0;
        scanf("%d", &mark);
        printf("%d\\n", mark «>→>=» 40);
    }
"""
LISTS = "total([], 0).\ntotal([X|Xs], Sum) :-\n    total(Xs, Rest),\n    Sum «=→is» X + Rest.\n"
LISTS_TESTS = """
    :- begin_tests(lists).
    test(none, S == 0) :- total([], S).
    test(one, S == 4) :- total([4], S).
    test(two, S == 5) :- total([2, 3], S).
    :- end_tests(lists).
"""
SLIP = "def slip(order):\n    if order['note']:\n        return order['note']\n    return 'plain'\n"
REPORT = "A number gives a TypeError.\n\n```python\nfrom labels import label\nprint(label('pens', 3))\n```\n"
LABELS = {
    "labels.py": "def label(name, count):\n    return name + ': ' + «count→str(count)»\n",
    "test_labels.py": "from labels import label\n\ndef test_text():\n    assert label('a', 'b') == 'a: b'\n",
    "bug.md": REPORT,
}
COMMIT = "git add -A && git commit -qm work"


def commands_in(page):
    """Those of `sh` and `console` blocks, and of indented ones."""
    text, found = page.read_text().replace("\\\n", ""), []
    for index, part in enumerate(re.split(r"^```", text, flags=re.M)):
        if index % 2 == 0:
            found += re.findall(r"^    (?:\$ )?((?:darn|python3|make|pip|build/\S+|scripts/\S+)(?: .*)?)$", part, re.M)
        elif part.startswith("sh\n"):
            found += part.splitlines()[1:]
        elif part.startswith("console\n"):
            found += re.findall(r"^\$ (.*)", part, re.M)
    return [re.sub(r" +# .*", "", command) for command in found if not command.startswith("export ")]


PAGES = {page.name: commands_in(page) for page in [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]}
COMMANDS = list(dict.fromkeys(command for commands in PAGES.values() for command in commands))
SCENES = []


def scene(pattern):
    """The first whose pattern is found in a command runs it."""
    return lambda function: SCENES.append((pattern, function))


class Shell:
    def __init__(self, project, stack):
        self.project, self.stack, self.words = project, stack, {}
        tools = f"{Path(DARN).parent}:{Path(sys.executable).parent}:{project.environment['PATH']}"
        who = {f"GIT_{role}_{part}": "test" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
        project.environment.update(who, PATH=tools)
        project.write_files({"empty.txt": ""})

    def filled(self, command):
        for word, meaning in self.words.items():
            command = command.replace(word, str(meaning))
        return ["bash", "-o", "pipefail", "-c", command]

    def run(self, command, status=0, **options):
        done = self.project.run(*self.filled(command), timeout=500, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def start(self, command):
        """Gives a function that reads what it has printed."""
        log = self.project.folder / "log"
        streams = {"stdin": subprocess.DEVNULL, "stdout": log.open("w"), "stderr": subprocess.STDOUT}
        options = {"cwd": self.project.root, "env": self.project.environment, "start_new_session": True}
        process = subprocess.Popen(self.filled(f"exec {command}"), **streams, **options)
        streams["stdout"].close()
        self.stack.callback(end, process)
        return log.read_text

    def serve_model(self, command, reply):
        vendor = next((name for name in ("anthropic", "ollama") if f"={name}:" in command), "server")
        model = Model(self.project, vendor)
        self.stack.callback(model.close)
        model.says(otherwise=reply)
        self.words.update({":NAME": f":{NAME}", "=SPEC": f"={model.spec}", "=URL": f"={model.spec}"})


def end(process):
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def lay_orders(shell):
    shell.project.write_files({path.name: path.read_text() for path in CHECKOUT.glob("examples/orders/*.*")})


def cases(folder, **outputs):
    files = {f"{folder}/{index}.in": given for index, given in enumerate(outputs)}
    return files | {f"{folder}/{index}.out": wanted for index, wanted in enumerate(outputs.values())}


MARKS = {"39": "0\n", "40": "1\n", "41": "1\n"}


@scene(r"^make demo")
def demo(shell, command):
    assert "darn: healed" in shell.run(command, cwd=CHECKOUT)


@scene(r"^make bench")
def all_benchmarks(shell, command):
    assert "scripts/bench" in shell.run(f"{command} --dry-run", cwd=CHECKOUT)


@scene(r"^(make|pip|scripts/)")
def run_elsewhere(shell, command):
    """These build or install, so CI or another test has to."""
    callers = [".ci/run", "tests/e2e/test_install.py", "tests/e2e/test_model_real.py"]
    assert any(command.split(" [")[0] in (CHECKOUT / name).read_text() for name in callers)


@scene(r"^(python3 (bench|tests)|build/)")
def benchmark(shell, command):
    """They take up to an hour, or need a data set. Each must load, and know its flags."""
    words = command.split()
    if words[0] != "python3":
        assert os.access(CHECKOUT / words[0], os.X_OK)
        return
    usage = shell.run(f"python3 {words[1]} --help", cwd=CHECKOUT)
    assert all(flag in usage for flag in re.findall(r"--[a-z-]+", command))


@scene(r"darn manual|darn completion|darn doctor")
def about_darn(shell, command):
    assert "darn" in shell.run(f"{command}; complete -p")


@scene(r"--on-crash=hold|darn suspend|darn resume")
def held(shell, command):
    job = "PRICES = {'tea': 3}\n\ndef price(item):\n    return PRICES[item]\n\nprint(price('tea'), price('fee'))\n"
    shell.project.write_files({"job.py": job})
    printed = shell.start(command if "hold" in command else "darn run --on-crash=hold -- python3 job.py")
    wait_until(lambda: "darn: holding" in printed())
    if "suspend" in command and not json.loads(shell.run("darn doctor --json"))["suspend"]["ready"]:
        pytest.skip("CRIU does not work here")
    if "hold" not in command:
        shell.run(command)


@scene(r"gunicorn|uvicorn")
def service(shell, command):
    app = """
        import flask, fastapi, slips, sys
        app = flask.Flask("app") if "gunicorn" in sys.argv[0] else fastapi.FastAPI()

        @app.get("/")
        def index():
            return slips.slip({})
    """
    shell.project.write_files({"app.py": app, "slips.py": SLIP})
    port = free_port()
    addresses = {"GUNICORN_CMD_ARGS": f"--bind=127.0.0.1:{port}", "UVICORN_PORT": str(port)}
    shell.project.environment.update(addresses, DARN_CONFIDENCE="any", DARN_LOOP_BUDGET="30s")
    shell.project.environment["XDG_RUNTIME_DIR"] = str(shell.project.folder)
    printed = shell.start(command)
    wait_until(lambda: re.search("Listening at|Uvicorn running", printed()))
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://127.0.0.1:{port}/") as response:
        assert b"plain" in response.read()


@scene(r"celery")
def worker(shell, command):
    tasks = """
        import celery, celery.signals, slips
        app = celery.Celery("tasks", broker="memory://")

        @app.task
        def pack():
            print("packed " + slips.slip({}))

        @celery.signals.worker_ready.connect
        def begin(**_):
            pack.delay()
    """
    shell.project.write_files({"tasks.py": tasks, "slips.py": SLIP})
    shell.project.environment["DARN_CONFIDENCE"] = "any"
    printed = shell.start(command)
    wait_until(lambda: "packed plain" in printed())


@scene(r"^darn run")
def heal(shell, command):
    lay_orders(shell)
    shell.serve_model(command, block('if order["note"]:', 'if order.get("note"):'))
    assert "darn: healed" in shell.run(command)


@scene(r"^darn report.*jsonl")
def report_on_a_class(shell, command):
    lay_class(shell)
    shell.run("darn batch class --out=results.jsonl --tests=tests -- swipl -g run_tests -t halt work.pl tests.pl")
    shell.run(command)
    assert "first" in (shell.project.root / "class.html").read_text()


@scene(r"^darn (show|report|apply)")
def about_a_record(shell, command):
    lay_orders(shell)
    shell.serve_model(command, block('if order["note"]:', 'if order.get("note"):'))
    shell.words.update({" ID ": " 1 ", "report 3": "report 1"})
    asks = "--model=SPEC --generators=model --confidence=any" if "--transcript" in command else ""
    shell.run(f"darn run {asks} -- python3 job.py")
    written = re.search(r"(?:--out=|> )(\S+)", command)
    assert "slip" in shell.run(command + (f" && cat {written[1]}" if written else ""))


@scene(r"^darn trace")
def trace(shell, command):
    """After those that come before it in its session."""
    page = PAGES["trace.md"] if command in PAGES["trace.md"] else [command]
    session = page[: page.index(command) + 1]
    session = session[max([0, *(index for index, each in enumerate(session) if " start " in each)]) :]
    job = "def signed(n):\n    return -n\n\ndef total(n):\n    return signed(n)\n\nprint(total(-1), total(2))\n"
    example = re.search(r"```python\n(.*?)```", (CHECKOUT / "docs/trace.md").read_text(), re.S)[1]
    shell.project.write_files({"job.py": job, "nested.py": example})
    if "astropy" in session[0]:
        if 10 not in INTERPRETERS:
            pytest.skip("astropy 5.0.1 needs Python 3.10")
        venv = shell.project.folder / "venv"
        shell.run(f"{INTERPRETERS[10]} -m venv {venv} && {venv}/bin/pip install astropy==5.0.1 'numpy<1.23'")
        shell.project.environment["PATH"] = f"{venv}/bin:{shell.project.environment['PATH']}"
    shell.stack.callback(shell.project.darn, "trace", "stop")
    assert all(shell.run(each) for each in session)


@scene(r"^darn train")
def train(shell, command):
    shell.project.write_files({**good_code(folder="src/"), **good_code(folder="../similar-code/")})
    shell.project.write_files(good_code(folder="similar-code/"))
    shell.run(f"DARN_BUDGET=3s {command}")
    assert (shell.project.root / ".darn/seqgan-python").exists()


def lay_class(shell):
    shell.project.write_files({"class/first/work.pl": LISTS, "tests/tests.pl": LISTS_TESTS})


@scene(r"^darn batch")
def batch(shell, command):
    if "swipl" in command:
        lay_class(shell)
    elif "--as=" in command:
        shell.project.write_files({"handed-in/first.c": MAIN_C, **cases("cases", **MARKS)})
    elif "--commits" in command:
        shell.project.write_files(GRADES)
        shell.run(f"git init -qb main && git commit -qm start --allow-empty && git switch -qc topic && {COMMIT}")
    else:
        shell.project.write_files(
            {"class/first/grades.py": GRADES["grades.py"], "tests/test_grades.py": GRADES["test_grades.py"]}
        )
    assert "1 repaired" in shell.run(f"DARN_BUDGET=60s {command}")


@scene(r"--tests=/course|^git push")
def server_hook(shell, command):
    shell.project.write_files({"work.pl": LISTS, "../course/tests/tests.pl": LISTS_TESTS})
    shell.words["/course"] = shell.project.folder / "course"
    shell.run(f"git init -q --bare ../server && git init -q && git remote add origin ../server && {COMMIT}")
    shell.run("git config push.autoSetupRemote true")
    install = next(each for each in COMMANDS if "--tests=/course" in each)
    assert "remote:   mistake" in shell.run(f"(cd ../server && {install}) && git push")


@scene(r"^darn hook")
def hook(shell, command):
    shell.project.write_files(GRADES)
    shell.run("git init -q --bare ../server && git init -q")
    if "remove" in command:
        assert "mark >=" not in shell.run(f"darn hook install -- pytest && {command} && {COMMIT}")
    else:
        status = 1 if "--block" in command else 0
        assert "mark >= 40" in shell.run(f"{command} && {COMMIT} && git push ../server HEAD", status)


@scene(r"--issue|--tasks")
def bug_report(shell, command):
    shell.project.write_files(LABELS)
    shell.serve_model(command, block("': ' + count", "': ' + str(count)", "labels.py"))
    if "--tasks" in command:
        commit = shell.run(f"git init -q && {COMMIT} && git clone -q . clones/labels && git rev-parse HEAD").strip()
        task = {"instance_id": "one", "repo": "shop/labels", "base_commit": commit, "problem_statement": REPORT}
        (shell.project.root / "lite.jsonl").write_text(json.dumps(task))
    shell.project.environment["DARN_CONFIDENCE"] = "any"
    assert "labels.py" in shell.run(command + (" && cat predictions.jsonl" if "predictions" in command else ""))


def lay_prolog(shell, command):
    main = "main :- read(total(Xs, _)), total(Xs, S), print(S), nl.\n"
    answers = {"total([], S).": "0", "total([4], S).": "4", "total([2, 3], S).": "5"}
    shape = "{}\n" if "-g main" in command else "S = {}.\n\n\n"
    shell.project.write_files(
        {
            "lists.pl": ":- module(sums, [total/2, main/0]).\n" + LISTS + main,
            "tests.pl": LISTS_TESTS,
            "lists.plt": f"    :- use_module(lists).{LISTS_TESTS}",
            "tests.plt": f"    :- consult(lists).{LISTS_TESTS}",
            "Makefile": "test:\n\tswipl -g run_tests -t halt lists.pl tests.pl\n",
            **cases("cases", **{f"{query}\n": shape.format(total) for query, total in answers.items()}),
        }
    )


def lay_c(shell, command):
    check = 'test "$$(for n in 39 40 41; do echo $$n | ./prog; done | xargs)" = "0 1 1"'
    makefile = f"prog: main.c\n\tcc -o prog main.c\ntest: prog\n\t{check}\n"
    shell.project.write_files({"main.c": MAIN_C, "Makefile": makefile, **cases("tests", **MARKS)})
    shell.project.write_files(cases("BLACKBOX", **MARKS))
    shell.words.update({"NAME.c": "main.c", "PATTERN": "[0-9]"})


def lay_java(shell, command):
    sources = {"src/main/java/shop/Prices.java": PRICES, "src/test/java/shop/PricesTest.java": PRICES_TEST}
    junit4 = "public class {} {{\n@org.junit.Test public void postage() {{\n{}}}\n}}\n"
    checks = "".join(
        f"org.junit.Assert.assertEquals({price}, shop.Prices.postage({grams}));\n"
        for grams, price in ((99, 2), (100, 2), (101, 5))
    )
    shell.project.environment["CP"] = f"out:{JARS}/junit4.jar:{JARS}/hamcrest.jar"
    if "mvn" in command:
        jupiter = dependency("org.junit.jupiter", "junit-jupiter", "5.10.2")
        shell.project.write_files({**sources, "pom.xml": pom("prices", f"<dependencies>{jupiter}</dependencies>")})
        assert shell.project.plain("mvn", "-q", "test", fixed=True, timeout=500).returncode == 0
    elif "gradlew" in command:
        if not shutil.which("gradle"):
            pytest.skip("Gradle is not installed")
        script = f"plugins {{ id 'java' }}\ndependencies {{ testImplementation files({JUNIT5.split(':')}) }}\n"
        shell.project.write_files({**sources, "build.gradle": script + "test { useJUnitPlatform() }\n"})
        shell.run("printf '#!/bin/sh\\nexec gradle \"$@\"\\n' >gradlew && chmod +x gradlew && touch settings.gradle")
    elif "Main.java" in command:
        body = "int mark = new java.util.Scanner(System.in).nextInt();\nSystem.out.println(mark «>→>=» 40 ? 1 : 0);"
        main = f"public class Main {{\npublic static void main(String[] words) {{\n{body}\n}}\n}}\n"
        shell.project.write_files({"Main.java": main, **cases("tests", **MARKS)})
    elif "java_testcases" in command:
        test = "package java_testcases.junit;\n" + junit4.format("NAME_TEST", checks)
        shell.project.write_files({"java_programs/Prices.java": PRICES, "java_testcases/junit/NAME_TEST.java": test})
    else:
        test = "package shop;\n" + junit4.format("PricesTest", checks)
        shell.project.write_files({"src/shop/Prices.java": PRICES, "src/shop/PricesTest.java": test})
        shell.run(f"mkdir lib && cp {JARS}/junit4.jar {JARS}/hamcrest.jar lib")
        shell.words.update({"SOURCES": "src/shop/*.java", "CLASSES": "shop.PricesTest"})


@scene(r"^darn (fix|locate)")
def failing_tests(shell, command):
    if re.search("swipl|locate -- make", command):
        lay_prolog(shell, command)
    elif re.search("java|mvn|gradlew", command):
        lay_java(shell, command)
    elif re.search("make|cc -o", command):
        lay_c(shell, command)
    else:
        shell.project.write_files({**GRADES, "python_testcases/test_NAME.py": GRADES["test_grades.py"]})
        if "python_testcases" not in command:
            shutil.rmtree(shell.project.root / "python_testcases")
        shell.serve_model(command, block("return mark > 40", "return mark >= 40"))
    assert re.search(r"darn: repaired|mistake  | 1\. ", shell.run(command))


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[:90])
def test_a_documented_command(project, command):
    play = next((function for pattern, function in SCENES if re.search(pattern, command)), None)
    assert play, "no scene in this file runs it"
    with contextlib.ExitStack() as stack:
        play(Shell(project, stack), command)


def test_the_docs_name_every_flag_and_no_other(project):
    project.write_files({"empty.txt": ""})
    commands = re.findall(r"^  ([a-z]+) ", project.darn("--help").stdout, re.M)
    helps = "".join(project.darn(name, "--help").stdout for name in commands)
    flags = set(re.findall(r"^  (--[a-z-]+)", helps, re.M))
    text = "".join(page.read_text() for page in CHECKOUT.glob("docs/*.md"))
    assert flags - set(re.findall(r"--[a-z-]+", text)) == set()
    assert set(re.findall(r"^\| `(--[a-z-]+[a-z])[=`]", text, re.M)) - flags == set()
    assert all(f"`darn {name}" in text for name in commands)


def test_every_link_leads_somewhere():
    for page in [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md")]:
        for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert not anchor or anchor in anchors, (page.name, file, anchor)
