"""icc diff beside DoWhy's distribution_change."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from dowhy import gcm

from tables import random_equations
from timing import icc, print_row, timed


def against_distribution_change(folder: Path) -> None:
    """One variable's mean moves, and another's slopes steepen. Both tools learn the outcome too."""
    old = random_equations(10)
    moved, steepened = 1, old.terms[-3][0]
    new = replace(old, terms=[(n, p, w * (1.6 if n == steepened else 1), s) for n, p, w, s in old.terms])
    shift = 0.7 * np.eye(10)[:, [moved]]
    random = np.random.default_rng(0)

    noise = random.normal(size=(10, 2_000_000))
    mean = np.array([[model(noise + step).sum(0).mean() for model in (old, new)] for step in (0, shift)])
    truth = {
        old.names[moved]: np.diff(mean, axis=0).mean(),
        old.names[steepened]: np.diff(mean, axis=1).mean(),
    }

    def worst_error(parts: dict[str, Any]) -> float:
        return float(max(abs(part - truth.get(name, 0)) for name, part in parts.items()))

    print_row(
        "draw", "icc diff s", "with both trains", "DoWhy s", "times faster", "icc's worst error", "DoWhy's"
    )
    rows = 10_000
    for draw in (1, 2):
        cases = [
            old.case(folder, "old", random.normal(size=(10, rows))),
            new.case(folder, "new", random.normal(size=(10, rows)) + shift),
        ]
        training = sum(
            icc(
                "train", *case.arguments()[:4], "--outcome", "y", "--out", folder / case.name, "--force"
            ).seconds
            for case in cases
        )
        ours = icc("diff", folder / "old", folder / "new", repeats=3)
        model = gcm.ProbabilisticCausalModel(
            nx.DiGraph([*cases[0].edges(), *((name, "y") for name in old.names)])
        )
        tables = [pd.read_csv(case.data) for case in cases]
        gcm.config.disable_progress_bars()
        gcm.util.general.set_random_seed(0)

        def theirs(model: Any = model, tables: Any = tables) -> Any:
            gcm.auto.assign_causal_mechanisms(model, tables[0])
            return gcm.distribution_change(
                model, *tables, "y", difference_estimation_func=lambda a, b: b.mean() - a.mean()
            )

        seconds, parts = timed(theirs)
        found = {part["name"]: part["value"] for part in ours.document["mechanisms"]}
        print_row(
            draw,
            ours.seconds,
            ours.seconds + training,
            seconds,
            seconds / ours.seconds,
            worst_error(found),
            worst_error(parts),
        )
