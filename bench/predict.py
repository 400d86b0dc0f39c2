"""How a saved model does on images outside its project, and how well it tells unfamiliar ones.

The set is a folder with labels.csv, which has file_name, split (pool or test) and the column of classes.
"""

import argparse
import io
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

LABELS = 300
HALVINGS = 3


class Bench:
    def __init__(self, binary: Path, images: Path, features: Path, column: str, scratch: Path) -> None:
        self.binary = binary.resolve()
        self.images = images.resolve()
        self.features = ["--features", features.resolve()]
        self.column = column
        self.scratch = scratch
        self.table = pd.read_csv(images / "labels.csv", index_col="file_name")
        self.pool = self.table[self.table["split"] == "pool"]
        self.test = self.table[self.table["split"] == "test"]
        self.link("test", self.test)

    def run(self, *args: object) -> str:
        command = [str(part) for part in (self.binary, *args)]
        return subprocess.run(command, check=True, capture_output=True, text=True, cwd=self.scratch).stdout

    def link(self, name: str, rows: pd.DataFrame) -> None:
        for file_name in rows.index:
            path = self.scratch / name / file_name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(self.images / file_name)

    def teach(self, name: str, rows: pd.DataFrame) -> None:
        """Make a project of the rows, label some of those that are in the pool, and save its model."""
        self.link(name, rows)
        labels = rows[rows["split"] == "pool"].sample(LABELS, random_state=1)
        labels[[self.column]].to_csv(self.scratch / "labels.csv")
        project = ["--project", f"{name}.labeler"]
        self.run("embed", name, *self.features, *project)
        self.run("import", "labels.csv", *project)
        self.run("save", f"{name}.model", *project)

    def test_rows(self, *args: object) -> pd.DataFrame:
        return pd.read_csv(io.StringIO(self.run(*args)), index_col="file_name").loc[self.test.index]

    def predict(self, name: str, *flags: str) -> pd.DataFrame:
        return self.test_rows("predict", "test", "--from", f"{name}.model", *self.features, *flags)

    def errors(self) -> list[float]:
        """Return the test images' error inside the project, outside it, and outside it together."""
        self.teach("all", self.table)
        self.teach("pool", self.pool)
        inside = self.test_rows("export", "--predictions", "--project", "all.labeler")
        answers = [inside, self.predict("pool"), self.predict("pool", "--together")]
        return [float((rows[self.column] != self.test[self.column]).mean()) for rows in answers]

    def flagged(self, seed: int) -> list[float]:
        """Keep half of the classes out, and return the shares flagged of those and of the others."""
        classes = np.random.default_rng(seed).permutation(sorted(set(self.table[self.column])))
        kept = {*classes[: (len(classes) + 1) // 2], "empty"}
        self.teach(f"half{seed}", self.pool[self.pool[self.column].isin(kept)])
        unfamiliar = self.predict(f"half{seed}")["unfamiliar"]
        known = self.test[self.column].isin(kept)
        return [float(unfamiliar[~known].mean()), float(unfamiliar[known].mean())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("images", type=Path)
    parser.add_argument("features", type=Path, help="the set's shards, from labeler embed --shard 0/1")
    parser.add_argument("column")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.binary, args.images, args.features, args.column, Path(scratch))
        shares = [*bench.errors(), *np.mean([bench.flagged(seed) for seed in range(HALVINGS)], axis=0)]
    print(f"| {args.images.name} | " + " | ".join(f"{share:.1%}" for share in shares) + " |")


if __name__ == "__main__":
    main()
