"""Check that includes in the engine point only down its layers, and that one file names the concrete parts."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import Iterator

# Top first. Folders that share a row do not include each other.
LAYERS = [
    ["cli"],
    ["batch"],
    ["mcp", "report"],
    ["issue"],
    ["live", "suite"],
    ["repair"],
    ["locate", "propose"],
    ["learn"],
    ["store", "model", "trace", "index", "nn"],
    ["lang"],
    ["harness", "probe"],
    ["parts"],
    ["source"],
    ["base"],
]
DEPTH = {folder: depth for depth, row in enumerate(LAYERS) for folder in row}
CONCRETE_PARTS = {"locate", "propose", "lang"}
REGISTRY = Path("cli/registry.c")
INCLUDE = re.compile(r'\s*#\s*include\s+"([^"]+)"')


def objection(file: Path, header: Path) -> str | None:
    own, other = file.parts[0], header.parts[0]
    if file.parts[:2] == ("lang", other):  # a header that the language shares with its runtime
        return None
    if other not in DEPTH or ".." in header.parts:
        return "name it from src/, with its layer"
    if own == other:
        return None
    if DEPTH[other] <= DEPTH[own]:
        return f"{other}/ is not below {own}/"
    if other in CONCRETE_PARTS and file != REGISTRY:
        return f"only {REGISTRY} names concrete parts"
    return None


def problems(root: Path) -> Iterator[str]:
    for path in sorted(root.rglob("*.[ch]")):
        file = path.relative_to(root)
        if file.parts[0] not in DEPTH:
            yield f"{path}: its folder is not among the layers in {Path(__file__).name}"
            continue
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            include = INCLUDE.match(line)
            if include and (reason := objection(file, Path(include[1]))):
                yield f'{path}:{number}: includes "{include[1]}": {reason}'


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]))) or None)
