"""Prints a packing slip for each order, and adds it to the day's ledger."""

from __future__ import annotations

import json
from typing import Any

POSTAGE = {"letter": 120, "parcel": 495}


def slip(order: dict[str, Any]) -> tuple[str, int]:
    total = sum(item["cents"] * item["count"] for item in order["items"]) + POSTAGE[order["post"]]
    line = f"#{order['id']} {order['name']}: {total / 100:.2f}"
    if order["note"]:
        line += f" ({order['note']})"
    return line, total


def main() -> None:
    takings = 0
    with open("orders.jsonl") as orders, open("ledger.txt", "a") as ledger:
        for text in orders:
            order = json.loads(text)
            ledger.write(f"opened {order['id']}\n")
            line, total = slip(order)
            print(line, flush=True)
            takings += total
    print(f"takings {takings / 100:.2f}")


if __name__ == "__main__":
    main()
