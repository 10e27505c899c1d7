"""Tables and graphs of any size for the benchmarks, each written as NAME.csv and NAME.json."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

Edges = list[tuple[str, str]]


@dataclass(frozen=True)
class Case:
    name: str
    data: Path
    graph: Path
    target: str
    truth: dict[str, float] | None = None

    def arguments(self) -> list[str]:
        return ["--data", str(self.data), "--graph", str(self.graph), "--target", self.target]

    def edges(self) -> Edges:
        return [(cause, effect) for cause, effect in json.loads(self.graph.read_text())["edges"]]


def write(
    folder: Path, name: str, table: pd.DataFrame, edges: Edges, target: str, truth: dict[str, float] | None
) -> Case:
    case = Case(name, folder / f"{name}.csv", folder / f"{name}.json", target, truth)
    table.to_csv(case.data, index=False, float_format="%.6g")
    case.graph.write_text(json.dumps({"nodes": [node for node in table if node != target], "edges": edges}))
    return case


def shipped(folder: Path, name: str) -> Case:
    path = Path(__file__).parent.parent / "configs" / f"{name}.json"
    config = json.loads(path.read_text())
    (folder / f"{name}.json").write_text(json.dumps(config["graph"]))
    return Case(name, path.parent / config["data"], folder / f"{name}.json", config["target"])


def shapley_variances(simulate: Callable[[Any], Any], variables: int, walks: int = 400_000) -> Any:
    """Of the sum of the true model's variables, by plain Monte Carlo; good to about 0.001 of the total."""
    rng = np.random.default_rng(0)
    start, end = rng.normal(size=(2, variables, walks))
    steps = rng.random(start.shape).argsort(0)
    y = np.array([simulate(np.where(steps < step, end, start)).sum(0) for step in range(variables + 1)])
    return np.take_along_axis(np.diff(y, axis=0) * (y[-1] - y[0]), steps, 0).mean(1)


@dataclass(frozen=True)
class Equations:
    """Each variable is its own noise plus some terms: its number, a parent's, a weight and a shape."""

    variables: int
    terms: list[tuple[int, int, float, Callable[[Any], Any]]]

    @property
    def names(self) -> list[str]:
        return [f"x{node:03}" for node in range(self.variables)]

    def __call__(self, noise: Any) -> Any:
        values = noise.copy()
        for node, parent, weight, shape in self.terms:
            values[node] += weight * shape(values[parent])
        return values

    def case(self, folder: Path, name: str, noise: Any, truth: dict[str, float] | None = None) -> Case:
        """The target adds up all the variables, with a little noise."""
        values = self(noise)
        target = values.sum(0) + np.random.default_rng(0).normal(0, 0.1, values.shape[1])
        edges = [(self.names[parent], self.names[node]) for node, parent, _, _ in self.terms]
        return write(
            folder, name, pd.DataFrame(values.T, columns=self.names).assign(y=target), edges, "y", truth
        )


def random_equations(variables: int, linear: bool = False) -> Equations:
    """Two parents a variable on average."""
    random = np.random.default_rng(variables)
    shapes = [lambda x: x] if linear else [lambda x: x, np.tanh, np.sin, np.abs]
    terms = [
        (
            node,
            int(parent),
            random.uniform(0.3, 0.7) * random.choice([-1, 1]) * (1 if linear else 1.5),
            shapes[random.integers(len(shapes))],
        )
        for node in range(variables)
        for parent in np.flatnonzero(random.random(node) < 4 / (variables - 1))
    ]
    return Equations(variables, terms)


def random_model(folder: Path, variables: int, rows: int, linear: bool = False) -> Case:
    simulate = random_equations(variables, linear)
    truth = None
    if linear or variables <= 20:
        variances = (
            simulate(np.eye(variables)).sum(0) ** 2 if linear else shapley_variances(simulate, variables)
        )
        truth = dict(zip(simulate.names, variances / variances.sum(), strict=True))
    noise = np.random.default_rng(rows).normal(size=(variables, rows))
    return simulate.case(folder, f"{'linear' if linear else 'random'}-{variables}-{rows}", noise, truth)


def bayesian_network(folder: Path, bif: Path, target: str, rows: int) -> Case:
    """Samples a network in the Bayesian Interchange Format."""

    def words(text: str) -> list[str]:
        return [word.strip() for word in text.split(",") if word.strip()]

    text = bif.read_text()
    levels = {name: words(body) for name, body in re.findall(r"variable (\S+) \{[^{]*\{([^}]*)\}", text)}
    pending = re.findall(r"probability \( (\S+) (?:\|([^)]*))?\) \{([^}]*)\}", text)
    edges = [(parent, name) for name, parents, _ in pending for parent in words(parents)]
    rng = np.random.default_rng(0)
    table = pd.DataFrame(index=range(rows))
    while pending:
        name, parents, body = ready = next(entry for entry in pending if set(words(entry[1])) <= set(table))
        pending.remove(ready)
        table[name] = ""
        for given, listed in re.findall(r"(?:table|\(([^)]*)\))([^;]*);", body):
            chosen = (table[words(parents)] == words(given)).all(axis=1)
            weights = np.array(words(listed), float)
            table.loc[chosen, name] = rng.choice(levels[name], chosen.sum(), p=weights / weights.sum())
    return write(folder, bif.stem, table, edges, target, None)
