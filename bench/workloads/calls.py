"""Nothing but calls to small functions and methods."""


class Counter:
    def __init__(self) -> None:
        self.count = 0

    def add(self, amount: int) -> None:
        self.count += amount


def fibonacci(n: int) -> int:
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def work() -> None:
    counter = Counter()
    for _ in range(40_000):
        counter.add(1)
    fibonacci(22)
