"""Compare folder to features with Pillow and OpenVINO, on small photos and on 12-megapixel JPEGs.

Run from the repository root: python bench/folder.py PHOTOS
The large JPEGs are mosaics of the photos with a sensor's noise, so they are full of real detail. They take turns
in the three ways that cameras write them. Start-up is left out on both sides, and each gets the best of its runs.
"""

import argparse
import math
import os
import random
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import openvino_peer
import torch
from forward import CALIBRATION_IMAGES, DEVIATION, MEAN, ClassToken, Floats
from PIL import Image, ImageOps

LARGE = (4000, 3000)
# A tile's side is no multiple of 8, so that the blocks of its own compression do not line up with the mosaic's.
TILE = 211
DISTINCT_TILES = 200
NOISE_LEVELS = 2
# As Android phones, iPhones and cameras with changeable lenses write them.
CAMERAS: list[dict[str, Any]] = [
    {"subsampling": "4:2:0"},
    {"subsampling": "4:2:0", "restart_marker_rows": 1},
    {"subsampling": "4:2:2"},
]
# So many photos are compared with a full decode, and tell which of the peer's settings are worth a whole run.
CHECKED = 32
AVX2_ALONE = {"GODEBUG": "cpu.avx512f=off,cpu.avxvnni=off", "ONEDNN_MAX_CPU_ISA": "AVX2"}


@dataclass
class Run:
    """One pass over some photos."""

    tool: str
    photos: int
    seconds: float
    processor_seconds: float
    tokens: Floats

    @property
    def rate(self) -> float:
        return self.photos / self.seconds


def processor_seconds() -> float:
    """Return the time that this process and its ended children have used."""
    return sum(os.times()[:4])


def input_size(width: int, height: int) -> tuple[int, int]:
    """Return the size that labeler gives the encoder: about 256 patches of 14 pixels."""
    short, long = sorted((width, height))
    across = max(1, round(math.sqrt(256 * short / long)))
    along = max(across, round(min(across * long / short, 256 / across)))
    return (14 * across, 14 * along) if width < height else (14 * along, 14 * across)


def same_sized(folder: Path, count: int) -> list[Path]:
    """Draw photos of one size, so that the peer can batch them."""
    paths = sorted(folder.rglob("*.jpg"))
    random.Random(0).shuffle(paths)
    by_size: dict[tuple[int, int], list[Path]] = {}
    for path in paths:
        with Image.open(path) as image:
            alike = by_size.setdefault(image.size, [])
        alike.append(path)
        if len(alike) == count:
            return alike
    raise SystemExit(f"{folder} has no {count} JPEGs of one size")


def write_mosaics(photos: list[Path], count: int, folder: Path) -> None:
    chance = random.Random(0)
    tiles = [ImageOps.fit(Image.open(path).convert("RGB"), (TILE, TILE)) for path in photos]
    noise = np.random.default_rng(0).normal(0, NOISE_LEVELS, (LARGE[1], LARGE[0], 1)).round().astype(np.int16)
    for i in range(count):
        mosaic = Image.new("RGB", LARGE)
        for y in range(0, LARGE[1], TILE):
            for x in range(0, LARGE[0], TILE):
                mosaic.paste(chance.choice(tiles), (x, y))
        noisy = Image.fromarray((np.asarray(mosaic) + noise).clip(0, 255).astype(np.uint8))
        noisy.save(folder / f"{i:05d}.jpg", quality=90, **CAMERAS[i % len(CAMERAS)])


def load(path: Path, draft: bool) -> Floats:
    """With draft, Pillow shrinks a JPEG as it decodes it."""
    image = Image.open(path)
    size = input_size(*image.size)
    if draft:
        image.draft("RGB", size)
    pixels = np.asarray(image.convert("RGB").resize(size, Image.Resampling.BICUBIC), np.float32)
    standardised = (pixels / 255 - np.array(MEAN, np.float32)) / np.array(DEVIATION, np.float32)
    return np.ascontiguousarray(standardised.transpose(2, 0, 1)[None])


def run_peer(peer: openvino_peer.Compiled, paths: list[Path], cores: int) -> Run:
    with ThreadPoolExecutor(cores) as pool:
        list(pool.map(peer, [load(paths[0], draft=True)] * 2 * cores))
        start, used = time.perf_counter(), processor_seconds()
        tokens = list(pool.map(lambda path: peer(load(path, draft=True)), paths))
        seconds, used = time.perf_counter() - start, processor_seconds() - used
    return Run(f"Pillow and OpenVINO, {peer.name}", len(paths), seconds, used, np.concatenate(tokens))


def embed(program: Path, paths: list[Path], precision: str, threads: int) -> Run:
    """Time the whole command, on a new project."""
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        (work / "photos").mkdir()
        for path in paths:
            (work / "photos" / path.name).hardlink_to(path)
        command = [str(program), "embed", "photos", "--out", "f.npy", "--precision", precision]
        environment = os.environ | {"GOMAXPROCS": str(threads)}
        start, used = time.perf_counter(), processor_seconds()
        subprocess.run(command, cwd=work, env=environment, check=True, capture_output=True)
        seconds, used = time.perf_counter() - start, processor_seconds() - used
        return Run(f"labeler {precision}", len(paths), seconds, used, np.load(work / "f.npy"))


def run_ours(program: Path, paths: list[Path], precision: str, args: argparse.Namespace) -> Run:
    """Return what all paths take beyond one for each thread."""
    starting, whole = (
        fastest([embed(program, some, precision, args.threads) for _ in range(args.repeats)])
        for some in (paths[: args.threads], paths)
    )
    return Run(
        whole.tool,
        whole.photos - starting.photos,
        whole.seconds - starting.seconds,
        whole.processor_seconds - starting.processor_seconds,
        whole.tokens,
    )


def fastest(runs: list[Run]) -> Run:
    return max(runs, key=lambda run: run.rate)


def compare(name: str, paths: list[Path], program: Path, args: argparse.Namespace) -> None:
    model = ClassToken(*input_size(*Image.open(paths[0]).size)).eval()
    checked = paths[:CHECKED]
    pixels = np.concatenate([load(path, draft=False) for path in checked])
    truth = torch.cat([model(torch.tensor(one[None])) for one in pixels])
    rates = {}
    for peer in openvino_peer.settings(model, pixels[:CALIBRATION_IMAGES], args.threads):
        trial = run_peer(peer, checked, args.threads)
        if openvino_peer.is_faithful(trial.tokens, truth.numpy()):
            rates[peer] = trial.rate
    finalists = sorted(rates, key=lambda peer: rates[peer])[-2:]
    best = fastest([run_peer(peer, paths, args.threads) for peer in finalists * args.repeats])
    megabytes = sum(path.stat().st_size for path in paths) / len(paths) / 1e6
    for run in [best, *(run_ours(program, paths, precision, args) for precision in args.precisions)]:
        cosine = torch.cosine_similarity(torch.tensor(run.tokens[:CHECKED]).double(), truth.double())
        speed = f"{run.rate:.1f} | {run.rate / best.rate:.2f}x | {1000 * run.processor_seconds / run.photos:.1f}"
        closeness = f"{cosine.mean():.5f} | {cosine.min():.5f}"
        print(f"| {len(paths)} {name}, {megabytes:.2f} MB | {run.tool} | {speed} | {closeness} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of small JPEGs")
    parser.add_argument("--small", type=int, default=300)
    parser.add_argument("--large", type=int, default=120)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--precisions", nargs="+", default=["int8", "float32"], help="labeler's")
    parser.add_argument("--avx2", action="store_true", help="keep both sides from AVX-512 and VNNI")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--program", type=Path, help="a labeler that is already built")
    args = parser.parse_args()

    if args.avx2:
        os.environ |= AVX2_ALONE
    photos = same_sized(args.photos, max(args.small, DISTINCT_TILES))
    torch.set_grad_enabled(False)
    with tempfile.TemporaryDirectory() as name:
        small, large, program = Path(name, "small"), Path(name, "large"), args.program or Path(name, "labeler")
        if not args.program:
            subprocess.run(["go", "build", "-o", program, "./cmd/labeler"], check=True)
        small.mkdir()
        large.mkdir()
        for i, path in enumerate(photos[: args.small]):
            shutil.copy(path, small / f"{i:05d}.jpg")
        write_mosaics(photos, args.large, large)
        print("| Photos | Tool | Images/s | Against the peer | CPU ms a photo | Mean cosine to a full decode | Worst |")
        print("|---|---|---|---|---|---|---|")
        for kind, folder in {"small": small, "of 12 megapixels": large}.items():
            if paths := sorted(folder.iterdir()):
                compare(kind, paths, program.resolve(), args)


if __name__ == "__main__":
    main()
