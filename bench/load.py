"""Load one project with many images and annotators: latency, page times, memory and the time to restart.

    python bench/load.py ./labeler /tmp/million --images 1000000 --labels 5000 --annotators 50

The directory gets synthetic images and features (6 KB an image), and a project with the starting labels.
Each build serves that project once, and each run then measures the restart of a fresh copy of it.
"""

import argparse
import random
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
from large import await_fit, copy_project, most_megabytes, page_calls, starting_project
from served import Client, Labeler, cpu_seconds, labelling, make_folder, paced, timed, wait_for_folder, wait_until


def annotate(submit: Callable[[], None], delay: float, seconds: int) -> list[float]:
    time.sleep(delay)
    return paced(submit, seconds, 1)


def visit_pages(admin: Client, pages: dict[str, list[str]], times: dict[str, list[float]]) -> None:
    for page, calls in pages.items():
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
    calls = page_calls(admin)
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
                visit_pages(admin, calls, pages)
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
        copy_project(starting_project(args.binary, folder, args.images, args.labels), copy)
        print(f"{args.images:,} images, {args.labels:,} labels, {args.annotators} annotators\n")
        measure(args, Labeler(args.binary, folder, Path(copy)))


if __name__ == "__main__":
    main()
