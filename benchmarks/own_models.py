"""Trees beside their makers' libraries and ONNX Runtime, and the cost of the pipe to Python."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import onnxmltools
import pandas as pd
import xgboost
from onnxmltools.convert.common.data_types import FloatTensorType
from sklearn.ensemble import RandomForestRegressor

from timing import ICC, print_row, timed

COLUMNS = 20


def draw(rows: int) -> tuple[Any, Any]:
    random = np.random.default_rng(rows)
    x = random.normal(size=(rows, COLUMNS))
    return x, np.sin(x * np.roll(x, 1, axis=1)).sum(1) + x[:, :10].sum(1) + random.normal(size=rows)


def own_rate(path: Path) -> float:
    return float(subprocess.check_output([ICC.with_name("bench_predictor"), path, str(COLUMNS)]))


def maker_rate(predict: Callable[[Any], Any]) -> float:
    x = draw(20_000)[0]
    return len(x) / min(timed(lambda: predict(x))[0] for _ in range(3))


def trees(folder: Path) -> None:
    x, y = draw(20_001)
    print_row("rows a second on one core", "icc", "its maker", "times", "ONNX Runtime", "times")
    deep = {
        "boosting": "rf",
        "bagging_freq": 1,
        "bagging_fraction": 0.6,
        "num_leaves": 4000,
        "min_data_in_leaf": 2,
    }
    for name, settings, rounds in (
        ("LightGBM, 300 of 31 leaves", {}, 300),
        ("LightGBM, 50 of 4,000 leaves", deep, 50),
    ):
        light = lightgbm.train({"verbose": -1, **settings}, lightgbm.Dataset(x, y), rounds)
        light.save_model(folder / "model.txt")
        exported = onnxmltools.convert_lightgbm(
            light, initial_types=[("x", FloatTensorType([None, COLUMNS]))]
        )
        (folder / "model.onnx").write_bytes(exported.SerializeToString())
        ours, runtime = own_rate(folder / "model.txt"), own_rate(folder / "model.onnx")
        theirs = maker_rate(lambda rows, model=light: model.predict(rows, num_threads=1))  # type: ignore[misc]
        print_row(name, ours, theirs, ours / theirs, runtime, ours / runtime)
    deep = {"max_depth": 20, "num_parallel_tree": 50, "subsample": 0.6, "reg_lambda": 0}
    for name, settings, rounds in (
        ("XGBoost, 300 of depth 6", {}, 300),
        ("XGBoost, 50 of depth 20", deep, 1),
    ):
        booster = xgboost.train(settings, xgboost.DMatrix(x, y), rounds)
        booster.set_param("nthread", 1)
        booster.save_model(folder / "model.ubj")
        ours, theirs = own_rate(folder / "model.ubj"), maker_rate(booster.inplace_predict)
        print_row(name, ours, theirs, ours / theirs, "", "")


def pipe(folder: Path) -> None:
    """On one thread, so that times add."""
    os.environ["ICC_PROGRAM"] = str(ICC)
    sys.path.insert(0, str(ICC.parents[1] / "python" / "src"))
    import icc

    x, y = draw(5000)
    frame = pd.DataFrame(x[:, :10], columns=list("abcdefghij"))
    forest = RandomForestRegressor(min_samples_leaf=5).fit(frame, y)
    spent = []

    def predict(rows: pd.DataFrame) -> Any:
        start = time.perf_counter()
        scores = forest.predict(rows)
        spent.append(time.perf_counter() - start)
        return scores

    graph = list(zip(frame.columns[::2], frame.columns[1::2], strict=True))
    run = icc.train(
        frame, graph=graph, predictor=predict, inputs=list(frame), out=folder / "pipe", progress=False
    )
    spent.clear()
    whole = timed(lambda: run.explain(aggregate="shapley", threads=1))[0]
    print_row("explain, seconds", "the forest's own", "all else, pipe included, over that")
    print_row(whole, sum(spent), (whole - sum(spent)) / sum(spent))
