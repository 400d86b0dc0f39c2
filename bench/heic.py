"""Compare labeler with pillow-heif on 12-megapixel HEIC photos, to the encoder's input and to the screen.

Run from the repository root: python bench/heic.py PHOTOS [MORE.heic ...]
The photos are mosaics of the JPEGs in PHOTOS, coded as phones do: in tiles, turned, and with and without a preview.
With a preview, labeler also decodes two tiles, to measure sharpness. Both sides use every core.
labeler uses ffmpeg if it is on the PATH.
"""

import argparse
import io
import json
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pillow_heif
from PIL import ExifTags, Image

PHONE, TILE, PREVIEW, PIECE = (4032, 3024), 512, 320, 504
INPUT_SIDE, SCREEN_SIDE = 252, 2800


def write_photos(photos: Path, folder: Path) -> None:
    mosaic = Image.new("RGB", PHONE)
    corners = [(x, y) for y in range(0, PHONE[1], PIECE) for x in range(0, PHONE[0], PIECE)]
    for corner, path in zip(corners, sorted(photos.rglob("*.jpg")), strict=False):
        mosaic.paste(Image.open(path).resize((PIECE, PIECE)), corner)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    for name, previews in (("plain", []), ("preview", [PREVIEW])):
        photo = pillow_heif.from_pillow(mosaic)
        photo.info["thumbnails"] = previews
        photo.save(
            folder / f"{name}.heic", quality=68, tile_size=TILE, exif=exif.tobytes(), enc_params={"preset": "faster"}
        )


def to_input(data: bytes, use_preview: bool = False) -> None:
    with Image.open(io.BytesIO(data)) as photo:
        size = (INPUT_SIDE * photo.width // max(photo.size), INPUT_SIDE * photo.height // max(photo.size))
        if use_preview:
            photo.draft(None, size)
        photo.resize(size, Image.Resampling.BICUBIC, reducing_gap=1.5)


def to_screen(data: bytes) -> None:
    with Image.open(io.BytesIO(data)) as photo:
        by = 1
        while max(photo.size) > by * SCREEN_SIDE:
            by *= 2
        photo.reduce(by).save(io.BytesIO(), "JPEG", quality=90)


def time_peer(work: Callable[[], None], repeats: int) -> dict[str, float]:
    """Return the median milliseconds by the clock, and the mean of processor time."""
    clock, used = [], time.process_time()
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        clock.append(time.perf_counter() - started)
    return {"Clock": 1000 * statistics.median(clock), "Processor": 1000 * (time.process_time() - used) / repeats}


def time_labeler(command: list[str], repeats: int) -> dict[str, float]:
    """Return the same. Processor time includes ffmpeg's, and leaves out that of a run of one photo."""
    used = []
    for count in (1, 1 + repeats):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        clock = json.loads(subprocess.check_output([*command, str(count)]))
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        used.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return {"Clock": clock, "Processor": 1000 * (used[1] - used[0]) / repeats}


def compare(program: Path, path: Path, repeats: int) -> None:
    data = path.read_bytes()
    peers = [("input", "input", partial(to_input, data)), ("screen", "screen", partial(to_screen, data))]
    if pillow_heif.open_heif(path).info["thumbnails"]:
        peers.append(("input", "input, against the preview alone", partial(to_input, data, use_preview=True)))
    for job, title, peer in peers:
        ours = time_labeler([str(program), job, str(path)], repeats)
        theirs = time_peer(peer, repeats)
        cells = [
            f"{ours[kind]:.1f} | {theirs[kind]:.1f} | {theirs[kind] / ours[kind]:.2f}"
            for kind in ("Clock", "Processor")
        ]
        print(f"| {path.name}, {len(data) / 1e6:.1f} MB | {title} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("more", type=Path, nargs="*", help="real HEIC files to time as well")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the made photos from run to run")
    args = parser.parse_args()
    pillow_heif.register_heif_opener()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        if not (folder / "preview.heic").exists():
            folder.mkdir(exist_ok=True)
            write_photos(args.photos, folder)
        program = Path(scratch) / "heic"
        subprocess.run(["go", "build", "-o", program, "./bench/heic"], check=True)
        print("| Photo | To | labeler, ms | pillow-heif | Ratio | labeler, processor ms | pillow-heif | Ratio |")
        print("|---|---|--:|--:|--:|--:|--:|--:|")
        for path in [folder / "plain.heic", folder / "preview.heic", *args.more]:
            compare(program, path, args.repeats)


if __name__ == "__main__":
    main()
