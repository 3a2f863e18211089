"""Bits of a code object's `co_flags`, and of a type's `__flags__`."""

STAR, DOUBLE_STAR = 0x04, 0x08
STAR_ARGUMENTS = STAR | DOUBLE_STAR
GENERATOR, COROUTINE, ASYNC_GENERATOR = 0x20, 0x80, 0x200
SUSPENDS = GENERATOR | COROUTINE | ASYNC_GENERATOR
ITERABLE_COROUTINE = 0x100  # types.coroutine adds it to live code

HEAP_TYPE = 1 << 9
