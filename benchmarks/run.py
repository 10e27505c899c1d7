"""Runs icc beside its peers and over sizes, and prints the figures in docs/performance.md."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from baseline_peers import against_libraries, against_pot
from causal_peers import against_dowhy, against_zuko, on_random_models, on_trees
from changes import against_distribution_change
from commands import many_rows, many_variables, onnx_forest, small_tables
from jobs import against_build
from own_models import pipe, trees


def main() -> None:
    parts: dict[str, Callable[[Path], None]] = {
        "dowhy": against_dowhy,
        "dowhy-trees": on_trees,
        "random": lambda folder: on_random_models(folder, 1000, arguments.models),
        "change": against_distribution_change,
        "zuko": against_zuko,
        "baselines": against_libraries,
        "pot": against_pot,
        "small": lambda folder: small_tables(folder, arguments.public_data),
        "jobs": lambda folder: against_build(folder, arguments.public_data, arguments.beside),
        "rows": many_rows,
        "variables": many_variables,
        "forest": onnx_forest,
        "trees": trees,
        "pipe": pipe,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--public-data", type=Path, help="a folder of public tables and networks")
    parser.add_argument("--beside", type=Path, help="another build of icc, to time the jobs with too")
    parser.add_argument("--models", type=int, default=10, help="how many random models to give DoWhy")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.parts or parts:
            print(f"\n{name}", flush=True)
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
