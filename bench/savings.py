"""Measures the labels that labeler needs on one set, beside scikit-learn and scikit-activeml.

Each run is kept as a JSON file in OUT, and is not repeated while that file exists.
savings_report.py turns such directories into tables and curves.
"""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import savings_peers as peers

# The arguments of labeler simulate for each run.
SIMULATIONS = {
    "auto": "--strategy auto --all-labelled",
    "auto-audits": "--strategy auto --audits",
    "auto-random-split": "--strategy auto --random-split --score-every 300",
    "random-own-model": "--strategy random --learner auto",
    "margin-own-model": "--strategy margin --learner auto",
    "emoc": "--strategy emoc",
    "random": "--strategy random",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images")
    parser.add_argument("--labels", type=Path, required=True, help="a CSV with file_name, the answers and split")
    question = parser.add_mutually_exclusive_group(required=True)
    question.add_argument("--classes", action="append")
    question.add_argument("--slider", action="append")
    parser.add_argument("--tokens", type=Path, required=True, help="the F.npy of labeler embed --out")
    parser.add_argument("--features", help="passed on to labeler simulate")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--labeler", default="labeler")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--runs", help="a comma-separated subset of the runs")
    return parser.parse_args()


def simulate(args: argparse.Namespace, run: str) -> dict[str, Any]:
    command = [args.labeler, "simulate", args.images, f"--labels={args.labels}", "--json", "--score-every=10"]
    command += [f"--budget={peers.BUDGET}", f"--repeats={args.repeats}", *SIMULATIONS[run].split()]
    command += [f"--classes={name}" for name in args.classes or []] + [f"--slider={name}" for name in args.slider or []]
    command += [f"--features={args.features}"] if args.features else []
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return result | result.pop("strategies")[0]


def measure(args: argparse.Namespace, run: str) -> dict[str, Any]:
    path = args.out / f"{run}.json"
    if not path.exists():
        result = simulate(args, run) if run in SIMULATIONS else run_peer(args, run)
        path.write_text(json.dumps(result))
    return json.loads(path.read_text())


def run_peer(args: argparse.Namespace, run: str) -> dict[str, Any]:
    task = peers.Task.read(args.labels, args.tokens, args.classes or args.slider, bool(args.classes))
    if run == "yardstick":
        return peers.yardstick(task, args.repeats)
    strength = measure(args, "yardstick")["strength"]
    curves = [peers.curve(run, task, strength, seed) for seed in range(args.repeats)]
    return {"error_by_batch": np.mean(curves, axis=0).tolist(), "repeats": args.repeats}


def main() -> None:
    args = parse_arguments()
    args.out.mkdir(parents=True, exist_ok=True)
    runs = ["yardstick", *SIMULATIONS, *(peers.CLASS_PEERS if args.classes else peers.SLIDER_PEERS)]
    if args.slider:
        runs.remove("margin-own-model")
    for run in args.runs.split(",") if args.runs else runs:
        measure(args, run)


if __name__ == "__main__":
    main()
