"""A method for each command. Their keyword arguments are the commands' options."""

import json
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from icc import _program
from icc._frames import Layout, write_frame
from icc._models import Model, describe
from icc._result import Result
from icc._server import serving

PathLike = str | os.PathLike[str]
TABLE_OPTIONS = ("data", "rows", "validation", "shifted")


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def as_graph(graph: Any) -> Path | dict[str, Any] | None:
    if graph is None:
        return None
    if is_path(graph):
        return Path(graph)
    edges: Iterable[Any] = graph.edges() if hasattr(graph, "edges") else graph
    return {
        "directed": graph.is_directed() if hasattr(graph, "is_directed") else True,
        "nodes": [str(node) for node in getattr(graph, "nodes", [])],
        "edges": [[str(cause), str(effect)] for cause, effect in edges],
    }


@contextmanager
def served(model: Model | None, layout: Layout | None) -> Iterator[dict[str, Any]]:
    """The options through which icc can call a model that runs in this process."""
    if not model or not (predict := model.predict):
        yield {}
        return

    def on_batch(frame: pd.DataFrame) -> Any:
        return predict(layout.restore(frame) if layout else frame)

    with tempfile.TemporaryDirectory(prefix="icc-") as scratch, serving(on_batch, Path(scratch)) as command:
        # Ctrl-C stops a model that hangs, so a slow one need not be cut short.
        yield {"predictor_command": command, "predictor_timeout": 1e9}


def call(
    command: str, options: Mapping[str, Any], model: Model | None = None, layout: Layout | None = None
) -> Result:
    given = {name: value for name, value in options.items() if value is not None}
    progress = given.pop("progress", True)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="icc-")))
        for name in given.keys() & TABLE_OPTIONS:
            if not is_path(given[name]):
                write_frame(given[name], scratch / name)
                given[name] = scratch / name
            given[name] = Path(given[name])
        if model and model.save:
            given["predictor"] = model.save(scratch)
        given |= stack.enter_context(served(model, layout))
        chart = Path(given.setdefault("chart", scratch / "chart.svg")).absolute()
        document = _program.run(command, {**given, "chart": chart}, scratch, progress)
        return Result(command, document, chart.read_text(encoding="utf-8") if chart.exists() else "")


class Run:
    """A trained run, which `train` and `load` give. Each method is the command of its name."""

    def __init__(
        self, folder: Path, model: Model | None, layout: Layout | None, options: Mapping[str, Any]
    ) -> None:
        self.folder = folder.absolute()
        self._model = model if model and model.predict else None
        self._layout = layout
        self._options = dict(options)

    @property
    def training(self) -> Result:
        """What `train` reported."""
        return Result("train", json.loads((self.folder / "train.json").read_bytes()))

    def explain(self, **options: Any) -> Result:
        """Each variable's share of the variance or, with `rows`, its contribution to each of them."""
        return call("explain", self._with(options), self._model, self._layout)

    def effects(self, **options: Any) -> Result:
        """Total, direct and indirect effects, as in effects(feature="sex", from_="male", to="female")."""
        return call("effects", self._with(options), self._model, self._layout)

    def gap(self, feature: str, **options: Any) -> Result:
        """Why groups score differently, as in gap("sex", from_="male", to="female", threshold=0.5)."""
        return call("gap", self._with({**options, "feature": feature}), self._model, self._layout)

    def diff(self, new: "Run", **options: Any) -> Result:
        """What changed from this run to a `new` one, in which the result is saved."""
        with served(self._model, self._layout) as program:
            old = {
                "old": self.folder,
                "old_predictor_command": {**self._options, **program}.get("predictor_command"),
            }
            return call(
                "diff", {**new._options, **old, "new": new.folder, **options}, new._model, new._layout
            )

    def check(self, **options: Any) -> Result:
        """Tests the predictor, the flow and the graph against the data."""
        return call("check", self._with(options), self._model, self._layout)

    def compare(self, **options: Any) -> Result:
        """Sets ICC beside SHAP, LIME and others."""
        return call("compare", self._with(options), self._model, self._layout)

    def sample(self, n: int = 1000, **options: Any) -> Result:
        """Rows from the flow, as in sample(100, do={"smoke": "yes"})."""
        return call("sample", self._with({**options, "n": n}))

    def report(self, out: PathLike | None = None, **options: Any) -> Result:
        """Writes one page for a reviewer, in the run unless `out` names a file."""
        return call("report", self._with({**options, "out": out and Path(out)}), self._model, self._layout)

    def _with(self, options: Mapping[str, Any]) -> dict[str, Any]:
        return {"model": self.folder, **self._options, **options}

    def __repr__(self) -> str:
        return f"icc.Run({str(self.folder)!r})"


def lasting(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that every later command needs too."""
    names = ("predictor_command", "predictor_timeout", "threads", "device", "progress")
    return {name: options[name] for name in names if name in options}


def train(
    data: Any,
    *,
    graph: Any = None,
    tiers: str | Sequence[Sequence[str]] | None = None,
    target: str | None = None,
    predictor: Any = None,
    out: PathLike | None = None,
    **options: Any,
) -> Run:
    """Learns the causal flow, and a network for `target` unless you bring a `predictor`.

    `data` is a pandas or Polars frame, or a file.
    `graph` is a networkx DiGraph, (cause, effect) pairs, or a file.
    `tiers`, such as [["sex", "age"], ["*"]], may stand beside it or in its place.
    `predictor` is a fitted model, a function from a frame to predictions, or a file.
    Without `out`, the run's folder lasts as long as the Run does.
    """
    model = None if predictor is None or is_path(predictor) else describe(predictor)
    if model and model.takes_matrix and options.get("inputs") is None:
        raise _program.InputError(
            "the model takes unnamed columns, and a wrong order would give a wrong answer",
            "list them in the order it was trained on, as in inputs=['a', 'b', 'c']",
        )
    layout = Layout(data) if model and model.predict and not is_path(data) else None
    run = Run(Path(out or tempfile.mkdtemp(prefix="icc-run-")), model, layout, lasting(options))
    if not out:
        weakref.finalize(run, shutil.rmtree, run.folder, ignore_errors=True)
    problem = {"data": data, "graph": as_graph(graph), "target": target, "out": run.folder}
    problem["tiers"] = (
        tiers if isinstance(tiers, str | None) else " < ".join(",".join(tier) for tier in tiers)
    )
    if lender := options.get("flow_of"):
        options["flow_of"] = lender.folder if isinstance(lender, Run) else Path(lender)
    own = model.options if model else {"predictor": predictor and Path(predictor)}
    call("train", {**problem, **own, **options}, model, layout)
    return run


def load(folder: PathLike, predictor: Any = None, *, like: Any = None, **options: Any) -> Run:
    """A saved run. If Python ran its model, give that again, with a frame `like` the one that it takes."""
    model = None if predictor is None else describe(predictor)
    return Run(Path(folder), model, None if like is None else Layout(like), lasting(options))


def trials(
    data: Any, *, graph: Any, target: str, shifted: Any, out: PathLike | None = None, **options: Any
) -> Result:
    """Trains plain and guided networks in pairs, and scores both on the `shifted` table."""
    with tempfile.TemporaryDirectory(prefix="icc-") as scratch:
        problem = {"data": data, "graph": as_graph(graph), "target": target, "shifted": shifted}
        return call("trials", {**problem, "out": Path(out or scratch), **options})
