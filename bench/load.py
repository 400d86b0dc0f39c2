"""Load one project with many images and annotators: latency, page times, memory and the time to restart.

    python bench/load.py ./labeler /tmp/million --images 1000000 --labels 5000 --annotators 50

The directory gets synthetic images and features (6 KB an image), and a project with the starting labels.
Each build serves that project once, and each run then measures the restart of a fresh copy of it.
"""

import argparse
import hashlib
import os
import random
import re
import shutil
import subprocess
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from served import (
    QUESTION,
    Client,
    Labeler,
    cpu_seconds,
    file_name,
    labelling,
    make_folder,
    paced,
    timed,
    true_class,
    wait_for_folder,
    wait_until,
)

# Each page, and the calls that fill it.
PAGES = {
    "": ["GET /progress/next-step"],
    "label": ["GET /workspace", "GET /actions", "GET /status", "GET /images/1/screen", "GET /images/1/sequence"],
    "grid": ["POST /grid/next"],
    "dashboard": ["GET /progress", "GET /progress/questions/1"],
    "gallery": ["GET /gallery", "GET /gallery?prediction=1", "GET /gallery?label=1", "GET /gallery/1/similar"],
    "review": ["GET /review/questions/1/mistakes", "GET /review/questions/1/conflicts"],
    "questions": ["GET /questions", "GET /settings"],
    "team": ["GET /people", "GET /people/raters"],
    "files": ["GET /files/problems?limit=200", "GET /fields", "GET /fields/settings", "GET /boxes"],
    "export": ["GET /export/preview"],
}


def starting_project(args: argparse.Namespace, folder: Path) -> Path:
    done = folder / f"{args.labels}-labels"
    if not done.exists():
        project = Labeler(args.binary, folder, folder / "unfinished")
        project.run("embed", *project.source)
        labelled = np.random.default_rng(2).choice(args.images, args.labels, replace=False)
        rows = "".join(f"{name},{true_class(name)}\n" for name in map(file_name, labelled))
        (folder / "labels.csv").write_text("file_name,kind\n" + rows)
        project.run("import", folder / "labels.csv", *QUESTION)
        project.project.rename(done)
    served_by, binary = done / "served-by", hashlib.sha256(Path(args.binary).read_bytes()).hexdigest()
    if not served_by.exists() or served_by.read_text() != binary:
        serve_once(Labeler(args.binary, folder, done))
        served_by.write_text(binary)
    return done


def serve_once(project: Labeler) -> None:
    """Leave a project as a server does that has fitted its model and read its folder."""
    admin = project.client("admin", "--admin")
    with project.serve() as server:
        wait_until(lambda: admin.call("POST", "/api/v1/next")["suggestion"], server)
        wait_for_folder(admin, server)


def copy_project(project: Path, to: str) -> None:
    """Link the cache's files, which are replaced and never changed. Sync the rest, or a label's sync would have to."""
    shutil.copytree(project, to, dirs_exist_ok=True, ignore=shutil.ignore_patterns("cache"))
    if (project / "cache").exists():
        shutil.copytree(project / "cache", Path(to, "cache"), copy_function=os.link)
    os.sync()


def await_fit(admin: Client, server: subprocess.Popen[bytes]) -> None:
    """Wait for the first fit, before which the gallery shows no prediction."""
    wait_until(lambda: admin.call("GET", "/api/v1/gallery?prediction=1")["items"], server)


def megabytes(server: subprocess.Popen[bytes]) -> float:
    """Return the resident memory that is not mapped files."""
    return int(re.findall(r"RssAnon:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]) / 1024


def most_megabytes(server: subprocess.Popen[bytes], done: threading.Event) -> float:
    most = 0.0
    while not done.wait(0.1):
        most = max(most, megabytes(server))
    return most


def annotate(submit: Callable[[], None], delay: float, seconds: int) -> list[float]:
    time.sleep(delay)
    return paced(submit, seconds, 1)


def visit_pages(admin: Client, times: dict[str, list[float]]) -> None:
    for page, calls in PAGES.items():
        times["Any page's HTML"].append(timed(partial(admin.call, "GET", "/" + page)))
        for call in calls:
            method, path = call.split()
            times[f"/{page}: `{call}`"].append(timed(partial(admin.call, method, "/api/v1" + path)))
            time.sleep(0.2)


def time_restart(admin: Client, server: subprocess.Popen[bytes], start: float) -> None:
    def reached(what: str) -> None:
        print(f"- Restart to {what}: {time.monotonic() - start:.1f} s ({cpu_seconds(server):.1f} s of CPU)")

    wait_until(lambda: admin.call("POST", "/api/v1/next"), server)
    reached("the first image")
    wait_until(lambda: admin.call("POST", "/api/v1/next")["suggestion"], server)
    reached("the first suggestion")
    await_fit(admin, server)
    reached("the first fit")
    wait_for_folder(admin, server)
    reached("the end of the rescan")


def time_load(args: argparse.Namespace, admin: Client, clients: list[Client], server: subprocess.Popen[bytes]) -> None:
    team, chance = [labelling(client) for client in clients], random.Random(1)
    start, cpu_before = time.monotonic(), cpu_seconds(server)
    pages: dict[str, list[float]] = defaultdict(list)
    catch_up = partial(admin.call, "POST", "/api/v1/next?fresh=true")
    waits: list[float] = []
    with ThreadPoolExecutor(len(team)) as threads:
        work = [threads.submit(annotate, submit, chance.random(), args.seconds) for submit in team]
        ends: list[float] = []
        for annotator in work:
            annotator.add_done_callback(lambda _: ends.append(time.monotonic()))
        while not all(annotator.done() for annotator in work):
            if not args.no_pages:
                visit_pages(admin, pages)
            waits += paced(catch_up, 3, 0.3)
    submits = [taken for annotator in work for taken in annotator.result()]
    elapsed, cpu = time.monotonic() - start, cpu_seconds(server) - cpu_before
    print(f"- Under load: {len(submits) / (max(ends) - start):.1f} labels a second, on {cpu / elapsed:.2f} cores")
    if pages:
        slowest = max(pages, key=lambda call: np.percentile(pages[call], 99))
        print(f"- A page's slowest call, 99th percentile: {np.percentile(pages[slowest], 99):.0f} ms ({slowest})")
    print("\n| Request | Count | Median, ms | 99th percentile, ms | Most, ms |\n|---|---|---|---|---|")
    for name, taken in {
        "Submit and get the next image": submits,
        "Wait for the model to catch up": waits,
        **pages,
    }.items():
        print(f"| {name} | {len(taken)} | {np.median(taken):.1f} | {np.percentile(taken, 99):.1f} | {max(taken):.1f} |")


def measure(args: argparse.Namespace, project: Labeler) -> None:
    admin = project.client("admin", "--admin")
    clients = [project.client(f"annotator-{i + 1}") for i in range(args.annotators)]
    start, done = time.monotonic(), threading.Event()
    with project.serve() as server, ThreadPoolExecutor(1) as watcher:
        memory = watcher.submit(most_megabytes, server, done)
        try:
            time_restart(admin, server, start)
            time_load(args, admin, clients, server)
        finally:
            done.set()
        print(f"\nMost memory seen, beside mapped files: {memory.result():,.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=lambda path: Path(path).resolve(), help="the labeler program")
    parser.add_argument("directory", type=Path, help="where the synthetic data is kept")
    parser.add_argument("--images", type=int, default=100_000)
    parser.add_argument("--labels", type=int, default=5000, help="imported before the load starts")
    parser.add_argument("--annotators", type=int, default=50, help="each labels once a second")
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--no-pages", action="store_true", help="leave out the admin who goes from page to page")
    args = parser.parse_args()
    if args.images < 2 * (args.labels + args.annotators * args.seconds):
        parser.error("the images could run out: use more of them, or fewer labels, annotators or seconds")

    folder = args.directory.resolve() / str(args.images)
    make_folder(folder, args.images)
    with tempfile.TemporaryDirectory(dir=folder) as copy:
        copy_project(starting_project(args, folder), copy)
        print(f"{args.images:,} images, {args.labels:,} labels, {args.annotators} annotators\n")
        measure(args, Labeler(args.binary, folder, Path(copy)))


if __name__ == "__main__":
    main()
