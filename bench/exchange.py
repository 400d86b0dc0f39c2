"""Time `labeler import` and `labeler export` on projects of tiny images.

    python bench/exchange.py ./labeler /tmp/exchange --images 100000 1000000

The folder keeps the images and the empty projects, so that a second run starts at once.
"""

import argparse
import os
import shutil
import struct
import subprocess
import time
from pathlib import Path

import numpy as np

FORMATS = ["csv", "labels", "jsonl", "xlsx", "coco", "deeplabcut", "label-studio"]
SIDE = 4


def bitmap(serial: int) -> bytes:
    """Return a BMP file that differs from that of every other serial number."""
    pixels = serial.to_bytes(3 * SIDE * SIDE, "little")
    header = struct.pack("<2sIIIIiiHH24x", b"BM", 54 + len(pixels), 0, 54, 40, SIDE, SIDE, 1, 24)
    return header + pixels


def file_names(count: int) -> list[str]:
    """Return the images' paths, a thousand to a folder."""
    return [f"site{i // 1000:04d}/{i:07d}.bmp" for i in range(count)]


def write_labels(path: Path, count: int, annotators: int) -> None:
    """Give each image a class, a number and two points from each annotator."""
    random = np.random.default_rng(1)
    with path.open("w") as table:
        table.write("file_name,annotator,species,weight,nose_x,nose_y,tail_x,tail_y\n")
        for annotator in range(annotators):
            rows = (random.random((count, 5)) * SIDE).round(2).tolist()
            for i, (name, numbers) in enumerate(zip(file_names(count), rows, strict=True)):
                table.write(f"{name},annotator-{annotator},species-{i % 50},{','.join(map(str, numbers))}\n")


def prepare(program: Path, folder: Path, count: int) -> None:
    """Write the images and a project without labels."""
    names = file_names(count)
    for i, name in enumerate(names):
        if i % 1000 == 0:
            (folder / "images" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "images" / name).write_bytes(bitmap(i))
    np.save(folder / "features.npy", np.random.default_rng(1).random((count, 4), dtype=np.float32))
    (folder / "features.txt").write_text("\n".join(names) + "\n")
    measure(program, folder, "embed", "images", "--features", "features.npy", "--project", "unfinished")
    (folder / "unfinished").rename(folder / "empty")


def measure(program: Path, folder: Path, *arguments: str) -> str:
    """Run a command, and return its wall time, CPU time and peak memory as table cells."""
    start = time.perf_counter()
    process = subprocess.Popen([program, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"labeler {' '.join(arguments)} failed")
    return f"{time.perf_counter() - start:.1f} | {usage.ru_utime + usage.ru_stime:.1f} | {usage.ru_maxrss / 1024:.0f}"


def import_anew(program: Path, folder: Path, file: str, project: str) -> str:
    """Time an import into a copy of the empty project."""
    shutil.rmtree(folder / project, ignore_errors=True)
    shutil.copytree(folder / "empty", folder / project)
    return measure(program, folder, "import", file, "--project", project)


def main() -> None:
    """Print a row for each size and format."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--images", type=int, nargs="+", default=[100_000])
    parser.add_argument("--annotators", type=int, default=1, help="labels an image; only the format labels keeps each")
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=["csv"])
    options = parser.parse_args()
    program = options.program.resolve()
    print("| Images | Labels | Format | Export, s | CPU, s | MB | Import, s | CPU, s | MB |")
    print("|---|---|---|---|---|---|---|---|---|")
    for count in options.images:
        folder = options.folder / str(count)
        if not (folder / "empty").exists():
            prepare(program, folder, count)
        labelled = f"labelled-by-{options.annotators}"
        if not (folder / labelled).exists():
            write_labels(folder / "labels.csv", count, options.annotators)
            import_anew(program, folder, "labels.csv", labelled)
        for name in options.formats:
            target = ("--out", "exported", "--force", "--project", labelled)
            exported = measure(program, folder, "export", "--format", name, *target)
            imported = import_anew(program, folder, "exported", "copy")
            print(f"| {count:,} | {count * options.annotators:,} | {name} | {exported} | {imported} |", flush=True)


if __name__ == "__main__":
    main()
