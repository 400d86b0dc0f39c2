"""Prints the label-savings tables, and draws the curves, from directories that savings.py has filled."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from savings_peers import BATCH, BUDGET, CLASS_PEERS, SLIDER_PEERS

Runs = dict[str, dict[str, Any]]
Cell = Callable[[Runs], str]

CURVES = {
    "auto": ("auto", "#0072b2"),
    "random-own-model": ("random, auto's model", "#56b4e9"),
    "emoc": ("EMOC as published", "#d55e00"),
    "random": ("random, the papers' model", "#999999"),
}


def by_batch(run: dict[str, Any]) -> list[float]:
    return run.get("error_by_batch") or run["error"][BATCH - 1 :: BATCH]


def area(run: dict[str, Any]) -> float:
    return float(np.mean(by_batch(run)))


def best_peer(runs: Runs) -> str:
    peers = [name for name in CLASS_PEERS + SLIDER_PEERS if name in runs]
    return min(peers, key=lambda name: area(runs[name]), default="no peer")


def labels_needed(name: str) -> Cell:
    """The number of labels from which the mean curve stays at or below the yardstick."""

    def cell(runs: Runs) -> str:
        above = np.flatnonzero(np.array(runs[name]["error"]) > runs["yardstick"]["error"])
        needed = above.max(initial=-1) + 2
        return str(needed) if needed <= BUDGET else f"over {BUDGET}"

    return cell


def change(value: float, base: float) -> str:
    return f"{value / base - 1:+.0%}"


def area_of(name: str) -> Cell:
    return lambda runs: f"{area(runs[name]):.3g}"


def share(name: str, *keys: str) -> Cell:
    def cell(runs: Runs) -> str:
        return f"{next(runs[name][key] for key in keys if key in runs[name]):.1%}"

    return cell


TABLES: list[dict[str, Cell]] = [
    {
        "Yardstick's error": lambda runs: f"{runs['yardstick']['error']:.3g}",
        "`auto`": labels_needed("auto"),
        "`auto`, audits counted": labels_needed("auto-audits"),
        "`random`, auto's model": labels_needed("random-own-model"),
        "`emoc`": labels_needed("emoc"),
    },
    {f"{n} labels": lambda runs, n=n: f"{runs['auto']['error'][n - 1]:.3g}" for n in (50, 100, 150, 300)}  # type: ignore[misc]
    | {"All labelled": lambda runs: f"{runs['auto']['all_labelled']:.3g}"},
    {
        "`auto`": area_of("auto"),
        "`margin`, auto's model": area_of("margin-own-model"),
        "`random`, auto's model": area_of("random-own-model"),
        "`emoc`": area_of("emoc"),
        "`random`": area_of("random"),
    },
    {name: area_of(name) for name in CLASS_PEERS + SLIDER_PEERS}
    | {"`auto` against the best": lambda runs: change(area(runs["auto"]), area(runs[best_peer(runs)]))},
    {
        "Random splits": share("auto-random-split", "right_at_90", "covered_90"),
        "Given split": share("auto", "right_at_90", "covered_90"),
    },
]


def print_table(columns: dict[str, Cell], sets: dict[str, Runs]) -> None:
    def fill(cell: Cell, runs: Runs) -> str:
        try:
            return cell(runs)
        except KeyError:
            return ""

    print("| Set |", " | ".join(columns), "|\n|---" + "|--:" * len(columns) + "|")
    for name, runs in sets.items():
        print(f"| {name} |", " | ".join(fill(cell, runs) for cell in columns.values()), "|")
    print()


def draw(sets: dict[str, Runs], path: Path) -> None:
    rows = (len(sets) + 2) // 3
    figure, panels = plt.subplots(rows, 3, figsize=(11, 3.2 * rows + 0.5), layout="constrained", squeeze=False)
    for panel, (name, runs) in zip(panels.flat, sets.items(), strict=False):
        for run, (label, colour) in CURVES.items():
            if run in runs:
                panel.plot(range(1, BUDGET + 1), runs[run]["error"], label=label, color=colour)
        if (peer := best_peer(runs)) in runs:
            batches = range(BATCH, BUDGET + 1, BATCH)
            panel.plot(batches, by_batch(runs[peer]), label="best of scikit-activeml", color="#009e73")
        target = runs["yardstick"]["error"]
        panel.axhline(target, color="black", linestyle=":", label="yardstick")
        panel.set(title=name, xlabel="labels", ylabel=runs["auto"]["metric"], xlim=(0, BUDGET), ylim=(0, 2.2 * target))
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="one directory a set")
    parser.add_argument("--curves", type=Path, help="an image file to draw")
    args = parser.parse_args()
    sets = {
        folder.name: {path.stem: json.loads(path.read_text()) for path in folder.glob("*.json")}
        for folder in args.results
    }
    for columns in TABLES:
        print_table(columns, sets)
    if args.curves:
        draw(sets, args.curves)


if __name__ == "__main__":
    main()
