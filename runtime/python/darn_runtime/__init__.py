"""What darn runs inside a Python program. docs/architecture.md explains the parts.

boot/importer.py loads these modules privately, and supplies `native` and the names below.
`dispatch`, `lookahead` and what they import may be loaded by a program that never crashes, so they stay light.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager

RAW_SETTINGS: "dict[str, list[str]]"
import_lock: "Callable[[], AbstractContextManager[None]]"
Turn: "Callable[[Callable[[], object]], AbstractContextManager[None]]"
