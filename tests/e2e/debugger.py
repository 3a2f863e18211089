"""A session of `darn trace`, driven a command at a time."""

import json


class Debugger:
    def __init__(self, project):
        self.project = project

    def start(self, *command, flags=(), **options):
        done = self.project.darn("trace", "start", "--json", *flags, "--", *command, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    def ask(self, line, *flags, status=0):
        done = self.project.darn("trace", "--json", *flags, *line.split(" ", 1))
        assert done.returncode == status, done.stdout + done.stderr
        return json.loads(done.stdout)

    def text(self, line, *flags):
        done = self.project.darn("trace", *flags, *line.split(" ", 1))
        return done.stdout + done.stderr

    def frame(self, line, *flags):
        """The story that a command comes to, which must be the original's."""
        answer = self.ask(line, *flags)
        assert answer["frame"]["replay"] == "exact", answer["notes"]
        return answer["frame"]

    def refusal(self, line):
        return self.ask(line, status=2)["error"]


def changes(frame):
    return [(name, value) for step in frame["steps"] for name, value in step.get("changes", {}).items()]


def each(frame, key):
    found = [step[key] for step in frame["steps"] if key in step]
    return sum(found, []) if found and isinstance(found[0], list) else found
