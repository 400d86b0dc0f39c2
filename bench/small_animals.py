"""Paste small animals into fixed scenes, as a set for `labeler simulate --classes content`.

Each scene becomes a camera's folder. Its frames vary in light, shadow, noise and aim, and carry a clock.
Usage: small_animals.py OUT --scenes A.jpg B.jpg --animals FOLDER
"""

import argparse
import csv
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

SIZE = (2048, 1536)
BAR_HEIGHT = 40
SHAKE = 2


def lit(scene: Image.Image, random: np.random.Generator) -> Image.Image:
    """Return the scene a little shifted, under another light, with soft shadows."""
    left, top = (int(shift) for shift in random.integers(0, 2 * SHAKE + 1, 2))
    pixels = np.asarray(scene.crop((left, top, left + SIZE[0], top + SIZE[1])), np.float32)
    shade = Image.fromarray(random.uniform(0.75, 1.1, (6, 8)).astype(np.float32)).resize(SIZE, Image.Resampling.BICUBIC)
    tint = (random.uniform(0.6, 1.1) * random.uniform(0.93, 1.07, 3)).astype(np.float32)
    noise = np.tile(random.normal(0, 4, (SIZE[1] // 4, SIZE[0] // 4, 1)).astype(np.float32), (4, 4, 1))
    return Image.fromarray((pixels * np.asarray(shade)[..., None] * tint + noise).clip(0, 255).astype(np.uint8))


def paste(scene: Image.Image, animal: Image.Image, length: int, random: np.random.Generator) -> None:
    size = (length, length * 3 // 5)
    mask = Image.new("L", size)
    ImageDraw.Draw(mask).ellipse((0, 0, *size), fill=255)
    corner = (int(random.integers(SIZE[0] - length)), int(random.integers(BAR_HEIGHT, SIZE[1] - BAR_HEIGHT - length)))
    scene.paste(ImageOps.fit(animal, size), corner, mask.filter(ImageFilter.GaussianBlur(1)))


def stamp(frame: Image.Image, time: datetime) -> None:
    draw = ImageDraw.Draw(frame)
    draw.rectangle((0, 0, SIZE[0], BAR_HEIGHT), fill="black")
    draw.text((10, 2), f"{time:%Y-%m-%d %H:%M:%S}", fill="white", font_size=32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--scenes", type=Path, nargs="+", required=True)
    parser.add_argument("--animals", type=Path, required=True, help="a folder of photos that an animal fills")
    parser.add_argument("--frames", type=int, default=200, help="for each scene")
    parser.add_argument("--length", type=int, default=40, help="of an animal, in pixels")
    args = parser.parse_args()
    random = np.random.default_rng(0)
    animals = sorted(args.animals.iterdir())
    rows = [["file_name", "content", "split"]]
    for camera, path in enumerate(args.scenes):
        scene = ImageOps.fit(Image.open(path).convert("RGB"), (SIZE[0] + 2 * SHAKE, SIZE[1] + 2 * SHAKE))
        (args.out / f"camera-{camera}").mkdir(parents=True, exist_ok=True)
        time = datetime(2024, 5, 1)
        for number in range(args.frames):
            frame, has_animal = scene.copy(), random.random() < 0.4
            if has_animal:
                paste(frame, Image.open(animals[random.integers(len(animals))]).convert("RGB"), args.length, random)
            frame = lit(frame, random)
            time += timedelta(seconds=int(random.integers(20_000)))
            stamp(frame, time)
            name = f"camera-{camera}/{number:04d}.jpg"
            frame.save(args.out / name, quality=85)
            rows.append([name, "animal" if has_animal else "empty", "test" if number % 2 else "pool"])
    with (args.out / "labels.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)


if __name__ == "__main__":
    main()
