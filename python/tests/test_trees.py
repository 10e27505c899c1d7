"""Tree files give what their makers' own libraries do."""

import json

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost

import icc
from support import HASTY, hasty, predictions, table


def target(kind, signal):
    if kind == "number":
        return signal
    if kind == "count":
        return np.round(np.exp(signal / 3)) + 1
    return np.digitize(signal, np.quantile(signal, [0.7] if kind == "binary" else [0.3, 0.6]))


def on_thresholds(frame, thresholds):
    """Rows whose first column lies on a threshold, or next to one in either precision."""
    exact = np.resize(np.array(thresholds or [0.0], dtype=float), 60)
    single = exact.astype("float32")
    near = [
        exact,
        np.nextafter(exact, 9),
        np.nextafter(exact, -9),
        np.nextafter(single, 9),
        np.nextafter(single, -9),
    ]
    return pd.concat([frame[:100], frame[100:400].assign(**{"loan size": np.concatenate(near)})])


def assert_same(run, rows, expected):
    expected = np.asarray(expected).reshape(len(rows), -1)
    found = predictions(run, rows)
    np.testing.assert_allclose(found, expected[:, -found.shape[1] :], rtol=1e-5, atol=1e-5)


LIGHTGBM = [
    ("number", {}),
    ("number", {"objective": "regression", "reg_sqrt": True, "zero_as_missing": True}),
    ("number", {"objective": "quantile", "use_missing": False}),
    ("number", {"boosting": "dart", "max_bin": 2000, "min_data_in_bin": 1, "num_iterations": 300}),
    (
        "number",
        {
            "boosting": "rf",
            "bagging_freq": 1,
            "bagging_fraction": 0.9,
            "num_leaves": 400,
            "min_data_in_leaf": 1,
        },
    ),
    ("count", {"objective": "poisson"}),
    ("count", {"objective": "tweedie"}),
    ("binary", {"objective": "binary", "sigmoid": 0.7}),
    ("binary", {"objective": "cross_entropy"}),
    ("binary", {"objective": "cross_entropy_lambda"}),
    ("classes", {"objective": "multiclass", "num_class": 3}),
    ("classes", {"objective": "multiclassova", "num_class": 3}),
    ("number", {"early_stopping_round": 3, "learning_rate": 0.9}),
]


@pytest.mark.parametrize("seed", range(len(LIGHTGBM)))
def test_lightgbm(seed, tmp_path):
    kind, parameters = LIGHTGBM[seed]
    frame, signal = table(seed, 900)
    y = target(kind, signal)
    known = frame["région"] != "r7é"
    training = frame[known].assign(région=frame["région"][known].cat.remove_unused_categories())
    data = lightgbm.Dataset(training[100:], y[known][100:])
    settings = {
        "verbose": -1,
        "num_iterations": 30,
        "min_data_per_group": 5,
        "cat_smooth": 1,
        "num_threads": 1,
    }
    booster = lightgbm.train(
        settings | parameters, data, valid_sets=[data.create_valid(training[:100], y[known][:100])]
    )
    booster.save_model(tmp_path / "model.txt")
    forks = booster.trees_to_dataframe()
    rows = on_thresholds(frame, list(forks[forks.split_feature == "loan_size"].threshold))
    assert_same(hasty(frame, tmp_path / "model.txt"), rows, booster.predict(rows))


XGBOOST = [
    ("number", {}),
    ("number", {"objective": "reg:absoluteerror", "base_score": 3.0}),
    ("number", {"rate_drop": 0.3, "booster": "dart"}),
    (
        "number",
        {"num_parallel_tree": 4, "subsample": 0.8, "max_depth": 20, "min_child_weight": 0, "reg_lambda": 0},
    ),
    ("number", {"gamma": 5, "tree_method": "approx"}),
    ("count", {"objective": "count:poisson"}),
    ("count", {"objective": "reg:gamma"}),
    ("count", {"objective": "survival:cox"}),
    ("binary", {"objective": "binary:logistic"}),
    ("binary", {"objective": "reg:logistic"}),
    ("binary", {"objective": "binary:hinge"}),
    ("classes", {"objective": "multi:softprob", "num_class": 3}),
    ("classes", {"objective": "multi:softprob", "num_class": 3, "multi_strategy": "multi_output_tree"}),
]


@pytest.mark.parametrize("seed", range(len(XGBOOST)))
def test_xgboost(seed, tmp_path):
    kind, parameters = XGBOOST[seed]
    frame, signal = table(seed, 900)
    booster = xgboost.train(
        {"nthread": 1, **parameters},
        xgboost.DMatrix(frame, target(kind, signal), enable_categorical=True),
        12,
    )
    path = tmp_path / ("model.json", "model.ubj")[seed % 2]
    booster.save_model(path)
    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    forks = [
        zip(tree["split_indices"], tree["left_children"], tree["split_conditions"], strict=True)
        for tree in trees
    ]
    rows = on_thresholds(
        frame, [cut for fork in forks for feature, left, cut in fork if feature == 0 and left > 0]
    )
    assert_same(hasty(frame, path), rows, booster.predict(xgboost.DMatrix(rows, enable_categorical=True)))


def test_an_early_stop_is_read_as_its_maker_reads_it_unless_predictions_say_otherwise(tmp_path):
    frame, signal = table(1)
    y = target("binary", signal)
    model = xgboost.XGBClassifier(early_stopping_rounds=10, learning_rate=1, enable_categorical=True)
    model.fit(frame[100:], y[100:], eval_set=[(frame[:100], y[:100])], verbose=False)
    best = model.predict_proba(frame)[:, 1]
    assert_same(hasty(frame, model), frame, best)

    booster = model.get_booster()
    with pytest.warns(icc.IccWarning, match="all its rounds"):
        assert_same(hasty(frame, booster), frame, booster.inplace_predict(frame))
    assert_same(hasty(frame.assign(score=best), booster, predictions="score"), frame, best)
    assert_same(hasty(frame, booster[: booster.best_iteration + 1]), frame, best)


@pytest.mark.parametrize("kind", [lightgbm.LGBMRegressor, xgboost.XGBRegressor])
def test_a_file_of_text_gives_the_same_as_the_frame(kind, tmp_path):
    frame, signal = table(2)
    model = kind(**({"verbose": -1} if kind is lightgbm.LGBMRegressor else {"enable_categorical": True})).fit(
        frame, signal
    )
    frame.to_csv(tmp_path / "t.csv", index=False, na_rep="NA")
    run = icc.train(
        tmp_path / "t.csv",
        graph=[("loan size", name) for name in frame.columns[1:]],
        predictor=model,
        flows=1,
        flow_steps=1,
        flow_refits=0,
    )
    found = run.explain(rows=tmp_path / "t.csv", walks=16, aggregate="shapley").to_frame().prediction
    np.testing.assert_allclose(found, model.predict(frame), rtol=1e-5, atol=1e-5)


def test_what_is_not_supported_is_refused_by_name_and_runs_from_python(tmp_path):
    frame, signal = table(3, blanks=False)
    frame = frame[["loan size", "late"]].rename(columns={"loan size": "size"})
    linear = lightgbm.LGBMRegressor(linear_tree=True, verbose=-1).fit(frame, signal)
    linear.booster_.save_model(tmp_path / "linear.txt")
    plain = xgboost.XGBRegressor(booster="gblinear").fit(frame, signal)
    plain.save_model(tmp_path / "plain.json")
    (tmp_path / "cut.json").write_bytes((tmp_path / "plain.json").read_bytes()[:200])
    for name, reason in {
        "linear.txt": "linear trees",
        "plain.json": "a linear booster",
        "cut.json": "is damaged",
    }.items():
        with pytest.raises(icc.InputError, match=reason):
            hasty(frame, tmp_path / name)
    for model in (linear, plain):
        assert_same(hasty(frame, model), frame, model.predict(frame))


@pytest.mark.parametrize("levels", [["no", "yes"], ["1", "2", "3"], [1, 2, 3], ["0", "1", "2+"]])
def test_a_boolean_is_not_taken_for_the_category_beside_it(levels):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"v": pd.Categorical(random.choice(levels, 400)), "b": random.random(400) < 0.5})
    model = lightgbm.LGBMRegressor(verbose=-1, n_jobs=1).fit(frame, frame.v.cat.codes + 3 * frame.b)
    assert predictions(hasty(frame, model), frame[:20]).ravel() == pytest.approx(
        model.predict(frame[:20]), abs=1e-5
    )


def test_spellings_that_the_model_tells_apart_are_kept_or_refused(tmp_path):
    frame = pd.DataFrame({"v": pd.Categorical(["Yes", "yes", "no"] * 50), "x": np.linspace(0, 1, 150)})
    model = xgboost.XGBRegressor(enable_categorical=True, n_jobs=1).fit(frame, frame.v.cat.codes + frame.x)
    assert predictions(hasty(frame, model), frame[:6]).ravel() == pytest.approx(
        model.predict(frame[:6]), abs=1e-5
    )
    frame.to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(icc.InputError, match="as one level"):
        icc.train(tmp_path / "t.csv", graph=[("v", "x")], predictor=model, **HASTY)


def test_a_blank_that_the_model_takes_is_never_filled_in():
    frame, signal = table(0, blanks=False)
    frame = frame[["loan size", "late"]]
    run = hasty(frame, xgboost.XGBRegressor(n_jobs=1).fit(frame, signal))
    with pytest.raises(icc.InputError, match="blanks in late"):
        run.explain(rows=frame[:3].assign(late=[1, np.nan, 0]))


def test_the_hint_for_codes_gives_what_pandas_makes_of_a_blank():
    frame = pd.DataFrame({"g": ["e", "n", None, "s"] * 40, "x": np.linspace(0, 1, 160)})
    coded = frame.assign(g=frame.g.astype("category").cat.codes)
    model = xgboost.XGBRegressor(n_jobs=1).fit(coded, coded.g**2 - 5 * coded.g + coded.x)
    with pytest.raises(icc.InputError, match=r"'g=\(blank\):-1,e:0,n:1,s:2' where a blank is -1"):
        hasty(frame, model)
    run = hasty(frame, model, codes={"g": ["(blank):-1", "e:0", "n:1", "s:2"]})
    assert predictions(run, frame[:8]).ravel() == pytest.approx(model.predict(coded[:8]), abs=1e-5)
