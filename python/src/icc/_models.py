"""What icc must be told of a fitted model, and how to call it."""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from icc._program import InputError

Predict = Callable[[Any], Any]


@dataclass
class Model:
    """Either `save` writes a file that icc runs itself, or `predict` is served to it."""

    options: dict[str, Any] = field(default_factory=dict)
    save: Callable[[Path], Path] | None = None
    predict: Predict | None = None
    takes_matrix: bool = False


def comes_from(model: Any, library: str) -> bool:
    return any(kind.__module__.partition(".")[0] == library for kind in type(model).__mro__)


def class_options(model: Any) -> dict[str, Any]:
    classes = getattr(model, "classes_", None)
    return {} if classes is None or len(classes) == 0 else {"classes": [str(label) for label in classes]}


def from_lightgbm(model: Any) -> Model | None:
    booster = getattr(model, "booster_", model)
    if not hasattr(booster, "model_to_string"):
        raise InputError(f"the {type(model).__name__} has not been fitted", "call its fit first")
    text = booster.model_to_string()
    if "\nis_linear=1" in text or "\nobjective=" not in text or "\nobjective=custom" in text:
        return None

    def save(folder: Path) -> Path:
        (folder / "model.txt").write_text(text, encoding="utf-8")
        return folder / "model.txt"

    return Model(class_options(model), save)


def from_xgboost(model: Any) -> Model | None:
    blank = getattr(model, "missing", None)
    is_unusual = getattr(model, "booster", None) == "gblinear" or callable(getattr(model, "objective", None))
    if is_unusual or not (blank is None or math.isnan(blank)):
        return None

    def save(folder: Path) -> Path:
        model.save_model(folder / "model.ubj")
        return folder / "model.ubj"

    return Model(save=save)


def from_torch(model: Any) -> Model:
    import torch

    like = next(model.parameters(), torch.empty(0))

    def predict(frame: Any) -> Any:
        modes = {module: module.training for module in model.modules()}
        try:
            with torch.no_grad():
                rows = torch.from_numpy(np.array(frame.to_numpy(), dtype=float, order="C")).to(like)
                return model.eval()(rows).double().cpu().numpy()
        finally:
            for module, mode in modes.items():
                module.training = mode

    return Model(predict=one_at_a_time(predict), takes_matrix=True)


def from_estimator(model: Any) -> Model:
    if hasattr(model, "predict_proba"):
        method, options = model.predict_proba, {"model_output": "probability", **class_options(model)}
    elif not class_options(model):
        method, options = model.predict, {"model_output": "value"}
    elif hasattr(model, "decision_function") and len(model.classes_) == 2:
        method, options = model.decision_function, {"model_output": "value"}
    else:
        raise InputError(
            "the classifier gives no probabilities", "calibrate it, or give a function that scores rows"
        )

    names = getattr(model, "feature_names_" if comes_from(model, "catboost") else "feature_names_in_", None)
    if names is None or list(names) == [str(position) for position in range(len(names))]:
        return Model(options, predict=lambda frame: method(frame.to_numpy()), takes_matrix=True)
    return Model({**options, "inputs": list(names)}, predict=lambda frame: method(frame[list(names)]))


def one_at_a_time(function: Predict) -> Predict:
    lock = threading.Lock()

    def predict(frame: Any) -> Any:
        with lock:
            return function(frame)

    return predict


def describe(model: Any) -> Model:
    if comes_from(model, "lightgbm") and (trees := from_lightgbm(model)):
        return trees
    if comes_from(model, "xgboost") and (trees := from_xgboost(model)):
        return trees
    if comes_from(model, "torch"):
        return from_torch(model)
    if hasattr(model, "predict"):
        return from_estimator(model)
    if callable(model):
        return Model(predict=one_at_a_time(model))
    raise InputError(
        f"a {type(model).__name__} cannot predict", "give a fitted model, or a function of a frame"
    )


def as_columns(scores: Any) -> dict[str, Any]:
    """One for the prediction, or one for each class: under a frame's names, and otherwise numbered."""
    names = scores.columns if isinstance(scores, pd.DataFrame) else None
    matrix = np.asarray(scores, dtype=float).reshape(len(scores), -1)
    return {str(i if names is None else names[i]): column for i, column in enumerate(matrix.T)}
