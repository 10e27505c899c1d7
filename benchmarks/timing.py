"""Times icc as a whole process, and peers as a call."""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

ICC = Path(__file__).parent.parent / "build" / "icc"
Value = TypeVar("Value")


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float
    document: Any


def icc(*arguments: str | Path, repeats: int = 1, program: Path = ICC) -> Measurement:
    """The fastest of `repeats`. GNU time reads the peak, since a child of Python starts with Python's."""
    runs = []
    for _ in range(repeats):
        with tempfile.NamedTemporaryFile("r") as peak:
            command = [
                "time",
                "-f",
                "%M",
                "-o",
                peak.name,
                str(program),
                *map(str, arguments),
                "--json",
                "--quiet",
            ]
            start = time.perf_counter()
            done = subprocess.run(command, capture_output=True, text=True)
            seconds = time.perf_counter() - start
            if done.returncode != 0:
                raise RuntimeError(done.stderr)
            runs.append(Measurement(seconds, int(peak.read()) / 1024, json.loads(done.stdout)))
    return min(runs, key=lambda run: run.seconds)


def timed(work: Callable[[], Value]) -> tuple[float, Value]:
    start = time.perf_counter()
    value = work()
    return time.perf_counter() - start, value


def shares(explanation: Measurement) -> dict[str, float]:
    return {feature["name"]: feature["share"] for feature in explanation.document["shapley"]["features"]}


def print_row(*cells: object) -> None:
    """One row of a Markdown table."""
    print(
        "|",
        " | ".join(
            f"{c:.3g}" if isinstance(c, float) and c < 100 else f"{c:.0f}" if isinstance(c, float) else str(c)
            for c in cells
        ),
        "|",
        flush=True,
    )
