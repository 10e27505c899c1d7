"""Runs one command of the icc program."""

import json
import os
import shutil
import subprocess
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm


class IccError(RuntimeError):
    """icc failed. `hint` says what to do, if it knows."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(f"{message}\nhint: {hint}" if hint else message)
        self.hint = hint


class InputError(IccError, ValueError):
    """Something is wrong with the table, the graph, the model or an option."""


class IccWarning(UserWarning):
    """A doubt that did not stop the work."""


def find_program() -> str:
    if program := shutil.which(os.environ.get("ICC_PROGRAM", "icc")):
        return program
    raise IccError("the icc program was not found", "put it on the PATH, or set ICC_PROGRAM to its path")


def as_json(value: Any) -> Any:
    """For what json cannot write by itself: paths, NumPy's values, dates and collections."""
    if isinstance(value, os.PathLike):
        return os.path.abspath(value)
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return value.tolist() if hasattr(value, "tolist") else list(value)


def follow(log: Iterable[str], progress: bool) -> dict[str, list[str]]:
    """Shows each stage that lasts, and returns the lines of each kind."""
    lines: dict[str, list[str]] = {"error": [], "hint": [], "warning": []}
    layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"
    with tqdm(total=100, bar_format=layout, delay=2, leave=False, miniters=0, disable=not progress) as bar:
        for line in log:
            kind, _, text = line.rstrip("\n").partition(": ")
            if kind in lines:
                lines[kind].append(text)
            elif kind == "progress":
                bar.update(int(text) - bar.n)
            else:
                bar.set_description_str(line.strip(), refresh=False)
    return lines


def run(command: str, options: Mapping[str, Any], scratch: Path, progress: bool) -> Any:
    """Its JSON. An option's name is its flag's, with _ for - and after a Python keyword."""
    config = {name.rstrip("_").replace("_", "-"): value for name, value in options.items()}
    (scratch / "options.json").write_text(json.dumps(config, default=as_json), encoding="utf-8")
    arguments = [find_program(), command, "--config", str(scratch / "options.json"), "--json", "--progress"]
    with (
        (scratch / "output.json").open("wb") as output,
        subprocess.Popen(
            arguments, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE, encoding="utf-8"
        ) as process,
    ):
        try:
            lines = follow(process.stderr or (), progress)
        except BaseException:
            process.terminate()
            raise
    if process.returncode != 0:
        message = " ".join(lines["error"]).replace(f"{scratch}/options.json: ", "").replace(f"{scratch}/", "")
        kind = InputError if process.returncode == 2 else IccError
        raise kind(message or f"icc ended with status {process.returncode}", " ".join(lines["hint"]))
    for warning in lines["warning"]:
        warnings.warn(warning, IccWarning, stacklevel=4)
    return json.loads((scratch / "output.json").read_bytes())
