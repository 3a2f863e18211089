"""Nothing but awaits that end at once: the worst case before 3.12, which reports each as an exception."""

import asyncio


async def one() -> int:
    return 1


async def main() -> None:
    for _ in range(40_000):
        await one()


def work() -> None:
    asyncio.run(main())
