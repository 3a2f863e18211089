"""The writer's training and sampling beside PyTorch's on the CPU, at the same shapes and threads, taking turns.

python3 bench/networks.py    (with torch installed)
"""

from __future__ import annotations

import argparse
import functools
import importlib
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any, Callable, NamedTuple

from timing import DARN

THREADS, STEPS, WARMING_STEPS, ROUNDS = 2, 30, 3, 5


class Shape(NamedTuple):
    symbols: int
    embedding: int
    hidden: int
    batch: int = 64
    length: int = 20


SHAPES = {"darn train's": Shape(512, 64, 128), "the oracle's": Shape(500, 32, 32), "wider": Shape(500, 64, 256)}


def rate_of(step: Callable[[], None], shape: Shape) -> float:
    for _ in range(WARMING_STEPS):
        step()
    start = time.perf_counter()
    for _ in range(STEPS):
        step()
    return STEPS * shape.batch * shape.length / (time.perf_counter() - start)


def torch_rates(torch: Any, shape: Shape) -> list[float]:
    """It trains with the fused LSTM and Adam, and samples with the single cell, each the quicker for its job."""
    embedding = torch.nn.Embedding(shape.symbols + 1, shape.embedding)
    lstm = torch.nn.LSTM(shape.embedding, shape.hidden)
    cell = torch.nn.LSTMCell(shape.embedding, shape.hidden)
    to_logits = torch.nn.Linear(shape.hidden, shape.symbols)
    weights = [*embedding.parameters(), *lstm.parameters(), *to_logits.parameters()]
    adam = torch.optim.Adam(weights, fused=True)
    symbols = torch.randint(shape.symbols, (shape.length + 1, shape.batch))

    def train() -> None:
        adam.zero_grad()
        logits = to_logits(lstm(embedding(symbols[:-1]))[0])
        torch.nn.functional.cross_entropy(logits.flatten(0, 1), symbols[1:].flatten()).backward()
        torch.nn.utils.clip_grad_norm_(weights, 5)
        adam.step()

    def by_multinomial(chances: Any) -> Any:
        return torch.multinomial(chances, 1)

    def by_running_sum(chances: Any) -> Any:
        return torch.searchsorted(chances.cumsum(1), torch.rand(shape.batch, 1))

    def sample(draw: Callable[[Any], Any]) -> None:
        with torch.inference_mode():
            last, state = symbols[0], None
            for _ in range(shape.length):
                state = cell(embedding(last), state)
                last = draw(to_logits(state[0]).softmax(1)).squeeze(1)

    samplers = [functools.partial(sample, draw) for draw in (by_multinomial, by_running_sum)]
    return [rate_of(train, shape), *(rate_of(sampler, shape) for sampler in samplers)]


def darn_rates(shape: Shape) -> list[float]:
    command = [str(Path(DARN).with_name("bench_networks")), *map(str, (*shape, THREADS, STEPS))]
    return [float(rate) for rate in subprocess.run(command, capture_output=True, check=True).stdout.split()]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    torch = importlib.import_module("torch")
    torch.set_num_threads(THREADS)
    print(f"PyTorch {torch.__version__}\n")
    print(
        "| shape | symbols, embedding, hidden | training | sampling: `multinomial` | `searchsorted` |\n"
        + "| --- " * 5
        + "|"
    )
    for name, shape in SHAPES.items():
        rounds = [(darn_rates(shape), torch_rates(torch, shape)) for _ in range(ROUNDS)]
        ratios = [statistics.median(own[min(job, 1)] / peer[job] for own, peer in rounds) for job in range(3)]
        print(
            f"| {name} | {', '.join(map(str, shape[:3]))} | {' | '.join(f'{each:.2f}x' for each in ratios)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
