"""For `darn doctor`: heals a small program with this interpreter, and prints what worked as JSON."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile

PROGRAM = """\
def shares(parts):
    for part in parts:
        print("sharing")
        yield 6 // part
print(list(shares(iter([2, 0, 3]))))
"""
FIX = """\
--- a/job.py
+++ b/job.py
@@ -4 +4 @@
-        yield 6 // part
+        yield 6 // (part or 1)
"""
WANTED = "sharing\nsharing\nsharing\n[3, 6, 2]\n"


def heal_a_program() -> dict[str, object]:
    settings = dict(line.partition("=")[::2] for line in os.environ["_DARN_RUN"].split("\n"))
    darn = settings["engine"].replace("%0A", "\n").replace("%25", "%")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DARN_")}
    with tempfile.TemporaryDirectory() as folder:
        os.mkdir(os.path.join(folder, ".git"))  # so that no work tree above is taken for the project
        for name, text in (("job.py", PROGRAM), ("fix.diff", FIX)):
            with open(os.path.join(folder, name), "w") as file:
                file.write(text)
        command = [darn, "run", "--generators=none", "--candidate=fix.diff", "--", sys.executable, "job.py"]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    is_healed = done.stdout == WANTED
    complaints = [line.strip() for line in done.stderr.splitlines() if line.startswith(("darn:", "  reason"))]
    detail = "a test program was paused, patched in the sandbox and resumed" if is_healed else "; ".join(complaints)
    return {"name": "live repair", "ok": is_healed, "detail": detail or f"a test program ended with {done.returncode}"}


print(json.dumps({"interpreter": f"CPython {sys.version.split()[0]}", "checks": [heal_a_program()]}))
