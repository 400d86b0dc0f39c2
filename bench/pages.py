"""Time each page, bulk action and command, on a small project and a large one.

    python bench/pages.py ./labeler /tmp/million

The directory is that of load.py. Each project has capture times, a field, a question of 50 classes with up to
5,000 labels, and a slider with 500. While the admin works, one annotator labels twice a second.
"""

import argparse
import os
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from large import await_fit, copy_project, most_megabytes, page_calls, starting_project
from served import CLASSES, Client, Labeler, cpu_seconds, labelling, make_folder, timed, true_class, wait_for_folder

MOST_LABELS = 5000
SLIDER_LABELS = 500
LABEL_INTERVAL = 0.5
API = "/api/v1"
READS = {
    "Gallery, by field": ["/gallery?field=site=000", "/gallery/count?field=site=000"],
    "Gallery, sorted by confidence": ["/gallery?sort=confidence"],
    "Gallery, sorted by value": ["/gallery?sort=value&question=2"],
    "Gallery, sorted by time": ["/gallery?sort=-time"],
    "Gallery, sorted by likeness": ["/gallery?sort=likeness"],
    "Near-duplicates": ["/duplicates"],
    "Preview of a split": ["/export/preview?split=80/10/10"],
    "Results": ["/results?question=kind"],
    "Results again, by field and per event": ["/results?question=kind&by=site&per=event"],
    "The report": ["/results/report.html?question=kind"],
}
# Each is the gallery's filter, and what is done to all that pass it.
BULK: dict[str, tuple[str, dict[str, object]]] = {
    "Accept every guess": ("", {"do": "accept"}),
    "Set all aside": ("", {"do": "set_aside"}),
    "Label a field's value": ("field=site=000", {"do": "label", "answers": {"kind": CLASSES[1]}}),
}


Work = tuple[str, Callable[[], object]]


@dataclass
class Cost:
    seconds: float = 0
    cpu_seconds: float = 0
    megabytes: float = 0
    slowest_label: float | None = None


def true_answers(name: str) -> dict[str, object]:
    return {"kind": true_class(name), "size": CLASSES.index(true_class(name))}


@contextmanager
def measured(process: subprocess.Popen[bytes], submit: Callable[[], None] | None = None) -> Iterator[Cost]:
    """Measure a process for the length of the block, while an annotator labels if there is one."""
    cost = Cost()
    done = threading.Event()

    def annotate(submit: Callable[[], None]) -> None:
        cost.slowest_label = timed(submit)
        while not done.wait(LABEL_INTERVAL):
            cost.slowest_label = max(cost.slowest_label, timed(submit))

    cpu_before = cpu_seconds(process)
    with ThreadPoolExecutor(2) as threads:
        memory = threads.submit(most_megabytes, process, done)
        annotator = submit and threads.submit(annotate, submit)
        start = time.monotonic()
        try:
            yield cost
        finally:
            cost.seconds = time.monotonic() - start
            done.set()
        cost.cpu_seconds = cpu_seconds(process) - cpu_before
        cost.megabytes = memory.result()
        if annotator:
            annotator.result()


def call_all(admin: Client, calls: list[str]) -> None:
    """Make each call, and again for as long as its answer is pending."""
    for call in calls:
        method, path = call.split()
        while isinstance(reply := admin.call(method, API + path), dict) and reply.get("pending") is True:
            pass


def reads(admin: Client) -> Iterator[Work]:
    for page, calls in page_calls(admin).items():
        yield f"The page `/{page}`", partial(call_all, admin, calls)
    for name, paths in READS.items():
        yield name, partial(call_all, admin, ["GET " + path for path in paths])


def bulk_actions(admin: Client) -> Iterator[Work]:
    actions: list[int] = []

    def store(query: str, body: dict[str, object]) -> None:
        actions.append(admin.call("POST", f"{API}/gallery/actions?{query}", body)["action"])

    for name, (query, body) in BULK.items():
        yield name, partial(store, query, {"all": True, **body})
        yield f"{name}: undo", lambda: admin.call("POST", f"{API}/actions/{actions.pop()}/undo")


def commands(project: Labeler) -> dict[str, list[str]]:
    return {
        "`results --by site`": project.command("results", "--by", "site"),
        "`export --split`": project.command("export", "--split", "80/10/10"),
        "`export --predictions`": project.command("export", "--predictions"),
        "`save`": project.command("save", project.project / "timed.model"),
        "`predict --features`": project.command("predict", *project.source),
    }


def time_command(command: list[str]) -> Cost:
    with tempfile.TemporaryFile("w+") as remarks:
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=remarks) as process, measured(process) as cost:
            # This leaves the process in /proc, with its times.
            os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        if process.returncode != 0:
            remarks.seek(0)
            raise RuntimeError(remarks.read())
    return cost


def time_all(project: Labeler, only: str) -> Iterator[tuple[str, Cost]]:
    admin = project.client("admin", "--admin")
    annotator = project.client("annotator-1")
    with project.serve() as server:
        await_fit(admin, server)
        wait_for_folder(admin, server)
        submit = labelling(annotator, true_answers)

        def time_requests(works: Iterator[Work]) -> Iterator[tuple[str, Cost]]:
            for name, work in works:
                if re.search(only, name):
                    with measured(server, submit) as cost:
                        work()
                    yield name, cost

        yield from time_requests(reads(admin))
        for name, command in commands(project).items():
            if re.search(only, name):
                yield name, time_command(command)
        # These come last, since they leave a long log.
        yield from time_requests(bulk_actions(admin))


def add_slider(project: Labeler, labels: Path) -> None:
    names = (line.partition(",")[0] for line in labels.read_text().splitlines()[1 : 1 + SLIDER_LABELS])
    table = project.project / "sizes.csv"
    table.write_text("file_name,size\n" + "".join(f"{name},{true_answers(name)['size']}\n" for name in names))
    project.run("import", table, "--slider", f"size=0:{len(CLASSES)}")


def time_project(args: argparse.Namespace, images: int) -> Iterator[tuple[str, Cost]]:
    folder = args.directory.resolve() / str(images)
    make_folder(folder, images)
    with tempfile.TemporaryDirectory(dir=folder) as copy:
        copy_project(starting_project(args.binary, folder, images, min(MOST_LABELS, images // 4)), copy)
        project = Labeler(args.binary, folder, Path(copy))
        add_slider(project, folder / "labels.csv")
        yield from time_all(project, args.only)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=lambda path: Path(path).resolve(), help="the labeler program")
    parser.add_argument("directory", type=Path, help="where the synthetic data is kept")
    parser.add_argument("--small", type=int, default=2000, help="images")
    parser.add_argument("--large", type=int, default=1_000_000, help="images")
    parser.add_argument("--only", default="", help="a regular expression for the rows to time")
    args = parser.parse_args()

    small = dict(time_project(args, args.small))
    print(f"| Work | {args.small:,} images, s | {args.large:,}, s | Its CPU, s | Its memory, GB | Slowest label, ms |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, cost in time_project(args, args.large):
        label = "" if cost.slowest_label is None else f"{cost.slowest_label:.0f}"
        large = f"{cost.seconds:.2f} | {cost.cpu_seconds:.1f} | {cost.megabytes / 1000:.1f} | {label}"
        print(f"| {name} | {small[name].seconds:.2f} | {large} |", flush=True)


if __name__ == "__main__":
    main()
