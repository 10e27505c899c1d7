"""The jobs that users really run, beside another build of icc in the same minutes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import lightgbm
import numpy as np
import onnxmltools
import pandas as pd
from onnxmltools.convert.common.data_types import FloatTensorType

from commands import public_cases
from tables import Case, Equations, random_model, write
from timing import ICC, icc, print_row


@dataclass(frozen=True)
class Job:
    case: Case
    commands: list[list[str]]
    model: list[str] = field(default_factory=list)
    exported: list[str] = field(default_factory=list)  # The same model, for a build that reads no trees.
    is_compared: bool = True


def tree_job(folder: Path) -> Job:
    """LightGBM's 300 trees of 31 leaves, on 20 nonlinear variables."""
    case = random_model(folder, 20, 20_000)
    table = pd.read_csv(case.data)
    inputs = table.drop(columns=case.target)
    model = lightgbm.train({"verbose": -1}, lightgbm.Dataset(inputs, table.y + table.x003 * table.x011), 300)
    model.save_model(folder / "trees.txt")
    exported = onnxmltools.convert_lightgbm(model, initial_types=[("x", FloatTensorType([None, 20]))])
    (folder / "trees.onnx").write_bytes(exported.SerializeToString())
    return Job(
        case,
        [["explain"]],
        ["--predictor", str(folder / "trees.txt")],
        ["--predictor", str(folder / "trees.onnx"), "--inputs", ",".join(inputs)],
    )


def long_chain(folder: Path) -> Case:
    random = np.random.default_rng(1)
    terms = []
    for node in range(1, 100):
        terms.append((node, node - 1, random.uniform(0.5, 0.9), [np.positive, np.tanh][random.integers(2)]))
        if node > 3 and random.random() < 0.5:
            side = int(random.integers(max(0, node - 10), node - 1))
            terms.append((node, side, random.uniform(0.2, 0.5) * random.choice([-1, 1]), np.tanh))
    return Equations(100, terms).case(folder, "chain-100-20000", random.normal(size=(100, 20_000)))


def many_levels(folder: Path, levels: int) -> Case:
    random = np.random.default_rng(levels)
    rows = 30 * levels
    level, (a, n, m) = random.integers(levels, size=rows), random.normal(size=(3, rows))
    effect = random.normal(size=levels)[level]
    b = effect + a + n
    table = pd.DataFrame(
        {"g": [f"L{code}" for code in level], "a": a, "b": b, "y": a + b + effect / 2 + 0.3 * m}
    )
    return write(folder, f"levels-{levels}", table, [("g", "b"), ("a", "b")], "y", None)


def jobs(folder: Path, data: Path | None) -> Iterator[Job]:
    yield tree_job(folder)
    for case in public_cases(folder, data) if data else []:
        if case.name in ("adult", "sachs"):
            yield Job(case, [["explain"]])
    yield Job(long_chain(folder), [["explain", "--aggregate", name] for name in ("shapley", "topological")])
    yield Job(random_model(folder, 50, 100_000), [])
    for levels in (100, 1000):
        yield Job(many_levels(folder, levels), [["effects", "--feature", "g"]], is_compared=False)


def against_build(folder: Path, data: Path | None, other: Path | None) -> None:
    print_row("job", "command", "seconds", *(["the other build's", "times faster"] if other else []))
    for job in jobs(folder, data):
        builds = [(ICC, job.model), *([(other, job.exported)] if other and job.is_compared else [])]
        for command in [["train"], *job.commands]:
            seconds = []
            for index, (program, model) in enumerate(builds):
                run = folder / f"run-{index}"
                where = [*job.case.arguments(), *model, "--out", str(run), "--force"]
                seconds.append(
                    icc(
                        *command, *(where if command == ["train"] else ["--model", str(run)]), program=program
                    ).seconds
                )
            print_row(
                job.case.name, " ".join(command), *seconds, *(theirs / seconds[0] for theirs in seconds[1:])
            )
