"""How darn gets into a Python process: `darn run` puts this folder first on PYTHONPATH.

Any interpreter may import this, so it keeps to syntax that all of them read.
"""

import os
import sys


def check_version():  # type: () -> None
    if not (3, 8) <= sys.version_info[:2] <= (3, 15):
        raise RuntimeError("darn serves CPython 3.8 to 3.15")


boot = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != boot]
for entry in list(sys.path_importer_cache):
    if os.path.abspath(entry) == boot:
        del sys.path_importer_cache[entry]

is_off = os.environ.get("DARN_OFF") in ("1", "true", "yes", "on")
if "_DARN_RUN" in os.environ and not is_off:
    try:
        check_version()
        path = os.path.join(boot, "start.py")
        loader = sys.modules["_frozen_importlib_external"].SourceFileLoader("darn_start", path)
        exec(loader.get_code("darn_start"), {"__file__": path, "__name__": "darn_start"})
    except Exception as error:
        version = sys.version.split()[0]
        sys.stderr.write("darn: Python " + version + " runs unprotected: " + str(error) + "\n")

# The user's own module of this name takes its place. If there is none, `site` expects the ImportError.
this_module = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
finally:
    if "_DARN_TESTS" in os.environ and sys.version_info[:2] >= (3, 8):  # noqa: UP036
        sys.path.insert(0, os.path.dirname(boot))
        start = __import__("darn_tests.start").start
        del sys.path[0]
        start.take_over()
    if "_DARN_TRACE" in os.environ:
        try:
            check_version()
            if "t" in sys.abiflags or "d" in sys.abiflags or sys.implementation.name != "cpython":
                raise RuntimeError("darn serves only the usual build of CPython")
            sys.path.insert(0, os.path.dirname(boot))
            try:
                start = __import__("darn_trace.start").start
            finally:
                del sys.path[0]
            start.begin()
        except Exception as error:
            sys.stderr.write("darn: Python " + sys.version.split()[0] + " is not traced: " + str(error) + "\n")
