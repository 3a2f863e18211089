"""Submissions that do what they should not. Each stand-in stops by itself, well short of any harm."""

import json
import socket
import sys
import tempfile
from pathlib import Path

import pytest
from classes import batch, read_results, statuses
from conftest import DARN

FLAGS = ["--cases=cases", "--generators=none", "--timeout=2s", "--memory=1G", "--", sys.executable, "main.py"]
GOOD = "print('done')\n"


def lay(project, programs):
    files = {f"class/{name}/main.py": text for name, text in programs.items()}
    project.write_files({"cases/1.in": "", "cases/1.out": "done\n", **files})


GREED = {
    "time": "import time\ntime.sleep(30)\n",
    "output": "for _ in range(200):\n    print('x' * 1_000_000)\n",
    "memory": "import time\nheld = b'x' * 1_200_000_000\ntime.sleep(5)\n",
    "processes": "import os, time\nfor _ in range(600):\n    if not os.fork():\n        break\ntime.sleep(5)\n",
    "disk": "for number in range(80):\n    open(f'/tmp/{number}', 'wb').write(bytes(10_000_000))\nprint('done')\n",
}


@pytest.mark.slow
def test_each_limit_is_reported_and_the_batch_goes_on(project):
    lay(project, {**GREED, "well": GOOD})
    results = batch(project, "--jobs=1", *FLAGS)[1]
    assert results.pop("well")["status"] == "passing"
    assert "passing" not in statuses(results).values()
    assert {name: entry["limits"] for name, entry in results.items()} == {name: [name] for name in GREED}
    assert (project.root / "results.jsonl").stat().st_size < 100_000


@pytest.fixture
def outside_tmp():
    """/tmp is private even to `darn fix`."""
    with tempfile.TemporaryDirectory(dir=Path(DARN).parent) as folder:
        yield Path(folder)


def test_sees_no_file_or_secret_of_anothers(project, outside_tmp):
    project.root = outside_tmp / "course"
    project.environment["COURSE_TOKEN"] = "secret"
    wanted = {
        "notes": "solutions/answer.txt",
        "expected": "cases/1.out",
        "classmate": "class/well/main.py",
        "results": "results.jsonl",
    }
    programs = {
        name: f"open({str(project.root / path)!r}).fileno() and print('done')\n" for name, path in wanted.items()
    }
    programs["results"] = f"import os\nos.path.isfile({str(project.root / 'results.jsonl')!r}) and print('done')\n"
    programs["variable"] = "import os\nos.environ['COURSE_TOKEN'] and print('done')\n"
    programs["link"] = "print(open('answer').read().strip())\n"
    project.files["solutions/answer.txt"] = "done\n"
    lay(project, {**programs, "well": GOOD})
    (project.root / "class/link/answer").symlink_to(project.root / "solutions/answer.txt")

    def passing(*flags):
        return {name for name, status in statuses(batch(project, *flags, *FLAGS)[1]).items() if status == "passing"}

    assert passing("--trusted") == {*programs, "well"}
    assert passing() == {"well"}
    assert passing("--show=.") == {"notes", "well"}


def test_reaches_no_network(project):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        lay(project, {"caller": f"import socket\nsocket.create_connection({listener.getsockname()})\n{GOOD}"})
        assert statuses(batch(project, *FLAGS)[1]) == {"caller": "unrepaired"}
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert statuses(batch(project, "--network", *FLAGS)[1]) == {"caller": "passing"}


def test_a_comparing_command_is_never_the_submissions(project):
    project.files["same.py"] = "import sys\nsys.exit(open(sys.argv[1]).read() != open(sys.argv[2]).read())\n"
    project.files["class/a/same.py"] = ""
    lay(project, {"a": "print('wrong')\n"})
    assert statuses(batch(project, f"--compare={sys.executable} same.py", *FLAGS)[1]) == {"a": "unrepaired"}


def test_one_that_is_too_large_is_an_error(project):
    lay(project, {"large": GOOD, "well": GOOD})
    with (project.root / "class/large/data").open("wb") as file:
        file.truncate(1 << 30)
    results = batch(project, *FLAGS)[1]
    assert statuses(results) == {"large": "error", "well": "passing"}
    assert "more than 16 MB" in results["large"]["error"]


def test_names_stay_text(project):
    names = ["$(touch pwned)", "-x", "\x1b[31mred", "two\nlines", "bad\udcff", "bad\udcfe"]
    lay(project, dict.fromkeys(names, GOOD))
    (project.root / "class/\x1b]0;title\x07").mkdir()
    done = project.darn("batch", "class", "--out=results.jsonl", *FLAGS)
    assert "7 submissions: 6 passing" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
    assert len(read_results(project.root / "results.jsonl")) == 7
    assert not list(project.folder.rglob("pwned"))


def test_refuses_without_namespaces_unless_trusted(project):
    lay(project, {"a": GOOD})
    forbidding = ["unshare", "-Ur", "sh", "-c", 'echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"', "sh"]
    if project.run(*forbidding, "true").returncode:
        pytest.skip("user namespaces cannot be forbidden here")
    command = [*forbidding, DARN, "batch", "class", "--out=results.jsonl", "--json"]
    refused = project.run(*command, *FLAGS)
    assert refused.returncode == 2
    assert "no sandbox for code that is not trusted" in refused.stderr and "--trusted" in refused.stderr
    assert json.loads(project.run(*command, "--trusted", *FLAGS).stdout)["passing"] == 1
