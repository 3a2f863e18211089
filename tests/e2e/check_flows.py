"""Run by each interpreter: darn's model of the value stack must fit the compiler's, over much real code.

A wrong depth would have darn read a slot that holds nothing.
"""

import os
import sys
import types
import warnings

RUNTIME, STEP = sys.argv[1], int(sys.argv[2])
LIBRARY = os.path.dirname(os.__file__)

package = sys.modules["darn_runtime"] = types.ModuleType("darn_runtime")
package.__path__, package.RAW_SETTINGS = [RUNTIME], {}

from darn_runtime import flow  # noqa: E402


def sources():
    files = [os.path.join(folder, name) for folder, _, names in os.walk(LIBRARY) for name in names]
    return sorted(path for path in files if path.endswith(".py") and "site-packages" not in path)[::STEP]


def with_nested(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from with_nested(constant)


def faults_in(code):
    graph = flow.Flow(code)
    for node in graph.nodes:
        instruction = node.instruction
        if not 0 <= node.low <= len(node.stack) <= code.co_stacksize + (not instruction.can_start):
            yield instruction, "is out of the stack"
        is_plain = len(node.next) == 1 and instruction.target is None and "FINALLY" not in instruction.op
        if is_plain and "WITH_CLEANUP" not in instruction.op:
            if len(node.next[0].stack) != len(node.stack) + instruction.effect:
                yield instruction, "meets a path of another depth"
            if node.low > len(node.next[0].stack):
                yield instruction, "takes more than it is said to"


warnings.simplefilter("ignore")
count = 0
for path in sources():
    try:
        with open(path, "rb") as source:
            module = compile(source.read(), path, "exec")
    except (SyntaxError, ValueError):
        continue
    for code in with_nested(module):
        count += 1
        for instruction, fault in faults_in(code):
            print(f"{path}:{instruction.line} {instruction.op} {fault}")
print(count)
