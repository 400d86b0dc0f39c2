"""Measures the labels that labeler needs for tags, beside random picks with scikit-learn.

The tags are the coarse groups and some properties of the Grocery Store Dataset's products, derived from its
class names. An answer is wrong if any of its tags is.
"""

import argparse
import json
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

BUDGET = 300
STRENGTHS = [10, 30, 100, 1000, 10000]
FRUIT = "Apple|Avocado|Banana|Kiwi|Lemon|Lime|Mango|Melon|Nectarine|Orange|Papaya|Passion-Fruit|Peach|Pear|Pineapple"
FRUIT += "|Plum|Pomegranate|Red-Grapefruit|Satsumas"
DAIRY = "Milk|Sour-Cream|Sour-Milk|Yoghurt"
VEGAN = "Oat-Milk|Oatghurt|Soy-Milk|Soyghurt"
# Each pattern is matched against the start of "PRODUCT/VARIETY".
TAGS = {
    "fruit": f"({FRUIT})/",
    "vegetable": f"(?!({FRUIT}|{DAIRY}|{VEGAN}|Juice)/)",
    "package": f"({DAIRY}|{VEGAN}|Juice)/",
    "dairy": f"({DAIRY})/",
    "dairy-free": f"({VEGAN})/",
    "drink": "(Juice|Milk|Oat-Milk|Soy-Milk)/",
    "citrus": "(Lemon|Lime|Orange|Red-Grapefruit|Satsumas)/",
    "root": "(Carrots|Ginger|Potato|Red-Beet)/",
    "organic": ".*Ecological",
    "vanilla": ".*Vanilla",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images")
    parser.add_argument("--labels", type=Path, required=True, help="a CSV with file_name, product, variety and split")
    parser.add_argument("--tokens", type=Path, required=True, help="the F.npy of labeler embed --out")
    parser.add_argument("--features", help="passed on to labeler simulate")
    parser.add_argument("--labeler", default="labeler")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--random-split", action="store_true", help="shuffle the images between pool and test")
    return parser.parse_args()


def peer_error(x: np.ndarray, y: np.ndarray, test: np.ndarray, labelled: np.ndarray, strength: float) -> float:
    """The error of one logistic regression for each tag."""
    wrong = np.zeros(test.sum(), bool)
    for tag in y.T:
        predicted = tag[labelled][0]
        if tag[labelled].any() and not tag[labelled].all():
            model = LogisticRegression(C=strength, max_iter=1000).fit(x[labelled], tag[labelled])
            predicted = model.predict(x[test])
        wrong |= predicted != tag[test]
    return float(wrong.mean())


def yardstick(args: argparse.Namespace, table: pd.DataFrame, y: np.ndarray) -> float:
    """The error after BUDGET random labels. The regularisation is tuned on the test split, which favours the peer."""
    rows = {path: row for row, path in enumerate(args.tokens.with_suffix(".txt").read_text().splitlines())}
    x = normalize(np.load(args.tokens)[table.file_name.map(rows)])
    test = (table.split == "test").to_numpy()
    draws = [np.random.default_rng(seed).choice(np.flatnonzero(~test), BUDGET, False) for seed in range(args.repeats)]
    return min(float(np.mean([peer_error(x, y, test, draw, strength) for draw in draws])) for strength in STRENGTHS)


def simulate(args: argparse.Namespace, table: pd.DataFrame, y: np.ndarray) -> list[tuple[int, float]]:
    """Returns labeler's mean error after each ten labels."""
    cells = ["|".join(tag for tag, applies in zip(TAGS, row, strict=True) if applies) or "none" for row in y]
    with tempfile.TemporaryDirectory() as directory:
        labels = Path(directory) / "tags.csv"
        table[["file_name", "split"]].assign(tags=cells).to_csv(labels, index=False)
        command = [args.labeler, "simulate", args.images, f"--labels={labels}", f"--tags=tags={','.join(TAGS)}"]
        command += ["--strategy=auto", "--json", "--score-every=10", f"--budget={BUDGET}", f"--repeats={args.repeats}"]
        command += [f"--features={args.features}"] if args.features else []
        result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    errors = result["strategies"][0]["error"]
    return [(labels, errors[labels - 1]) for labels in range(10, BUDGET + 1, 10)]


def main() -> None:
    args = parse_arguments()
    table = pd.read_csv(args.labels)
    if args.random_split:
        table["split"] = np.random.default_rng(0).permutation(table.split.to_numpy())
    names = table["product"] + "/" + table["variety"]
    y = np.array([[bool(re.match(pattern, name)) for pattern in TAGS.values()] for name in names])
    target = yardstick(args, table, y)
    curve = simulate(args, table, y)
    needed = next((labels for labels, error in curve if error <= target), f"more than {BUDGET}")
    print(f"scikit-learn after {BUDGET} random labels: {target:.1%} wrong")
    print(f"labeler after {BUDGET} labels: {curve[-1][1]:.1%} wrong; it matches scikit-learn after {needed}")


if __name__ == "__main__":
    main()
