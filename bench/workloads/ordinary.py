"""A small batch job: parse records, group them, sort and format. One record in fifty has a bad number."""

from __future__ import annotations

import json
import re

LINE = re.compile(r"(\w+);(\w+);(.*)")


class Sale:
    def __init__(self, shop: str, product: str, cents: int) -> None:
        self.shop, self.product, self.cents = shop, product, cents


def parse(line: str) -> Sale:
    match = LINE.match(line)
    assert match is not None
    shop, product, amount = match.groups()
    try:
        cents = round(float(amount) * 100)
    except ValueError:
        cents = 0
    return Sale(shop.title(), product, cents)


def report(sales: list[Sale]) -> str:
    totals: dict[str, dict[str, int]] = {}
    for sale in sales:
        products = totals.setdefault(sale.shop, {})
        products[sale.product] = products.get(sale.product, 0) + sale.cents
    best = {shop: sorted(products.items(), key=lambda item: -item[1])[:5] for shop, products in totals.items()}
    return json.dumps({shop: [f"{name}: {cents / 100:.2f}" for name, cents in rows] for shop, rows in best.items()})


def work() -> None:
    lines = [f"shop{n % 37};item{n % 211};{n % 997 / 4 if n % 50 else 'none'}" for n in range(4000)]
    report([parse(line) for line in lines])
