"""Frees what repairs leave behind.

A census moves every object to the oldest generation without counting it, and so the collector would not look there.
"""

from __future__ import annotations

import contextlib
import gc
import sys
from typing import Iterator

# A collection takes time in proportion to the heap, so it waits for litter in proportion too.
_TOLERATED_SHARE = 0.1

_blocks_left = 0


@contextlib.contextmanager
def collected() -> Iterator[None]:
    """Around a repair. Its own objects are still in use when it ends, so it frees those of earlier ones."""
    global _blocks_left
    if gc.isenabled() and _blocks_left > _TOLERATED_SHARE * sys.getallocatedblocks():
        gc.collect()
        _blocks_left = 0
    before = sys.getallocatedblocks()
    try:
        yield
    finally:
        _blocks_left += max(0, sys.getallocatedblocks() - before)
