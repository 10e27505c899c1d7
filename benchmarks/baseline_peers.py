"""Each baseline beside its reference library, on the same network, rows and settings."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import ot
import pandas as pd
import shap
import torch
from captum.attr import InputXGradient, IntegratedGradients, NoiseTunnel, Saliency
from lime.lime_tabular import LimeTabularExplainer
from safetensors.torch import load_file
from sklearn.base import BaseEstimator
from sklearn.inspection import permutation_importance

from tables import shipped
from timing import icc, print_row, timed

ROWS = 1000


class Network(BaseEstimator):  # type: ignore[misc]
    """A run's MLP and rows, read from its files, on scaled inputs."""

    def __init__(self, run: Path) -> None:
        manifest = json.loads((run / "manifest.json").read_text())
        self.run = run
        self.tensors = load_file(run / "mlp.safetensors")
        self.predictor = manifest["predictor"]
        names = [variable["name"] for variable in manifest["variables"]]
        values = load_file(run / "data.safetensors")["values"]
        offset, unit = self.tensors["input_affine"]
        scaled = (
            (values[[names.index(name) for name in self.predictor["inputs"]]] - offset) / unit
        ).T.float()
        self.training, self.rows = scaled[:7500], scaled[8500 : 8500 + ROWS]
        self.target = values[names.index(self.predictor["target"]), 8500 : 8500 + ROWS].numpy()
        self.categories = list(range(scaled.shape[1])) if self.predictor["classes"] else []

    def forward(self, x: Any) -> Any:
        for layer in range(3):
            weight, bias = (self.tensors[f"layer{layer}.{part}"][0] for part in ("weight", "bias"))
            x = torch.nn.functional.linear(x.relu() if layer else x, weight, bias[:, 0])
        offset, unit = self.tensors["output_affine"].float()
        return x.softmax(1)[:, self.predictor["positive"]] if self.categories else x[:, 0] * unit + offset

    def fit(self) -> None:
        """scikit-learn asks for the method, and never calls it."""

    def predict(self, x: Any) -> Any:
        return self.forward(torch.as_tensor(x, dtype=torch.float32)).numpy()


def references(network: Network) -> dict[str, Callable[[], Any]]:
    rows = network.rows.clone().requires_grad_()
    mean = network.training.mean(0, keepdim=True)
    tunnel = NoiseTunnel(Saliency(network.forward))
    explainer = LimeTabularExplainer(
        network.training.numpy(),
        mode="regression",
        discretize_continuous=False,
        feature_selection="none",
        categorical_features=network.categories,
    )

    def lime() -> Any:
        found = (
            explainer.explain_instance(row, network.predict).local_exp[1] for row in network.rows.numpy()
        )
        return np.array([[weight for _, weight in sorted(pairs)] for pairs in found])

    def pfi() -> Any:
        def score(model: Network, x: Any, y: Any) -> float:
            p = model.predict(x)
            return float(np.mean(np.log(np.where(y == 1, p, 1 - p)) if model.categories else -((p - y) ** 2)))

        return permutation_importance(
            network, network.rows.numpy(), network.target, scoring=score, n_repeats=10
        ).importances_mean

    return {
        "shap": lambda: (
            shap.ExactExplainer(network.predict, network.training[:64].numpy())(
                network.rows.numpy(), silent=True
            ).values
        ),
        "lime": lime,
        "pfi": pfi,
        "ig": lambda: (
            IntegratedGradients(network.forward).attribute(rows, mean, internal_batch_size=2000).detach()
        ),
        "smoothgrad": lambda: tunnel.attribute(
            rows, nt_samples=500, nt_samples_batch_size=2, stdevs=0.1, abs=False
        ).detach(),
        "gradient-input": lambda: InputXGradient(network.forward).attribute(rows).detach(),
    }


def against_libraries(folder: Path) -> None:
    print_row(
        "case", "method", "icc s", "library s", "times faster", "bare s", "icc / bare", "relative difference"
    )
    for name in ("asia", "synthetic"):
        run = folder / name
        icc("train", *shipped(folder, name).arguments(), "--hidden", "256,256", "--out", run, "--force")
        network = Network(run)
        inputs = network.rows.shape[1]
        # What the method's predictions, or gradients, cost in PyTorch with nothing else to do.
        batch = network.rows.repeat(2, 1).requires_grad_()
        forward = min(timed(lambda: network.predict(batch.detach()))[0] for _ in range(20)) / 2  # noqa: B023
        backward = min(timed(lambda: network.forward(batch).sum().backward())[0] for _ in range(20)) / 2  # noqa: B023
        bare = {
            "shap": forward * 64 * 2**inputs,
            "lime": forward * 5000,
            "pfi": forward * 10 * inputs,
            "ig": backward * 50,
            "smoothgrad": backward * 500,
            "gradient-input": backward,
        }
        for method, reference in references(network).items():
            ours = min(
                icc(
                    "compare", "--model", run, "--methods", method, "--noise-draws", "1", "--timings"
                ).document["seconds"][method]
                for _ in range(3)
            )
            found = pd.read_csv(run / "compare-rows.csv").iloc[:, 2:].to_numpy()
            found = found.mean(0) if method == "pfi" else found
            seconds, expected = timed(reference)
            if seconds < 10:  # The first call compiles or warms caches.
                seconds = min(seconds, timed(reference)[0])
            difference = float(np.abs(found - np.asarray(expected)).mean() / np.abs(found).mean())
            print_row(
                name, method, ours, seconds, seconds / ours, bare[method], ours / bare[method], difference
            )


def against_pot(folder: Path) -> None:
    """icc's time is all of `check`; POT's is the 20 joint distances within it."""
    run = folder / "synthetic"
    icc("train", *shipped(folder, "synthetic").arguments(), "--out", run, "--force")
    ours = icc("check", "--model", run, repeats=3)
    values = load_file(run / "data.safetensors")["values"].T.numpy()
    values = values / np.ptp(values[:7500], axis=0)
    rng = np.random.default_rng(0)

    def floor() -> float:
        test, training = (rng.permutation(part)[:ROWS] for part in (values[8500:], values[:7500]))
        return float(ot.emd2([], [], ot.dist(test, training, "cityblock")))

    seconds, floors = timed(lambda: [floor() for _ in range(20)])
    print_row("case", "icc check s", "POT s", "times faster", "icc's floor", "POT's")
    print_row(
        "synthetic",
        ours.seconds,
        seconds,
        seconds / ours.seconds,
        ours.document["flow"]["joint"]["floor"],
        float(np.mean(floors)),
    )
