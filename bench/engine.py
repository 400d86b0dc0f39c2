"""Times the active learner on synthetic features.

steps  one label and one choice, beside NumPy on the same cores
team   many annotators on a large pool
limits the labels that the approximations for large projects cost
"""

import argparse
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import engine_numpy as peers
import numpy as np
from engine_run import Engine, Floats, built, print_table, synthetic, unit_rows

Peer = Callable[[Floats, list[int], list[int]], peers.Method]
FORMULA_STEPS = 2


@dataclass
class Shape:
    """A job for the engine and its peers. The first peer follows every pick, and judges it."""

    name: str
    rows: int
    width: int
    references: int
    model: str
    sliders: int
    peers: dict[str, Peer]


SHAPES = [
    Shape("LSR-EMOC, 100,000 x 384, 256 references", 100_000, 384, 256, "lsr", 1,
          {"rank-one": peers.LeastSquaresRankOne, "formula": peers.LeastSquaresFormula}),
    Shape("Exact process, 10,470 x 384, 85 sliders", 10_470, 384, 10_470, "rbf", 85,
          {"rank-one": partial(peers.ProcessRankOne, rbf=True), "formula": peers.ProcessFormula}),
    Shape("Linear, 8,398 x 4,096, 100 references", 8_398, 4_096, 100, "linear", 1,
          {"rank-one": peers.LeastSquaresRankOne, "rank-one without A⁻¹": peers.ProcessRankOne}),
]  # fmt: skip


def follow(peer: peers.Method, labelled: list[int], picks: list[int]) -> tuple[float, list[float]]:
    """Returns a peer's mean seconds a step, and the share of its best score that each of our picks has."""
    seconds, shares = [], []
    for count in range(1, len(picks)):
        start = time.perf_counter()
        scores = peer.step(picks[count - 1])
        scores[labelled + picks[:count]] = 0
        best = scores.argmax()
        seconds.append(time.perf_counter() - start)
        shares.append(float(scores[picks[count]] / scores[best]))
    return float(np.mean(seconds)), shares


def steps(engine: Engine, args: argparse.Namespace) -> Iterator[list[str]]:
    for shape in (SHAPES[i] for i in args.shapes):
        table = np.concatenate(list(synthetic(shape.rows, shape.width)))
        engine.load([table])
        limits = {"WorkingSet": shape.rows}
        options = {"Strategy": "emoc", "Model": shape.model, "ReferenceSize": shape.references, "Limits": limits}
        ours = engine.run(
            "steps", Sliders=shape.sliders, Initial=args.initial, Labels=args.labels, Batch=1, Options=options
        )
        x, labelled = unit_rows(table[:, :-1] - table[:, :-1].mean(0)), list(range(args.initial))
        for index, (name, peer) in enumerate(shape.peers.items()):
            picks = ours["picks"][: FORMULA_STEPS + 1] if name == "formula" else ours["picks"]
            seconds, shares = follow(peer(x, labelled, ours["reference"]), labelled, picks)
            times = [f"{1e3 * ours['seconds']:.1f}", f"{1e3 * seconds:.1f}", f"{seconds / ours['seconds']:.1f}x"]
            yield [shape.name, name, *times, f"{min(shares):.2%}" if index == 0 else ""]


def team(engine: Engine, args: argparse.Namespace) -> Iterator[list[str]]:
    loaded = 0
    for size in args.sizes:
        rows, labels = map(int, size.split(":"))
        if rows != loaded:
            engine.load(synthetic(loaded := rows, 384))
        got = engine.run(
            "team", Initial=labels, Labels=100, Batch=args.batch, Held=50, Options={"Strategy": args.strategy}
        )
        seconds = [f"{got['start']:.2f}", f"{got['rebuild']:.2f}"]
        rates = [f"{1 / got['label']:,.0f}", f"{1 / got['predict']:,.0f}"]
        yield [f"{rows:,}", f"{labels:,}", *seconds, *rates, f"{got['bytes'] / 1e9:.2f}", f"{got['error']:.2%}"]


def labels_to_reach(errors: Floats, target: float, batch: int) -> float:
    """Reads off a curve's running minimum, between its points. A target that it never reaches counts as its end."""
    falling = np.minimum.accumulate(errors)
    return float(np.interp(-target, -falling, batch * np.arange(1, len(errors) + 1)))


def limits(engine: Engine, args: argparse.Namespace) -> Iterator[list[str]]:
    """The problem is shrunk together with the limits, so that the exact model can be run beside them."""
    if args.table:
        table = np.random.default_rng(1).permutation(np.load(args.table))
    else:
        table = np.concatenate(list(synthetic(args.rows, 384, args.classes)))
    engine.load([table])
    test, shrink = min(len(table) // 3, 4000), args.shrink
    labels, batch = 5000 // shrink, 200 // shrink
    exact = {"WorkingSet": len(table), "ExactChoice": len(table), "ExactLabels": len(table)}
    working_set, summary = {"WorkingSet": 12_000 // shrink}, {"ExactChoice": 2048 // shrink}
    variants = {"exact": {}, "working-set": working_set, "summary": summary, "both": working_set | summary}

    def curve(variant: dict[str, int], seed: int) -> list[float]:
        options = {"Strategy": args.strategy, "Seed": seed, "Limits": exact | variant}
        return engine.run("curve", Labels=labels, Batch=batch, Test=test, Options=options)

    curves = {}
    for name in ["exact", *args.variants]:
        curves[name] = errors = np.mean([curve(variants[name], seed) for seed in range(args.repeats)], axis=0)
        marks = [len(errors) * fifth // 5 for fifth in (2, 3, 4, 5)]
        ratios = [batch * mark / labels_to_reach(curves["exact"], errors[:mark].min(), batch) for mark in marks]
        yield [name, *(f"{errors[mark - 1]:.2%} ({ratio - 1:+.0%})" for mark, ratio in zip(marks, ratios, strict=True))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)

    command = commands.add_parser("steps")
    command.add_argument("--shapes", type=int, nargs="+", default=range(len(SHAPES)))
    command.add_argument("--initial", type=int, default=152, help="labels at the start")
    command.add_argument("--labels", type=int, default=96, help="labels timed")
    header = ["Job", "NumPy", "labeler, ms", "NumPy, ms", "Speed-up", "Worst pick's score, of NumPy's best"]
    command.set_defaults(measure=steps, header=header)

    command = commands.add_parser("team")
    command.add_argument(
        "--sizes", nargs="+", default=["1000:300", "100000:1000", "1000000:5000"], help="IMAGES:LABELS"
    )
    command.add_argument("--strategy", default="auto")
    command.add_argument("--batch", type=int, default=5, help="labels that arrive during one update")
    header = [
        "Images",
        "Labels",
        "Start, s",
        "Rebuild, s",
        "Labels a second",
        "Predictions a second",
        "Memory, GB",
        "Error",
    ]
    command.set_defaults(measure=team, header=header)

    command = commands.add_parser("limits")
    command.add_argument("--table", help="an .npy file whose rows hold features and then a class from 1")
    command.add_argument("--rows", type=int, default=16_000)
    command.add_argument("--classes", type=int, default=40)
    command.add_argument("--shrink", type=int, default=5, help="divides the limits, and the budget of 5,000 labels")
    command.add_argument("--strategy", default="auto")
    command.add_argument("--variants", nargs="+", default=["both"], choices=["working-set", "summary", "both"])
    command.add_argument("--repeats", type=int, default=1)
    shares = [f"{share}% of the budget" for share in (40, 60, 80, 100)]
    command.set_defaults(measure=limits, header=["Error (labels beyond the exact model's for it)", *shares])

    args = parser.parse_args()
    with built() as engine:
        print_table(args.header, args.measure(engine, args))


if __name__ == "__main__":
    main()
