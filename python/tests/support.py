import numpy as np
import pandas as pd

import icc

# For tests of what reaches the model, to which the flow does not matter.
HASTY = {"flows": 1, "flow_steps": 1, "flow_refits": 0, "progress": False}


def table(seed, rows=500, blanks=True):
    """Numbers, whole numbers with many zeros, and categories of text, of numbers and with an order."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "loan size": random.normal(size=rows),
            "late": random.poisson(0.8, rows).astype(float),
            "région": pd.Categorical(random.choice([f"r{i}é" for i in range(40)], rows)),
            "term": pd.Categorical(random.choice([12, 36, 60], rows)),
            "grade": pd.Categorical(
                random.choice(["lo", "mid", "hi"], rows), ["lo", "mid", "hi"], ordered=True
            ),
        }
    )
    effect = random.normal(size=40)[frame["région"].cat.codes]
    signal = frame["loan size"] + 0.5 * frame.late + effect + (frame.term == 36) + 0.5 * frame.grade.cat.codes
    if blanks:
        frame = frame.mask(random.random(frame.shape) < 0.1)
        signal += frame["loan size"].isna()
    return frame, signal.to_numpy() + 0.3 * random.normal(size=rows)


def no_edges(frame):
    import networkx

    return networkx.empty_graph(frame.columns, networkx.DiGraph)


def predictions(run, rows):
    """[rows, outputs], as icc's own copy of the model gives them."""
    found = run.explain(rows=rows, walks=16, aggregate="shapley").to_frame()
    return found.prediction.to_numpy().reshape(len(rows), -1)


def hasty(frame, predictor, **options):
    return icc.train(
        frame,
        graph=no_edges(frame.drop(columns=["score"], errors="ignore")),
        predictor=predictor,
        **HASTY,
        **options,
    )
