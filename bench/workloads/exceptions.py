"""Nothing but exceptions that are raised and handled: the worst case."""


def number(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        return 0


def work() -> None:
    for _ in range(6000):
        number("none")
