"""Time the waits that involve the real encoder: for a new project's first image, and for landmarks.

python bench/waits.py ./labeler PHOTOS
python bench/waits.py ./labeler FRAMES --landmarks FRAMES/labels.csv
"""

import argparse
import csv
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from served import Labeler, running, timed, wait_for_folder, wait_until

LANDMARK_LABELS = 15


def first_image(project: Labeler, server: subprocess.Popen[bytes], start: float) -> None:
    client = project.client("annotator")
    wait_until(partial(client.call, "POST", "/api/v1/next"), server)
    print(f"- The first image: {time.monotonic() - start:.1f} s")
    wait_until(lambda: client.call("GET", "/api/v1/status")["seconds_remaining"], server)
    print(f"- The time remaining: {time.monotonic() - start:.1f} s")


def suggestions(project: Labeler, server: subprocess.Popen[bytes], truth: dict[str, dict[str, object]]) -> None:
    """Label a frame a second, and time each reply. All but audits must bring suggested points."""
    client = project.client("annotator")
    wait_for_folder(client, server)
    task, times = client.call("POST", "/api/v1/next"), []
    for count in range(LANDMARK_LABELS):
        time.sleep(1)
        label = {"lease": task["lease"], "answers": {"pose": truth[task["image"]["file_name"]]}}
        start = time.perf_counter()
        task = client.call("POST", "/api/v1/labels", label)["next"]
        if count > 0 and not task.get("blind"):
            assert "pose" in task["suggestion"]
            times.append(1000 * (time.perf_counter() - start))
    print(f"- A label to the next frame with its points: median {np.median(times):.0f} ms, worst {max(times):.0f} ms")


def read_points(labels: Path) -> dict[str, dict[str, object]]:
    def points(row: dict[str, str]) -> dict[str, object]:
        names = [column.removesuffix("_x") for column in row if column.endswith("_x")]
        return {n: [float(row[n + "_x"]), float(row[n + "_y"])] if row[n + "_x"] else None for n in names}

    with labels.open(newline="") as file:
        return {row["file_name"]: points(row) for row in csv.DictReader(file)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=lambda path: Path(path).resolve())
    parser.add_argument("images", type=Path)
    parser.add_argument("--landmarks", type=Path, help="a CSV with file_name, and NAME_x and NAME_y for each point")
    args = parser.parse_args()
    truth = read_points(args.landmarks) if args.landmarks else {}
    question = f"--landmarks=pose={','.join(next(iter(truth.values())))}" if truth else "--classes=kind=a,b"
    with tempfile.TemporaryDirectory() as scratch:
        project, start = Labeler(args.binary, Path(scratch), Path(scratch, "project")), time.monotonic()
        flags = [question, "--project", project.project, "--addr", f"127.0.0.1:{project.port}"]
        with running([args.binary, "serve", args.images, *flags], project.port) as server:
            if not truth:
                return first_image(project, server, start)
            suggestions(project, server, truth)
        milliseconds = timed(partial(project.run, "export", "--predictions"))
        print(f"- Export with predictions, start-up included: {1000 * len(truth) / milliseconds:.1f} frames a second")


if __name__ == "__main__":
    main()
