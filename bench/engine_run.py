"""Runs bench/engine, the Go half of the engine's benchmarks, and makes its input."""

import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
NOISE = 0.1


class Engine:
    """The built program, and the table of features and answers that it reads."""

    def __init__(self, scratch: Path) -> None:
        self.program, self.table, self.width = scratch / "engine", scratch / "table.f32", 0
        subprocess.run(["go", "build", "-o", self.program, "."], cwd=Path(__file__).parent / "engine", check=True)

    def load(self, blocks: Iterable[Floats]) -> None:
        """Writes rows that each hold the features and then the answer."""
        with self.table.open("wb") as file:
            for block in blocks:
                self.width = block.shape[1] - 1
                block.astype(np.float32).tofile(file)

    def run(self, name: str, **job: object) -> Any:
        request = json.dumps({"Run": name, "Table": str(self.table), "Width": self.width, **job})
        return json.loads(
            subprocess.run([self.program], input=request.encode(), stdout=subprocess.PIPE, check=True).stdout
        )


@contextmanager
def built() -> Iterator[Engine]:
    with tempfile.TemporaryDirectory() as scratch:
        yield Engine(Path(scratch))


def synthetic(rows: int, width: int, classes: int = 40) -> Iterator[Floats]:
    """Yields blocks of rows like an encoder's: classes of 25 overlapping clusters, with a power-law spectrum."""
    random = np.random.default_rng(1)
    spectrum = np.arange(4, width + 4, dtype=np.float32) ** -0.5

    def draw(count: int) -> Floats:
        return random.standard_normal((count, width), dtype=np.float32) * spectrum

    cluster_class = np.arange(25 * classes) % classes
    centres = 0.35 * draw(classes)[cluster_class] + 0.45 * draw(len(cluster_class))
    for start in range(0, rows, 20_000):
        cluster = random.integers(len(centres), size=min(20_000, rows - start))
        yield np.column_stack([centres[cluster] + draw(len(cluster)), cluster_class[cluster].astype(np.float32) + 1])


def unit_rows(x: Floats) -> Floats:
    return x / np.linalg.norm(x, axis=1, keepdims=True)


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    """Prints a Markdown table, each row as soon as it is measured."""
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|", flush=True)
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
