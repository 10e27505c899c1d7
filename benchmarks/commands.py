"""Every command as a whole process, on tables of every size."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
from skl2onnx import to_onnx
from sklearn.ensemble import RandomForestClassifier

from tables import Case, bayesian_network, random_model, shipped
from timing import icc, print_row, shares, timed

COMMANDS = ["explain", "check", "effects", "sample", "compare", "report"]


def public_cases(folder: Path, data: Path) -> Iterator[Case]:
    for name, target in {"auto-mpg": "mpg", "adult": "income", "sachs": "pakts473"}.items():
        yield Case(name, data / f"{name}.csv", data / f"{name}.graph.json", target)
    for name, target in {"child": "LungFlow", "alarm": "BP"}.items():
        yield bayesian_network(folder, data / f"{name}.bif", target, 10_000)


def time_commands(folder: Path, case: Case) -> None:
    run = folder / "run"
    results = [icc("train", *case.arguments(), "--out", run, "--force")]
    results += [icc(command, "--model", run) for command in COMMANDS]
    cells = [f"{result.seconds:.1f} ({result.megabytes:.0f})" for result in results]
    note = "" if results[1].document["shapley"]["converged"] else "stopped at its budget"
    if truth := case.truth:
        note += (
            f" summed error {sum(abs(share - truth[name]) for name, share in shares(results[1]).items()):.3f}"
        )
    print_row(case.name, *cells, note)


def print_header() -> None:
    print_row("seconds (MB)", "train", *COMMANDS, "")


def small_tables(folder: Path, data: Path | None) -> None:
    print_header()
    for name in ("asia", "synthetic", "german"):
        time_commands(folder, shipped(folder, name))
    for case in public_cases(folder, data) if data else []:
        time_commands(folder, case)


def many_rows(folder: Path) -> None:
    print_header()
    for rows in (1000, 10_000, 100_000, 1_000_000):
        time_commands(folder, random_model(folder, 10, rows))
    for tolerance in ("0.01", "0.0003"):
        result = icc("explain", "--model", folder / "run", "--aggregate", "shapley", "--tolerance", tolerance)
        print_row(f"tolerance {tolerance}", "", f"{result.seconds:.1f} ({result.megabytes:.0f})")


def many_variables(folder: Path) -> None:
    print_header()
    for variables, rows in [(50, 1000), (200, 20_000)]:
        time_commands(folder, random_model(folder, variables, rows))


def onnx_forest(folder: Path) -> None:
    """The time inside the model is its rate alone, on every core, times the predictions made."""
    case = random_model(folder, 10, 10_000)
    table = pd.read_csv(case.data)
    inputs = table.drop(columns=case.target)
    matrix = inputs.to_numpy(np.float32)
    forest = RandomForestClassifier(random_state=0).fit(
        matrix, table[case.target] > table[case.target].median()
    )
    model = folder / "forest.onnx"
    model.write_bytes(to_onnx(forest, matrix[:1], options={"zipmap": False}).SerializeToString())
    icc(
        "train",
        "--data",
        case.data,
        "--graph",
        case.graph,
        "--predictor",
        model,
        "--inputs",
        ",".join(inputs),
        "--out",
        folder / "run",
        "--force",
    )
    ours = icc("explain", "--model", folder / "run")
    predictions = sum(ours.document[aggregate]["evaluations"] for aggregate in ("shapley", "topological"))
    session = onnxruntime.InferenceSession(model)
    bare = (
        min(timed(lambda: session.run(None, {"X": matrix}))[0] for _ in range(5)) * predictions / len(matrix)
    )
    print_row("case", "explain s", "MB", "predictions", "their cost in onnxruntime s")
    print_row("100 trees", ours.seconds, ours.megabytes, predictions, bare)
