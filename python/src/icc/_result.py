"""What a command found."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

AGGREGATES = ("shapley", "topological")
GAP_PARTS = ("observed", "direct", "indirect", "confounded", "ratio")
# Where each command's main table lies in its JSON. Those of explain lie under each aggregate.
TABLES = {"train": "columns", "effects": "effects", "compare": "methods"}


@dataclass(frozen=True, repr=False)
class Result:
    """`json` is the command's whole document, and `svg` its chart. A notebook shows that above the table."""

    command: str
    json: dict[str, Any]
    svg: str = ""

    def to_frame(self) -> pd.DataFrame:
        """The main table. It has a column `aggregate` if it holds both."""
        if self.command == "explain":
            return self._by_aggregate()
        if self.command == "gap":
            return self._gap_parts()
        if self.command == "diff":
            return self._change_parts()
        if self.command == "sample":
            return pd.DataFrame(self.json["rows"])
        if self.command == "check":
            return pd.DataFrame([self.json["flow"]["joint"], *self.json["flow"]["columns"]])
        if self.command == "report":
            return pd.DataFrame([{key: self.json[key] for key in ("finding", "report")}])
        if self.command == "trials":
            return pd.json_normalize(
                [{"network": arm, **self.json[arm]} for arm in ("plain", "guided")], sep="_"
            )
        return pd.json_normalize(self.json[TABLES[self.command]], sep="_")

    def reasons(self) -> pd.DataFrame:
        """Each explained row's leading reasons, in order."""
        records = [
            {
                "aggregate": name,
                **{key: row[key] for key in ("row", "id", "class") if key in row},
                "rank": rank,
                **reason,
            }
            for name in AGGREGATES
            for row in self.json.get(name, {}).get("rows", ())
            for rank, reason in enumerate(row["reasons"], 1)
        ]
        return pd.json_normalize(records, sep="_")

    def _gap_parts(self) -> pd.DataFrame:
        records = []
        for gap in self.json["gaps"]:
            groups = {key: gap[key] for key in ("from", "to", "class") if key in gap}
            records += [
                {**groups, "part": part, "name": "", **gap[part]} for part in GAP_PARTS if part in gap
            ]
            records += [{**groups, "part": "via", **mediator} for mediator in gap["via"]]
        return pd.json_normalize(records, sep="_")

    def _change_parts(self) -> pd.DataFrame:
        records = [{"part": part, "name": "", **self.json[part]} for part in ("change", "model")]
        records += [
            {"part": part, **each} for part in ("mechanism", "share") for each in self.json[f"{part}s"]
        ]
        return pd.json_normalize(records, sep="_")

    def _by_aggregate(self) -> pd.DataFrame:
        parts = {name: self.json[name] for name in AGGREGATES if name in self.json}
        frames = {
            name: pd.json_normalize(part.get("features") or part["rows"], sep="_")
            for name, part in parts.items()
        }
        if len(frames) == 1:
            return frames.popitem()[1]
        return pd.concat(frames, names=["aggregate"]).reset_index(level=0).reset_index(drop=True)

    def __repr__(self) -> str:
        return repr(self.to_frame())

    def _repr_html_(self) -> str:
        return f"<div>{self.svg}</div>{self.to_frame().to_html(max_rows=60, index=False)}"
