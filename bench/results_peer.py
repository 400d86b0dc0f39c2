"""Compares the intervals of `labeler results` with ppi-python's, on the same audits and predictions.

go run ./bench/results IMAGES ... --peer runs.jsonl
python bench/results_peer.py runs.jsonl
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from ppi_py import ppi_mean_ci

HOLDS = 0.93


def peer_interval(outcome: dict[str, Any]) -> tuple[float, float]:
    """The total's interval by power-tuned PPI, with the labelled images counted as known."""
    labels, guesses, rest = (np.array(outcome[key]) for key in ("labels", "guesses", "rest"))
    constant = np.ptp(np.concatenate([guesses, rest])) == 0
    low, high = ppi_mean_ci(labels, guesses, rest, alpha=0.05, lam=0 if constant else None)
    return outcome["known"] + len(rest) * low.item(), outcome["known"] + len(rest) * high.item()


def main() -> None:
    # For each class or slider, a row a run: whether ours held, whether the peer's did, and their widths.
    scores: dict[int, list[list[float]]] = defaultdict(list)
    with Path(sys.argv[1]).open() as runs:
        for line in runs:
            for index, outcome in enumerate(json.loads(line)):
                low, high = peer_interval(outcome)
                truth = outcome["truth"]
                ours = outcome["low"] <= truth <= outcome["high"]
                scores[index].append([ours, low <= truth <= high, outcome["high"] - outcome["low"], high - low])
    means = np.array([np.mean(rows, axis=0) for rows in scores.values()])
    print(f"Coverage: ours {means[:, 0].mean():.1%}, ppi-python's {means[:, 1].mean():.1%}")
    print(f"Worst class: ours {means[:, 0].min():.1%}, ppi-python's {means[:, 1].min():.1%}")
    sound = means[means[:, 1] >= HOLDS]
    print(f"ppi-python's coverage is {HOLDS:.0%} or more for {len(sound)} of {len(means)}")
    if len(sound):
        ratios = sound[:, 2] / sound[:, 3]
        print(f"There our mean width is {np.median(ratios):.2f} of its ({ratios.min():.2f} to {ratios.max():.2f})")


if __name__ == "__main__":
    main()
