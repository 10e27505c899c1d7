#!/usr/bin/env python3
"""Writes the tables in data/. The README there describes each one."""

import argparse
import csv
import math
import random
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

DATA = Path(__file__).parent.parent / "data"
Row = dict[str, str]


def synthetic(rng: random.Random) -> Row:
    sd = math.sqrt(0.1)
    p = rng.random()
    q = 2 * p + rng.gauss(0, sd)
    r = 2 * p - q + rng.gauss(0, sd)
    s = r**2 + math.exp(q / 2) + rng.gauss(0, sd)
    return {name: f"{value:.5f}" for name, value in zip("PQRS", (p, q, r, s), strict=True)}


def asia(rng: random.Random, bronc_only: float = 0.8, either_only: float = 0.7) -> Row:
    def happens(probability: float) -> bool:
        return rng.random() < probability

    row = {"asia": happens(0.01), "smoke": happens(0.5)}
    row["tub"] = happens(0.05 if row["asia"] else 0.01)
    row["lung"] = happens(0.1 if row["smoke"] else 0.01)
    row["bronc"] = happens(0.6 if row["smoke"] else 0.3)
    row["either"] = row["tub"] or row["lung"]
    row["xray"] = happens(0.98 if row["either"] else 0.05)
    row["dysp"] = happens([[0.1, either_only], [bronc_only, 0.9]][row["bronc"]][row["either"]])
    return {name: "yes" if value else "no" for name, value in row.items()}


def smoking(rng: random.Random, habit: float = 0.9) -> Row:
    """`habit` is how closely carrying a lighter follows smoking."""
    smoking, lighter_noise, cancer_noise = (rng.uniform(-0.5, 0.5) for _ in range(3))
    return {
        "smoking": f"{smoking:.4f}",
        "lighter": f"{habit * smoking + (1 - habit) * lighter_noise:.4f}",
        "cancer": "yes" if 0.7 * smoking + 0.3 * cancer_noise >= 0 else "no",
    }


def proxy(rng: random.Random, reminders_follow_default: bool = True) -> Row:
    income = rng.gauss(0, 1)
    debt = 0.5 * income + rng.gauss(0, 1)
    default = 1.5 * debt - 1.5 * income + rng.gauss(0, 1) > 0
    reminded = default if reminders_follow_default else rng.random() < 0.5
    return {
        "income": f"{income:.3f}",
        "debt": f"{debt:.3f}",
        "reminders": f"{2 * reminded + rng.gauss(0, 0.7):.3f}",
        "default": "yes" if default else "no",
    }


def german(arff: Path) -> list[Row]:
    header, body = arff.read_text().split("@data")
    names = [line.split()[1].strip("'") for line in header.splitlines() if line.startswith("@attribute")]
    records = csv.DictReader(body.strip().splitlines(), names, quotechar="'")
    return [
        {
            "sex": record["personal_status"].split()[0],
            "age": record["age"],
            "amount": record["credit_amount"],
            "duration": record["duration"],
            "risk": record["class"],
        }
        for record in records
    ]


def draw(row: Callable[[random.Random], Row], count: int, seed: str) -> list[Row]:
    rng = random.Random(seed)
    return [row(rng) for _ in range(count)]


def write(path: Path, rows: Iterable[Row]) -> None:
    table = list(rows)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(table[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(table)


def write_as_in_thesis(folder: Path) -> None:
    """Each feature of ASIA and German Credit gains a U[0, 1) draw, and S is scaled to its range."""
    rng = random.Random("dequantise")
    codes = {"yes": "0", "no": "1", "male": "0", "female": "1"}

    def dequantised(row: Row, target: str) -> Row:
        return {
            name: cell if name == target else f"{float(codes.get(cell, cell)) + rng.random():.5f}"
            for name, cell in row.items()
        }

    rows = draw(synthetic, 10_000, "synthetic")
    low, high = (extreme(float(row["S"]) for row in rows) for extreme in (min, max))
    write(
        folder / "synthetic.csv",
        (row | {"S": f"{(float(row['S']) - low) / (high - low):.5f}"} for row in rows),
    )
    swapped = partial(asia, bronc_only=0.7, either_only=0.8)
    write(folder / "asia.csv", (dequantised(row, "dysp") for row in draw(swapped, 10_000, "asia")))
    with (DATA / "german.csv").open() as file:
        write(folder / "german.csv", (dequantised(row, "risk") for row in csv.DictReader(file)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=DATA)
    parser.add_argument(
        "--thesis", action="store_true", help="prepare three tables as the thesis did instead"
    )
    parser.add_argument("--credit-arff", type=Path, help="Weka's credit-g.arff, to remake german.csv")
    arguments = parser.parse_args()
    if arguments.thesis:
        write_as_in_thesis(arguments.out)
        return
    write(arguments.out / "synthetic.csv", draw(synthetic, 10_000, "synthetic"))
    write(arguments.out / "asia.csv", draw(asia, 10_000, "asia"))
    write(arguments.out / "smoking.csv", draw(smoking, 4000, "smoking"))
    write(arguments.out / "smoking-validation.csv", draw(smoking, 1000, "validation"))
    write(arguments.out / "smoking-shifted.csv", draw(partial(smoking, habit=0.1), 5000, "shifted"))
    write(arguments.out / "proxy.csv", draw(proxy, 5000, "proxy"))
    write(
        arguments.out / "proxy-shifted.csv",
        draw(partial(proxy, reminders_follow_default=False), 2000, "shift"),
    )
    if arguments.credit_arff:
        write(arguments.out / "german.csv", german(arguments.credit_arff))


if __name__ == "__main__":
    main()
