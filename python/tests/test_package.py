"""The package, as a user calls it."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import lightgbm
import networkx
import numpy as np
import pandas as pd
import polars
import pytest
import torch
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import icc
from support import HASTY, hasty, no_edges, predictions, table


@pytest.fixture(scope="module")
def chain():
    """b = 2a + noise, so a causes 4/5 of its variance."""
    a, noise = np.random.default_rng(0).normal(size=(2, 4000))
    return pd.DataFrame({"a": a, "b": 2 * a + noise})


def test_every_command_is_a_method_with_a_frame_and_a_chart(chain, tmp_path):
    model = LinearRegression().fit(chain[["b"]], chain.b)
    run = icc.train(chain, graph=networkx.DiGraph([("a", "b")]), predictor=model, out=tmp_path / "run")
    shares = run.explain(aggregate="shapley").to_frame()
    assert list(shares.columns) == ["name", "share", "stderr", "low", "high"]
    assert shares.share.to_numpy() == pytest.approx([0.8, 0.2], abs=0.02)
    assert run.effects(feature="a", from_=0, to=1).to_frame().total_value[0] == pytest.approx(2, abs=0.1)
    assert run.sample(2000, do={"a": 1}).to_frame().b.mean() == pytest.approx(2, abs=0.15)
    assert list(run.training.to_frame().name) == ["a", "b"]
    for result in (
        run.explain(),
        run.explain(rows=chain[:2]),
        run.effects(),
        run.check(),
        run.compare(),
        run.report(),
    ):
        assert len(result.to_frame()) > 0
        assert "<svg" in result._repr_html_()

    with pytest.raises(icc.InputError, match="never runs one"):
        icc.load(tmp_path / "run").explain()
    with pytest.raises(icc.InputError, match="not those that this run was trained with"):
        icc.load(tmp_path / "run", lambda frame: frame.b * 1.01).explain()
    assert icc.load(tmp_path / "run", model).explain(aggregate="shapley").to_frame().equals(shares)


def test_trials_pair_plain_and_guided_networks(chain):
    data = chain.assign(y=chain.a)[:300]
    found = icc.trials(
        data, graph=[("a", "b")], target="y", shifted=data, irrelevant=["b"], trials=2, hidden=[4], steps=20
    )
    assert list(found.to_frame().network) == ["plain", "guided"]


def test_models_that_do_not_export_get_the_frame_with_its_blanks():
    frame, signal = table(1)
    labels = np.where(signal > np.quantile(signal, 0.7), "bad", "good")
    boosted = HistGradientBoostingClassifier(max_iter=10).fit(frame, labels)
    assert predictions(hasty(frame, boosted), frame)[:, 0] == pytest.approx(
        boosted.predict_proba(frame)[:, 0]
    )

    columns = make_column_transformer(
        (SimpleImputer(add_indicator=True), ["loan size", "late"]), (OneHotEncoder(), ["term", "région"])
    )
    pipeline = make_pipeline(columns, Ridge()).fit(frame, signal)
    with pytest.warns(icc.IccWarning, match="never changed with grade"):
        assert predictions(hasty(frame, pipeline), frame)[:, 0] == pytest.approx(pipeline.predict(frame))


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_function_gets_the_frames_own_types(library):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "count": random.integers(0, 50, 200).astype("int16"),
            "maybe": pd.Series(random.integers(0, 50, 200), dtype="Int64").mask(random.random(200) < 0.2),
            "single": random.random(200).astype("float32"),
            "flag": random.random(200) < 0.5,
            "code": random.choice(["007", "7", "NA", "1.50"], 200),
            "size": pd.Categorical(random.choice(["s", "m", "l"], 200), ["s", "m", "l"], ordered=True),
            "when": (
                pd.Timestamp("2024-01-01", tz="Europe/Zurich")
                + pd.to_timedelta(random.integers(0, 999, 200), "h")
            ),
        }
    )
    own = (
        frame
        if library == "pandas"
        else polars.from_pandas(frame).cast({"size": polars.Enum(["s", "m", "l"])})
    )
    seen = []

    def model(rows):
        seen.append(rows)
        return rows["single"].to_numpy() + (rows["code"] == "NA").to_numpy()

    run = icc.train(own, graph=no_edges(frame), predictor=model, **HASTY)
    assert predictions(run, own)[:, 0] == pytest.approx(model(own))
    first = seen[0][list(own.columns)]
    assert list(first.dtypes) == list(own.dtypes)
    for name in ("count", "flag", "code", "size", "when"):
        assert set(first[name]) == set(own[name]), name


def test_a_torch_model_is_run_in_eval_mode_and_left_as_it_was(chain):
    model = torch.nn.Sequential(
        torch.nn.Linear(2, 4), torch.nn.BatchNorm1d(4), torch.nn.Dropout(), torch.nn.Linear(4, 1)
    )
    with pytest.raises(icc.InputError, match="unnamed columns"):
        hasty(chain, model)
    found = predictions(hasty(chain, model, inputs=["b", "a"]), chain[:20])
    assert model.training
    expected = model.eval()(torch.tensor(chain[["b", "a"]][:20].to_numpy().copy(), dtype=torch.float32))
    assert found == pytest.approx(expected.detach().numpy(), abs=1e-6)


def test_errors_are_exceptions_with_their_cause(chain):
    with pytest.raises(icc.InputError, match="'c' is not a column") as refusal:
        icc.train(chain, graph=[("a", "c")], target="b")
    assert refusal.value.hint
    with pytest.raises(icc.InputError, match="ZeroDivisionError") as failure:
        hasty(chain, lambda frame: 1 / 0)
    assert isinstance(failure.value.__cause__, ZeroDivisionError)
    with pytest.raises(icc.InputError, match="has not been fitted"):
        hasty(chain, lightgbm.LGBMRegressor())


def test_ctrl_c_stops_the_program(chain, tmp_path):
    stopped = threading.Event()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background ignores it.

    def model(frame):
        os.kill(os.getpid(), signal.SIGINT)
        stopped.wait(20)

    with pytest.raises(KeyboardInterrupt):
        hasty(chain, model, out=tmp_path / "run")
    stopped.set()
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)


def test_long_work_shows_progress(capsys):
    def log():
        yield "Training the flow\n"
        time.sleep(2.2)
        yield "progress: 50\n"

    icc._program.follow(log(), progress=True)
    assert "Training the flow:  50%" in capsys.readouterr().err


def test_pip_installs_it(tmp_path):
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--target", tmp_path]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, Path(__file__).parents[1]], check=True)
    assert {"_relay.py", "py.typed"} <= {path.name for path in (tmp_path / "icc").iterdir()}


def test_a_function_gets_its_columns_in_the_order_of_the_frame(chain):
    frame = chain[["b", "a"]][:200]
    run = icc.train(frame, graph=[("a", "b")], predictor=lambda rows: rows.to_numpy() @ [1, 10], **HASTY)
    assert predictions(run, frame[:5]).ravel() == pytest.approx(frame[:5].to_numpy() @ [1, 10], abs=1e-5)


@pytest.mark.parametrize(
    "values",
    [
        ["s", "s "],
        ["Yes", "yes", "no"],
        ["", "s"],
        list(pd.period_range("2024-01", periods=3, freq="M")),
        list(pd.date_range("2024-01-01", periods=3).date),
    ],
)
def test_a_function_gets_the_very_values_of_the_frame(chain, values):
    frame = pd.DataFrame({"a": chain.a[:120], "v": values * (120 // len(values))})
    run = hasty(frame, lambda rows: rows.a + [values.index(value) for value in rows.v])
    assert predictions(run, frame[:6]).ravel() == pytest.approx(
        frame.a[:6] + np.arange(6) % len(values), abs=1e-5
    )


def test_gaps_changes_and_reasons_are_methods(chain):
    frame = chain.assign(group=np.where(chain.a > 0, "high", "low"), name=[f"n{i}" for i in chain.index])
    graph = [("a", "b"), ("a", "group")]
    old = icc.train(frame, graph=graph, predictor=lambda rows: rows.b)
    new = icc.train(frame, graph=graph, predictor=lambda rows: rows.b + 1, flow_of=old)
    parts = old.gap("group", from_="low").to_frame().set_index("part").value
    means = frame.groupby("group").b.mean()
    assert parts.observed == pytest.approx(parts.confounded) == pytest.approx(means.high - means.low)
    assert old.diff(new).to_frame().set_index("part").value.model == pytest.approx(1)
    rows = old.explain(rows=frame[:2], id="name", top=1, do={"a": 0}, aggregate="shapley")
    assert list(rows.reasons().id) == ["n0", "n1"]
    own_noise = (frame.b - 2 * frame.a)[:2].to_numpy()
    assert rows.to_frame().counterfactual_prediction_value.to_numpy() == pytest.approx(own_noise, abs=0.1)
    shares = icc.train(chain, tiers="*", outcome="b").explain(aggregate="shapley").to_frame()
    assert shares.share.to_numpy() == pytest.approx([0.8, 0.2], abs=0.02)
