"""Between the user's data frames and Arrow."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa


def as_series(frame: Any, name: Any) -> pd.Series:
    column = frame[name]
    if isinstance(frame, pd.DataFrame):
        return column.sparse.to_dense() if isinstance(column.dtype, pd.SparseDtype) else column
    series = column.to_pandas()
    # Arrow calls every Polars category unordered.
    is_enum = type(column.dtype).__name__ == "Enum"
    return series.cat.set_categories(list(column.dtype.categories), ordered=True) if is_enum else series


def as_levels(series: pd.Series) -> pd.Series | None:
    """The column as a category, if its type says that it is no quantity."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        return series
    if isinstance(series.dtype, pd.PeriodDtype):
        return series.astype("category").cat.as_ordered()
    is_text = pd.api.types.infer_dtype(series) in ("string", "mixed", "mixed-integer")
    return series.astype("category") if is_text else None


def as_array(series: pd.Series) -> pa.Array:
    levels = as_levels(series)
    if levels is None:
        return pa.array(series)
    codes = levels.cat.codes.to_numpy()
    texts = pa.array([str(level) for level in levels.cat.categories], pa.string())
    return pa.DictionaryArray.from_arrays(codes, texts, mask=codes < 0, ordered=levels.cat.ordered)


def write_frame(frame: Any, path: Path) -> None:
    """A column that Arrow cannot hold is left out; icc names it if it is needed."""
    if isinstance(frame, pd.Series):  # One row.
        frame = frame.to_frame().T.infer_objects()
    arrays = {}
    for name in frame.columns:
        with suppress(pa.ArrowException, TypeError):
            arrays[str(name)] = as_array(as_series(frame, name))
    table = pa.table(arrays)
    with pa.ipc.new_file(path, table.schema) as file:
        file.write_table(table)


class Layout:
    """The library, names and types of a frame, with which batches from icc become frames like it."""

    def __init__(self, frame: Any) -> None:
        self._polars_schema = None if isinstance(frame, pd.DataFrame) else frame.schema
        self._names = {str(name): name for name in frame.columns}
        self._types = {}
        self._levels: dict[str, dict[Any, Any]] = {}
        self._objects = {}
        self._gapped = set()
        for text, name in self._names.items():
            series = as_series(frame, name)
            self._types[text] = series.dtype
            self._objects[text] = pd.api.types.infer_dtype(series) if series.dtype == object else ""
            if series.hasnans:
                self._gapped.add(text)
            with suppress(TypeError):
                if (levels := as_levels(series)) is not None:
                    self._levels[text] = {str(level): level for level in levels.cat.categories}

    def restore(self, frame: pd.DataFrame) -> Any:
        columns = {self._names.get(text, text): self._restore(text, frame[text]) for text in frame}
        if self._polars_schema is None:
            return pd.DataFrame(columns, copy=False)
        import polars

        restored = polars.DataFrame({name: polars.from_pandas(column) for name, column in columns.items()})
        is_fraction = {
            name: bool((column % 1 > 0).any()) for name, column in columns.items() if column.dtype.kind == "f"
        }
        types = {name: self._polars_schema[name] for name in columns if name in self._polars_schema}
        return restored.cast({n: t for n, t in types.items() if not (t.is_integer() and is_fraction.get(n))})

    def _restore(self, text: str, column: pd.Series) -> pd.Series:
        dtype = self._types.get(text, column.dtype)
        if text in self._levels:
            own = self._levels[text]
            if not isinstance(column.dtype, pd.CategoricalDtype):  # True and false come as booleans.
                column = column.astype("category")
                own = {
                    truth: level
                    for truth in (True, False)
                    for key, level in own.items()
                    if key.lower() == str(truth).lower()
                }
            if "" in own:  # icc takes empty text for a blank.
                if text in self._gapped:
                    raise ValueError(f"'{text}' has both empty text and blanks; make them one or the other")
                column = column.cat.add_categories("").fillna("")
            column = column.cat.rename_categories(own)
            if isinstance(dtype, pd.CategoricalDtype):
                return column.cat.set_categories(dtype.categories, ordered=dtype.ordered)
        elif (
            isinstance(column.dtype, pd.CategoricalDtype) and dtype.kind in "iuf"
        ):  # Numbers that were declared levels.
            column = column.astype("float64")
        if self._objects.get(text) == "date":
            return column.dt.date
        if self._objects.get(text) == "integer" and (column % 1 == 0).all():
            column = column.astype("int64")
        if dtype.kind in "iub" and column.dtype.kind == "f" and (column % 1 > 0).any():
            return column
        with suppress(pd.errors.IntCastingNaNError):
            return column.astype(dtype)
        return column
