"""Prints a resampled label file in which the commonest class is 85% of the pool, and half of the others are rare."""

import argparse
import sys

import pandas as pd

MAJORITY = 0.85
RARE = 0.004


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels")
    parser.add_argument("column")
    args = parser.parse_args()
    table = pd.read_csv(args.labels).sample(frac=1, random_state=1)
    commonest, *others = (
        table[args.column].value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    )
    rare, middling = others[: len(others) // 2], others[len(others) // 2 :]
    # The test split keeps 20 images of each class, so that the collection stays skewed.
    test = table[table.split == "test"].groupby(args.column).head(20)
    rest = table.drop(test.index).assign(split="pool")
    size = (rest[args.column] == commonest).sum() / MAJORITY
    shares = {commonest: MAJORITY} | dict.fromkeys(rare, RARE)
    shares |= dict.fromkeys(middling, (1 - sum(shares.values())) / len(middling))
    pool = [rest[rest[args.column] == name].head(round(share * size)) for name, share in shares.items()]
    pd.concat([*pool, test]).sort_index().to_csv(sys.stdout, index=False)


if __name__ == "__main__":
    main()
