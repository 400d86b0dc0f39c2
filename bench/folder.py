"""Compare folder to features with Pillow and PyTorch, on small photos and on 12-megapixel JPEGs.

Run from the repository root: python bench/folder.py PHOTOS
The large JPEGs are mosaics of the photos, so they are full of real detail. Start-up is left out on both sides.
"""

import argparse
import copy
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
import torch
from PIL import Image
from transformers import Dinov2Model

LARGE, TILE = (4000, 3000), 250
MEAN, DEVIATION = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])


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


def run_peer(
    model: Dinov2Model, paths: list[Path], batch: int, callers: int, threads: int, draft: bool
) -> tuple[float, torch.Tensor]:
    """Return images a second, and class tokens. With draft, Pillow shrinks a JPEG as it decodes it."""

    def load(path: Path) -> torch.Tensor:
        image = Image.open(path)
        size = input_size(*image.size)
        if draft:
            image.draft("RGB", size)
        pixels = torch.tensor(np.asarray(image.convert("RGB").resize(size, Image.Resampling.BICUBIC)))
        return ((pixels / 255 - MEAN) / DEVIATION).permute(2, 0, 1)

    def embed(some: list[Path]) -> torch.Tensor:
        pixels = torch.stack([load(path) for path in some]).to(model.dtype)
        with torch.inference_mode():
            tokens: torch.Tensor = model(pixels).last_hidden_state[:, 0]
        return tokens

    torch.set_num_threads(threads)
    with ThreadPoolExecutor(callers) as pool:
        list(pool.map(embed, [paths[:1]] * callers))
        start = time.perf_counter()
        tokens = list(pool.map(embed, [paths[i : i + batch] for i in range(0, len(paths), batch)]))
        return len(paths) / (time.perf_counter() - start), torch.cat(tokens)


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


def compare(name: str, paths: list[Path], model: Dinov2Model, program: Path, args: argparse.Namespace) -> None:
    large = Image.open(paths[0]).size == LARGE
    _, truth = run_peer(model, paths, 1, args.threads, 1, draft=False)
    settings = [(batch, *split) for batch in args.batches for split in {(args.threads, 1), (1, args.threads)}]
    runs = {}
    for precision, peer in {"float32": model, "bfloat16": copy.deepcopy(model).bfloat16()}.items():
        tried = [run_peer(peer, paths, *setting, draft=large) for setting in settings]
        runs[f"Pillow and PyTorch {precision}"] = max(tried, key=lambda run: run[0])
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
    parser.add_argument("--batches", type=int, nargs="+", default=[1, 8], help="batch sizes to try for the peer")
    parser.add_argument("--program", type=Path, help="a labeler that is already built")
    args = parser.parse_args()

    photos = same_sized(args.photos, args.small)
    model = Dinov2Model.from_pretrained("facebook/dinov2-small").eval()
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
        compare("small", sorted(small.iterdir()), model, program.resolve(), args)
        compare("12 megapixels", sorted(large.iterdir()), model, program.resolve(), args)


if __name__ == "__main__":
    main()
