"""Exports that could be misread. Each hint, followed to the letter, gives the library's own predictions."""

import re

import numpy as np
import pandas as pd
import pytest
import torch
from skl2onnx import to_onnx
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

import icc
from support import HASTY, hasty, no_edges, predictions


@pytest.fixture
def rows():
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "age": random.normal(size=400),
            "load": random.normal(size=400),
            "term": random.choice([12, 36, 60], 400),
            "tenure": random.choice(["own", "rent", "other"], 400),
        }
    )


def export(model, sample, folder, **options):
    """As the manual does it."""
    sample = sample[:1].astype(
        {name: "float32" for name in sample.select_dtypes("float")}
        if hasattr(sample, "columns")
        else "float32"
    )
    (folder / "m.onnx").write_bytes(to_onnx(model, sample, options=options or None).SerializeToString())
    return folder / "m.onnx"


def hinted(work):
    """The options in the hint of the error that `work` raises."""
    with pytest.raises(icc.InputError) as refusal:
        work()
    options = {}
    for flag, value in re.findall(r"say --([a-z-]+) '?([^ ';]+?)[';,]*(?: |$)", refusal.value.hint)[:1]:
        name, equals, levels = value.partition("=")
        options[flag] = {name: levels} if equals else value
    return options


def assert_same(run, frame, expected):
    assert predictions(run, frame)[:, -1] == pytest.approx(expected, abs=1e-4)


def test_a_regressor_on_two_values_is_never_taken_for_logits(rows, tmp_path):
    frame, y = rows[["age", "load"]], (rows.load + rows.age > 0.5).astype(int)
    model = LinearRegression().fit(frame.to_numpy(), y)
    expected = model.predict(frame.to_numpy())
    problem = {"graph": no_edges(frame), "target": "y", "inputs": ["age", "load"], **HASTY}
    problem["predictor"] = export(model, frame.to_numpy(), tmp_path)
    cure = hinted(lambda: icc.train(frame.assign(y=y), **problem))
    assert_same(icc.train(frame.assign(y=y), **problem, **cure), frame, expected)
    assert_same(icc.train(frame.assign(y=y, score=expected), predictions="score", **problem), frame, expected)


@pytest.mark.parametrize("unknown", ["ignore", "error"])
@pytest.mark.parametrize("marker", ["", "NA"])
def test_a_blank_level_is_sent_as_the_export_spells_it(rows, unknown, marker, tmp_path):
    frame = rows[["age", "tenure"]].assign(tenure=rows.tenure.where(rows.tenure != "other"))
    frame = frame.sort_values("tenure").astype({"tenure": object})
    columns = make_column_transformer(
        (OneHotEncoder(handle_unknown=unknown), ["tenure"]), remainder="passthrough"
    )
    model = make_pipeline(columns, Ridge()).fit(frame, frame.age + 3 * frame.tenure.isna())
    frame.to_csv(tmp_path / "t.csv", index=False, na_rep=marker)
    problem = {"graph": no_edges(frame), "predictor": export(model, frame, tmp_path), **HASTY}
    found = icc.train(tmp_path / "t.csv", **problem).explain(
        rows=tmp_path / "t.csv", walks=16, aggregate="shapley"
    )
    assert found.to_frame().prediction.to_numpy() == pytest.approx(model.predict(frame), abs=1e-4)
    if unknown == "error":
        with pytest.raises(icc.InputError, match="does not know the level 'let' of 'tenure'"):
            icc.train(frame.replace("rent", "let"), **problem)


@pytest.mark.parametrize(("column", "is_checked"), [("term", False), ("term", True), ("tenure", False)])
def test_codes_are_asked_for_where_they_are_due(rows, column, is_checked, tmp_path):
    frame = rows[["age", column]]
    matrix = np.column_stack([frame.age, frame[column].astype("category").cat.codes]).astype("float32")
    model = GradientBoostingRegressor(n_estimators=10).fit(matrix, matrix[:, 0] + 3 * (matrix[:, 1] == 1))
    options = {"inputs": ["age", column], **({"predictions": "score"} if is_checked else {})}
    scored = frame.assign(score=model.predict(matrix))
    cure = hinted(lambda: hasty(scored, export(model, matrix, tmp_path), **options))
    run = hasty(scored, tmp_path / "m.onnx", **options, **cure)
    assert_same(run, frame, model.predict(matrix))
    assert run.training.to_frame().set_index("name").type[column] == "unordered"


@pytest.mark.parametrize("zipmap", ["columns", False, True])
@pytest.mark.parametrize("saved", [0, 1])
def test_the_class_that_the_predictions_hold_is_explained(rows, zipmap, saved, tmp_path):
    frame = rows[["age", "load"]]
    model = LogisticRegression().fit(frame.to_numpy(), rows.load + rows.age > 0.5)
    model.classes_ = np.array([0, 1])
    expected = model.predict_proba(frame.to_numpy())[:, saved]
    path = export(model, frame.to_numpy(), tmp_path, zipmap=zipmap)
    run = hasty(frame.assign(score=expected), path, inputs=["age", "load"], predictions="score")
    assert_same(run, frame, expected)
    assert run.training.json["output"] == f"P(prediction = {saved})"


def test_the_margin_of_an_svm_is_refused(rows, tmp_path):
    frame = rows[["age", "load"]]
    model = SVC(kernel="linear").fit(frame.to_numpy(), (rows.load > 0).astype(int))
    for options in ({}, {"model_output": "logit"}):
        with pytest.raises(icc.InputError, match="probability=True"):
            hasty(frame, export(model, frame.to_numpy(), tmp_path), inputs=["age", "load"], **options)
    assert_same(hasty(frame, model, inputs=["age", "load"]), frame, model.decision_function(frame.to_numpy()))


class ByColumn(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = torch.nn.Sequential(
            torch.nn.Linear(2, 4), torch.nn.BatchNorm1d(4), torch.nn.Linear(4, 1)
        )

    def forward(self, age, load):
        return self.layers(torch.stack([age, load], 1))


def test_batch_statistics_are_refused_and_vectors_are_sent_where_they_are_due(rows, tmp_path):
    frame, model = rows[["age", "load"]], ByColumn()
    columns = tuple(torch.tensor(frame.to_numpy(), dtype=torch.float32).T)
    torch.jit.trace(model, columns, check_trace=False).save(tmp_path / "m.pt")
    with pytest.raises(icc.InputError, match="changes with the other rows"):
        hasty(frame, tmp_path / "m.pt")
    torch.jit.trace(model.eval(), columns).save(tmp_path / "m.pt")
    assert_same(hasty(frame, tmp_path / "m.pt"), frame, model(*columns).detach().numpy()[:, 0])
    torch.export.save(torch.export.export(model, columns), tmp_path / "m.pt2")
    with pytest.raises(icc.InputError, match=r"torch\.export"):
        hasty(frame, tmp_path / "m.pt2")


@pytest.mark.parametrize("levels", [3, 30])
def test_one_hot_numbers_get_only_their_values_and_never_cost_the_shares(rows, levels):
    frame = rows[["age"]].assign(term=np.arange(400) % levels * 1.0)
    columns = make_column_transformer((OneHotEncoder(), ["term"]), remainder="passthrough")
    run = hasty(frame, make_pipeline(columns, Ridge(1e-6)).fit(frame, frame.age + 2 * (frame.term % 3 == 0)))
    found = run.explain(aggregate="shapley")
    assert found.to_frame().share[1] == pytest.approx(8 / 9 / (8 / 9 + frame.age.var()), abs=0.04)
    assert (found.json["faithfulness"]["methods"][0]["pgi_auc"] is None) == (levels == 30)
    assert run.report().json["finding"]


def test_a_mismatch_is_given_its_cause(rows):
    frame = rows[["age", "load"]]
    logits = frame.age - frame.load

    def attempt(data, score, model=lambda given: (given.age - given.load).fillna(9), **options):
        return hasty(data.assign(score=score), model, predictions="score", **options)

    chances = 1 / (1 + np.exp(-logits))
    assert_same(attempt(frame, chances, **hinted(lambda: attempt(frame, chances))), frame, chances)
    with pytest.raises(icc.InputError, match="logarithm"):
        attempt(frame, np.exp(logits))
    blank = frame.assign(age=frame.age.mask(rows.term == 12))
    with pytest.raises(icc.InputError, match="just where age is blank"):
        attempt(blank, blank.age.fillna(0) - blank.load)
