import difflib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from debugger import Debugger
from model_servers import Model

CHECKOUT = Path(__file__).parents[2]
DARN = os.environ.get("DARN", str(CHECKOUT / "build" / "darn"))
# No test may reach a model of the developer's.
MODEL_VARIABLES = ("DARN_MODEL", "OPENAI_", "ANTHROPIC_", "OLLAMA_")
EDIT = re.compile(r"«(.*?)→(.*?)»", re.S)


def pytest_configure():
    """A shell starts a background job with SIGINT ignored, and the programs under test would inherit that."""
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_sessionstart(session):
    """The tests write no bytecode, so each heal would compile the runtime again."""
    if not hasattr(session.config, "workerinput"):
        for python in INTERPRETERS.values():
            subprocess.run([python, "-m", "compileall", "-qq", Path(DARN).parent / "runtime" / "python"])


def pytest_collection_modifyitems(items):
    for item in items:
        if "show" in item.fixturenames:  # the browser
            item.add_marker(pytest.mark.slow)


def find_interpreters():
    """One for each supported version that this machine has: from $DARN_TEST_PYTHONS, else pyenv and PATH."""
    named = os.environ.get("DARN_TEST_PYTHONS", "").split()
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    on_path = [shutil.which(f"python3.{minor}") for minor in range(8, 16)]
    found = {}
    for path in named or [*sorted(pyenv.glob("versions/3.*/bin/python3")), *filter(None, on_path), sys.executable]:
        asked = subprocess.run([path, "-c", "import sys; print(sys.version_info[1])"], capture_output=True, text=True)
        if asked.returncode == 0 and 8 <= int(asked.stdout) <= 15:
            found.setdefault(int(asked.stdout), str(path))
    return dict(sorted(found.items()))


INTERPRETERS = find_interpreters()
PYTEST = ["--", sys.executable, "-m", "pytest", "-q"]


def version_case(minor):
    marks = [] if minor == sys.version_info[1] else [pytest.mark.slow, pytest.mark.other_python]
    return pytest.param(minor, id=f"3.{minor}", marks=marks)


def quick_only(cases, count):
    """Parameters of which `make test` takes the first few."""
    return [pytest.param(case, marks=[pytest.mark.slow] * (index >= count)) for index, case in enumerate(cases)]


@pytest.fixture(params=[version_case(minor) for minor in INTERPRETERS])
def minor(request):
    return request.param


@pytest.fixture
def python(minor):
    return INTERPRETERS[minor]


class Project:
    """Source is written with its fix inside it, as «old→new»."""

    def __init__(self, folder):
        self.folder = folder
        self.root = folder / "project"
        self.files = {}
        self.environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1", "PYTHONHASHSEED": "0"}
        self.environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # ours would double the time of each run
        self.environment["XDG_STATE_HOME"] = str(folder / "state")
        self.environment.pop("PYTHONUNBUFFERED", None)
        for name in [name for name in self.environment if name.startswith(MODEL_VARIABLES)]:
            del self.environment[name]

    def write(self, source=None, **others):
        named = {name.replace("__", "/") + ".py": text for name, text in others.items()}
        for name, text in {**({"job.py": source} if source else {}), **named}.items():
            self.files[name] = textwrap.dedent(text).lstrip("\n")
        self.lay()

    def write_files(self, files):
        self.files.update({name: textwrap.dedent(text).lstrip("\n") for name, text in files.items()})
        self.lay()

    def lay(self, fixed=False):
        shutil.rmtree(self.root, ignore_errors=True)
        for name, text in self.files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(EDIT.sub(r"\2" if fixed else r"\1", text))

    def run(self, *command, stdin="", **options):
        command = [str(word) for word in command]
        options = {"cwd": self.root, "env": self.environment, "timeout": 120, **options}
        return subprocess.run(command, input=stdin, capture_output=True, text=True, errors="replace", **options)

    def darn(self, *arguments, **options):
        return self.run(DARN, *arguments, **options)

    def plain(self, *command, fixed=False, **options):
        """A run without darn, from fresh files, which are laid afresh afterwards too."""
        self.lay(fixed)
        done = self.run(*command, **options)
        self.lay()
        return done

    def diff(self):
        path = self.folder / "fix.diff"
        with path.open("w") as file:
            for name, text in self.files.items():
                old, new = (EDIT.sub(side, text).splitlines(True) for side in (r"\1", r"\2"))
                file.writelines(difflib.unified_diff(old, new, f"a/{name}", f"b/{name}"))
        return path

    def with_fix(self, *command, flags=(), **options):
        return self.darn("run", "--generators=none", f"--candidate={self.diff()}", *flags, "--", *command, **options)

    def assert_healed(self, *command, flags=(), **options):
        """The run under darn is the fixed program's."""
        wanted = self.plain(*command, fixed=True, **options)
        assert wanted.returncode == 0, wanted.stderr
        got = self.with_fix(*command, flags=flags, **options)
        assert (got.returncode, got.stdout) == (0, wanted.stdout), got.stderr
        assert "darn: healed" in got.stderr
        return got

    def assert_declined(self, *command, because, flags=(), **options):
        """The run under darn is the plain crash, with a reason before the traceback."""
        wanted = self.plain(*command, **options)
        assert wanted.returncode != 0
        got = self.with_fix(*command, flags=flags, **options)
        assert (got.returncode, got.stdout) == (wanted.returncode, wanted.stdout), got.stderr
        assert got.stderr.endswith(wanted.stderr)
        assert re.search(because, got.stderr[: -len(wanted.stderr)]), got.stderr
        return got

    def fix(self, *arguments, **options):
        """What `darn fix` reports as JSON, with its exit status and its stderr."""
        done = self.darn("fix", "--json", *arguments, **options)
        assert done.returncode in (0, 1), done.stderr
        return {**json.loads(done.stdout), "exit": done.returncode, "stderr": done.stderr}

    def assert_repaired(self, *arguments, **options):
        """The repair is the fix that the source has inside it."""
        report = self.fix("--apply", *arguments, **options)
        assert report["status"] == "repaired", report["stderr"]
        assert {name: (self.root / name).read_text() for name in self.files} == {
            name: EDIT.sub(r"\2", text) for name, text in self.files.items()
        }, report["stderr"]
        return report

    def assert_refused(self, *arguments, because):
        done = self.darn("fix", *arguments)
        assert (done.returncode, done.stdout) == (2, ""), done.stderr
        assert re.search(because, done.stderr), done.stderr
        return done

    def assert_unseen(self, *command, **options):
        wanted = self.plain(*command, **options)
        got = self.darn("run", "--", *command, **options)
        assert (got.returncode, got.stdout, got.stderr) == (wanted.returncode, wanted.stdout, wanted.stderr)
        assert not (self.root / ".darn").exists()
        return got


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def model(project, request):
    served = Model(project, getattr(request, "param", "openai"))
    yield served
    served.close()


@pytest.fixture
def debugger(project):
    yield Debugger(project)
    project.darn("trace", "stop")
