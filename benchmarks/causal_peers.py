"""icc beside DoWhy's estimator, and beside the thesis's training recipe in PyTorch and zuko."""

import copy
import json
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import lightgbm
import networkx as nx
import numpy as np
import pandas as pd
import torch
import zuko
from dowhy import gcm

from jobs import tree_job
from tables import Case, random_equations, random_model, shapley_variances, shipped
from timing import ICC, icc, print_row, shares, timed

# By enumeration, for P(dysp | bronc, either).
ASIA_SHARES = {"asia": 0.0003, "tub": 0.0129, "smoke": 0.2167, "lung": 0.0427, "bronc": 0.7274}


def dowhy_shares(graph: Any, data: pd.DataFrame) -> tuple[float, float, dict[str, float]]:
    """DoWhy's defaults, handed the true prediction: the seconds to fit and to explain, and the shares."""
    model = gcm.StructuralCausalModel(graph)
    gcm.config.disable_progress_bars()
    gcm.util.general.set_random_seed(0)
    fitting = timed(lambda: (gcm.auto.assign_causal_mechanisms(model, data), gcm.fit(model, data)))[0]
    seconds, variances = timed(lambda: gcm.intrinsic_causal_influence(model, "prediction"))
    return fitting, seconds, {name: variances[name] / sum(variances.values()) for name in variances}


class Fitted(gcm.ml.PredictionModel):  # type: ignore[misc]
    """A model that DoWhy is to take as it is."""

    def __init__(self, booster: lightgbm.Booster) -> None:
        self._booster = booster

    def fit(self, **rows: Any) -> None:
        pass

    def predict(self, inputs: Any) -> Any:
        return self._booster.predict(inputs)[:, None]

    def clone(self) -> "Fitted":
        return self


def against_dowhy(folder: Path) -> None:
    print_row("case", "icc s", "DoWhy s", "times faster", "with the fitting", "icc's worst error", "DoWhy's")
    for case in [
        shipped(folder, "asia"),
        random_model(folder, 10, 10_000, linear=True),
        random_model(folder, 10, 10_000),
        random_model(folder, 30, 10_000, linear=True),
    ]:
        table = pd.read_csv(case.data)
        if case.truth:
            prediction = table.drop(columns=case.target).sum(axis=1)
        else:
            bronc, either = table["bronc"] == "yes", table["either"] == "yes"
            prediction = 0.1 + 0.7 * bronc + 0.6 * either - 0.5 * (bronc & either)
        training = icc("train", *case.arguments(), "--out", folder / "run", "--force")
        ours = icc("explain", "--model", folder / "run", "--aggregate", "shapley", repeats=3)
        inputs = table.drop(columns=case.target)
        graph = nx.DiGraph([edge for edge in case.edges() if case.target not in edge])
        graph.add_edges_from((name, "prediction") for name in inputs)
        fitting, seconds, theirs = dowhy_shares(
            graph, inputs.assign(prediction=prediction).iloc[: len(table) * 85 // 100]
        )
        del theirs["prediction"]
        truth = case.truth or ASIA_SHARES
        errors = [
            max(abs(found[name] - truth.get(name, 0)) for name in found) for found in (shares(ours), theirs)
        ]
        whole = (fitting + seconds) / (training.seconds + ours.seconds)
        print_row(case.name, ours.seconds, seconds, seconds / ours.seconds, whole, *errors)


def on_trees(folder: Path) -> None:
    """Both explain the same LightGBM model. The truth is icc's definition, on the true equations."""
    job = tree_job(folder)
    booster = lightgbm.Booster(model_file=folder / "trees.txt")
    variances = shapley_variances(
        lambda noise: booster.predict(random_equations(20)(noise).T)[None], 20, 100_000
    )
    training = icc("train", *job.case.arguments(), *job.model, "--out", folder / "run", "--force")
    ours = icc("explain", "--model", folder / "run", "--aggregate", "shapley", repeats=3)

    inputs = pd.read_csv(job.case.data).drop(columns=job.case.target)
    graph = nx.DiGraph(job.case.edges())
    graph.add_nodes_from(inputs)
    model = gcm.StructuralCausalModel(graph)
    gcm.config.disable_progress_bars()
    gcm.util.general.set_random_seed(0)
    fitting = timed(lambda: (gcm.auto.assign_causal_mechanisms(model, inputs), gcm.fit(model, inputs)))[0]
    model.graph.add_edges_from((name, "z") for name in inputs)
    mechanism = gcm.AdditiveNoiseModel(Fitted(booster))
    model.set_causal_mechanism("z", mechanism)
    gcm.fitting_sampling.fit_causal_model_of_target(model, "z", inputs.assign(z=booster.predict(inputs)))
    seconds, theirs = timed(lambda: gcm.intrinsic_causal_influence(model, "z"))

    truth = pd.Series(variances / variances.sum(), inputs.columns)
    errors = [
        (pd.Series(found) / sum(found.values()) - truth).abs().max() for found in (shares(ours), theirs)
    ]
    print_row(
        "icc explain s",
        "DoWhy s",
        "times faster",
        "icc train s",
        "DoWhy's fit",
        "icc's worst error",
        "DoWhy's",
    )
    print_row(ours.seconds, seconds, seconds / ours.seconds, training.seconds, fitting, *errors)


def on_random_models(folder: Path, first: int, count: int) -> None:
    """DoWhy on the rows that icc's flow learnt from. Neither has to learn the predictor."""
    subprocess.run(
        [ICC.with_name("bench_random_models"), "10000", str(first), str(count), folder], check=True
    )
    print_row("seed", "DoWhy s", "icc's worst error", "DoWhy's")
    errors = []
    for seed in range(first, first + count):
        case = json.loads((folder / f"{seed}.json").read_text())
        graph = nx.DiGraph(case["edges"])
        graph = graph.subgraph(nx.ancestors(graph, "prediction") | {"prediction"}).copy()
        _, seconds, theirs = dowhy_shares(graph, pd.read_csv(folder / f"{seed}.csv", skipinitialspace=True))
        errors.append(
            (case["error"], max(abs(theirs.get(name, 0) - share) for name, share in case["shares"].items()))
        )
        print_row(seed, seconds, *errors[-1])
    print_row("mean", "", *np.mean(errors, axis=0))


def fit(network: Any, loss: Callable[[Any], Any], training: Any, validation: Any) -> None:
    optimizer = torch.optim.Adam(network.parameters(), 3e-4)
    best, kept, stale = np.inf, None, 0
    for _ in range(500):
        for batch in training[torch.randperm(len(training))].split(64):
            optimizer.zero_grad()
            loss(batch).backward()
            optimizer.step()
        with torch.no_grad():
            score = loss(validation).item()
        best, kept, stale = (
            (score, copy.deepcopy(network.state_dict()), 0) if score < best else (best, kept, stale + 1)
        )
        if stale == 20:
            break
    network.load_state_dict(kept)


def thesis_recipe(case: Case) -> None:
    torch.manual_seed(0)
    table = pd.read_csv(case.data) == "yes"
    names = [name for name in table if name != case.target]
    features = torch.tensor(table[names].to_numpy(), dtype=torch.float32)
    rows = torch.cat(
        [(features + torch.rand_like(features)) / 2, torch.tensor(table[[case.target]].to_numpy())], 1
    )
    training, validation = rows[:7500], rows[7500:8500]

    def layers(*widths: int) -> Iterator[Any]:
        for inputs, outputs in zip(widths, widths[1:], strict=False):
            yield from (torch.nn.Linear(inputs, outputs), torch.nn.ReLU())

    mlp = torch.nn.Sequential(*layers(len(names), 256, 256), torch.nn.Linear(256, 2))
    fit(
        mlp,
        lambda batch: torch.nn.functional.cross_entropy(mlp(batch[:, :-1]), batch[:, -1].long()),
        training,
        validation,
    )

    edges = case.edges()
    adjacency = torch.tensor([[(cause, effect) in edges for cause in names] for effect in names])
    flow = zuko.flows.MaskedAutoregressiveTransform(
        len(names), adjacency=adjacency | torch.eye(len(names), dtype=torch.bool), hidden_features=(256, 256)
    )

    def kernel(first: Any, second: Any) -> Any:
        return torch.exp(-(torch.cdist(first, second) ** 2) / 8).mean()

    def mmd(batch: Any) -> Any:
        real = batch[:, :-1]
        generated = flow()(torch.randn_like(real))  # zuko's one-pass direction, which is the cheaper.
        return kernel(real, real) + kernel(generated, generated) - 2 * kernel(real, generated)

    fit(flow, mmd, training, validation)


def against_zuko(folder: Path) -> None:
    case = shipped(folder, "asia")
    ours = icc("train", *case.arguments(), "--out", folder / "run", "--force", repeats=3)
    seconds, _ = timed(lambda: thesis_recipe(case))
    print_row("case", "icc train s", "PyTorch and zuko s", "times faster")
    print_row(case.name, ours.seconds, seconds, seconds / ours.seconds)
