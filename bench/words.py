"""Time a search by words and a change of names, on a synthetic folder whose features are ready.

python bench/words.py ./labeler DIRECTORY [--images 100000]
"""

import argparse
import hashlib
import json
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from served import CLASSES, Client, Labeler, cpu_seconds, file_name, make_folder, timed, wait_for_folder, wait_until

SIGLIP, WIDTH = "siglip-2c63cb7d1f2e95ba", 768
SEARCHES = 10


def write_words(folder: Path, cache: Path, images: int) -> None:
    """Put made-up rows where the project keeps SigLIP's."""
    cache.mkdir(parents=True)
    files = ((folder / "photos" / file_name(image)).read_bytes() for image in range(images))
    (cache / "hashes.bin").write_bytes(b"".join(hashlib.sha256(content).digest()[:16] for content in files))
    features = np.load(folder / "features.npy", mmap_mode="r")
    rows = features @ np.random.default_rng(2).standard_normal((features.shape[1], WIDTH), np.float32)
    (rows / np.linalg.norm(rows, axis=1, keepdims=True)).tofile(cache / "words.f32")
    manifest = {"format": 1, "model": SIGLIP, "precision": "int8", "views": [{"name": "words", "width": WIDTH}]}
    (cache / "manifest.json").write_text(json.dumps(manifest))


def predictions(admin: Client) -> list[Any]:
    """Return what the model says of the gallery's first page, by the classes' ids."""
    items = admin.call("GET", "/api/v1/gallery")["items"]
    ranked = (item["prediction"]["certainty"]["kind"]["ranked"] for item in items if "prediction" in item)
    return [[option["id"] for option in options] for options in ranked]


def measure(admin: Client, server: subprocess.Popen[bytes]) -> None:
    wait_for_folder(admin, server)
    admin.call("PUT", "/api/v1/words", {"on": True})
    wait_until(partial(predictions, admin), server)
    admin.call("GET", "/api/v1/search?words=warm+up")
    start = cpu_seconds(server)
    times = [timed(partial(admin.call, "GET", f"/api/v1/search?words={n}+birds+in+flight")) for n in range(SEARCHES)]
    busy = 1000 * (cpu_seconds(server) - start) / SEARCHES
    print(f"- A search: median {np.median(times):.0f} ms, worst {max(times):.0f} ms; {busy:.0f} ms of processor time")

    before, start = predictions(admin), cpu_seconds(server)

    def rename() -> None:
        admin.call("PATCH", f"/api/v1/questions/1/classes/{before[0][0]}", {"name": "a red fox in the snow"})
        wait_until(lambda: predictions(admin) != before, server)

    taken = timed(rename)
    busy = 1000 * (cpu_seconds(server) - start)
    print(
        f"- Renaming one of {len(CLASSES)} classes, to new predictions: {taken:.0f} ms; {busy:.0f} ms of processor time"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=lambda path: Path(path).resolve())
    parser.add_argument("directory", type=Path, help="holds the synthetic folder, which is kept")
    parser.add_argument("--images", type=int, default=100_000)
    args = parser.parse_args()
    folder = args.directory / str(args.images)
    make_folder(folder, args.images)
    with tempfile.TemporaryDirectory() as scratch:
        project = Labeler(args.binary, folder, Path(scratch))
        write_words(folder, Path(scratch, "cache", "features", SIGLIP + "-int8"), args.images)
        with project.serve() as server:
            measure(project.client("admin", "--admin"), server)


if __name__ == "__main__":
    main()
