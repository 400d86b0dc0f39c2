"""Measures what --words saves on one set, and tells the gain of the names from that of the encoder.

labeler embed IMAGES --words --shard 0/1 --out FEATURES
python bench/savings_words.py IMAGES --labels labels.csv --classes species --features FEATURES
"""

import argparse
import hashlib
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import savings_peers as peers

RUNS = ["words", "shuffled", "codes", "dinov2", "siglip", "yardsticks"]
SHOWN = [10, 30, 100, 300]
HASH_BYTES = 16


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("images", type=Path)
    parser.add_argument("--labels", type=Path, required=True, help="a CSV with file_name, the answers and split")
    question = parser.add_mutually_exclusive_group(required=True)
    question.add_argument("--classes")
    question.add_argument("--slider", help="NAME or NAME=MIN:MAX")
    parser.add_argument("--features", type=Path, required=True, help="one shard, made with --words")
    parser.add_argument("--labeler", default="labeler")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=RUNS)
    args = parser.parse_args()
    args.column, equals, limits = (args.classes or args.slider).partition("=")
    args.definition = equals + limits
    return args


def write_view(shard: Path, view: str, images: Path, paths: list[str], out: Path) -> Path:
    """Write one view of a shard as the F.npy and F.txt that --features takes."""
    hashes = (shard / "hashes.bin").read_bytes()
    rows = {hashes[start : start + HASH_BYTES]: start // HASH_BYTES for start in range(0, len(hashes), HASH_BYTES)}
    values = np.fromfile(shard / f"{view}.f32", np.float32).reshape(len(rows), -1)
    np.save(out, values[[rows[hashlib.sha256((images / path).read_bytes()).digest()[:HASH_BYTES]] for path in paths]])
    out.with_suffix(".txt").write_text("".join(path + "\n" for path in paths))
    return out


def renamed(args: argparse.Namespace, run: str, table: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Return the labels and the question's name, with the names spoilt if the run asks for that."""
    if run not in {"shuffled", "codes"}:
        return table, args.column
    if args.slider:
        return table.rename(columns={args.column: "q7"}), "q7"
    names = sorted(set(table[args.column]))
    order = np.random.default_rng(1).permutation(len(names))
    others = [names[i] if run == "shuffled" else f"C{i:02}" for i in order]
    return table.assign(**{args.column: table[args.column].map(dict(zip(names, others, strict=True)))}), args.column


def simulate(args: argparse.Namespace, run: str, table: pd.DataFrame, siglip: Path) -> str:
    table, name = renamed(args, run, table)
    labels = siglip.with_name("labels.csv")
    table.to_csv(labels, index=False)
    command = [args.labeler, "simulate", str(args.images), f"--labels={labels}", f"--project={siglip.parent}"]
    command += [f"--{'classes' if args.classes else 'slider'}={name}{args.definition}", "--strategy=auto", "--json"]
    command += [f"--budget={peers.BUDGET}", f"--repeats={args.repeats}", f"--score-every={peers.BATCH}"]
    command += [f"--features={siglip if run == 'siglip' else args.features}"]
    command += [] if run in {"dinov2", "siglip"} else ["--words"]
    outcome = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["strategies"][0]
    curve = outcome["error"]
    figures = [
        outcome["start"],
        *(curve[labels - 1] for labels in SHOWN),
        np.mean(curve[peers.BATCH - 1 :: peers.BATCH]),
    ]
    return " | ".join(f"{figure:.4g}" for figure in figures)


def main() -> None:
    args = parse_arguments()
    table = pd.read_csv(args.labels)
    paths = list(table.file_name)
    print(f"| {args.column} | No labels | {' | '.join(map(str, SHOWN))} | Area |")
    with tempfile.TemporaryDirectory() as scratch:
        dinov2 = write_view(args.features / "shard-0-of-1", "class", args.images, paths, Path(scratch, "dinov2.npy"))
        siglip = write_view(
            args.features / "words/shard-0-of-1", "words", args.images, paths, Path(scratch, "siglip.npy")
        )
        for run in args.runs:
            if run != "yardsticks":
                print(f"| {run} | {simulate(args, run, table, siglip)} |", flush=True)
                continue
            for tokens in (dinov2, siglip):
                task = peers.Task.read(args.labels, tokens, [args.column], bool(args.classes))
                error = peers.yardstick(task, args.repeats)["error"]
                print(f"scikit-learn on {tokens.stem}, {peers.BUDGET} random labels: {error:.4g}", flush=True)


if __name__ == "__main__":
    main()
