"""Compare folder to features with Pillow and OpenVINO, on small photos and on 12-megapixel JPEGs.

Run from the repository root: python bench/folder.py PHOTOS
The large JPEGs are mosaics of the photos, so they are full of real detail. Start-up is left out on both sides.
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
from pathlib import Path

import numpy as np
import openvino_peer
import torch
from forward import CALIBRATION_IMAGES, DEVIATION, MEAN, ClassToken, Floats
from PIL import Image

LARGE, TILE = (4000, 3000), 250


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
    tiles = [Image.open(path).convert("RGB").resize((TILE, TILE)) for path in photos]
    for i in range(count):
        mosaic = Image.new("RGB", LARGE)
        for y in range(0, LARGE[1], TILE):
            for x in range(0, LARGE[0], TILE):
                mosaic.paste(chance.choice(tiles), (x, y))
        mosaic.save(folder / f"{i:05d}.jpg", quality=92)


def load(path: Path, draft: bool) -> Floats:
    """With draft, Pillow shrinks a JPEG as it decodes it."""
    image = Image.open(path)
    size = input_size(*image.size)
    if draft:
        image.draft("RGB", size)
    pixels = np.asarray(image.convert("RGB").resize(size, Image.Resampling.BICUBIC), np.float32)
    standardised = (pixels / 255 - np.array(MEAN, np.float32)) / np.array(DEVIATION, np.float32)
    return np.ascontiguousarray(standardised.transpose(2, 0, 1)[None])


def run_peer(peer: openvino_peer.Compiled, paths: list[Path], cores: int, draft: bool) -> tuple[float, torch.Tensor]:
    """Return images a second, and class tokens."""
    with ThreadPoolExecutor(cores) as pool:
        list(pool.map(peer, [load(paths[0], draft)] * 2 * cores))
        start = time.perf_counter()
        tokens = list(pool.map(lambda path: peer(load(path, draft)), paths))
        return len(paths) / (time.perf_counter() - start), torch.tensor(np.concatenate(tokens))


def run_ours(program: Path, paths: list[Path], precision: str, threads: int) -> tuple[float, torch.Tensor]:
    """Return images a second and class tokens, from the time that all paths take beyond one for each thread."""

    def embed(some: list[Path]) -> tuple[float, torch.Tensor]:
        with tempfile.TemporaryDirectory() as name:
            work = Path(name)
            (work / "photos").mkdir()
            for path in some:
                shutil.copy(path, work / "photos")
            command = [str(program), "embed", "photos", "--out", "f.npy", "--precision", precision]
            environment = os.environ | {"GOMAXPROCS": str(threads)}
            start = time.perf_counter()
            subprocess.run(command, cwd=work, env=environment, check=True, capture_output=True)
            return time.perf_counter() - start, torch.tensor(np.load(work / "f.npy"))

    (starting, _), (whole, tokens) = embed(paths[:threads]), embed(paths)
    return (len(paths) - threads) / (whole - starting), tokens


def compare(name: str, paths: list[Path], program: Path, args: argparse.Namespace) -> None:
    size = Image.open(paths[0]).size
    model = ClassToken(*input_size(*size)).eval()
    pixels = np.concatenate([load(path, draft=False) for path in paths])
    truth = torch.cat([model(torch.tensor(one[None])) for one in pixels])
    tried = {}
    for peer in openvino_peer.settings(model, pixels[:CALIBRATION_IMAGES], args.threads):
        rate, tokens = run_peer(peer, paths, args.threads, draft=size == LARGE)
        if openvino_peer.is_faithful(tokens.numpy(), truth.numpy()):
            tried[f"Pillow and OpenVINO, {peer.name}"] = rate, tokens
    runs = dict([max(tried.items(), key=lambda entry: entry[1][0])])
    best = max(rate for rate, _ in runs.values())
    runs |= {f"labeler {p}": run_ours(program, paths, p, args.threads) for p in ("int8", "float32")}
    for tool, (rate, tokens) in runs.items():
        cosine = torch.cosine_similarity(tokens.double(), truth.double())
        ratio = rate / best
        print(f"| {name} | {tool} | {rate:.1f} | {ratio:.2f}x | {cosine.mean():.5f} | {cosine.min():.5f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of small JPEGs")
    parser.add_argument("--small", type=int, default=24)
    parser.add_argument("--large", type=int, default=16)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--program", type=Path, help="a labeler that is already built")
    args = parser.parse_args()

    photos = same_sized(args.photos, args.small)
    torch.set_grad_enabled(False)
    with tempfile.TemporaryDirectory() as name:
        small, large, program = Path(name, "small"), Path(name, "large"), args.program or Path(name, "labeler")
        if not args.program:
            subprocess.run(["go", "build", "-o", program, "./cmd/labeler"], check=True)
        small.mkdir()
        large.mkdir()
        for i, path in enumerate(photos):
            shutil.copy(path, small / f"{i:05d}.jpg")
        write_mosaics(photos, args.large, large)
        print("| Photos | Tool | Images/s | Against the best peer | Mean cosine to a full decode | Worst cosine |")
        print("|---|---|---|---|---|---|")
        compare("small", sorted(small.iterdir()), program.resolve(), args)
        compare("12 megapixels", sorted(large.iterdir()), program.resolve(), args)


if __name__ == "__main__":
    main()
