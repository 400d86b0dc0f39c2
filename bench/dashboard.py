"""Time labels on their way to an open dashboard, beside stalled ones, and check alpha against `krippendorff`.

python bench/dashboard.py ./labeler /tmp/dashboard
"""

import argparse
import http.client
import json
import socket
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import krippendorff
import numpy as np
from served import CLASSES, Client, Labeler, file_name, labelling, make_folder, paced, wait_for_folder, wait_until

EVENTS = "/api/v1/progress/events"
WARM_UP_LABELS = 100


def overviews(project: Labeler, admin: Client) -> Iterator[Any]:
    connection = http.client.HTTPConnection("127.0.0.1", project.port, timeout=60)
    connection.request("GET", EVENTS, headers=admin.headers)
    for line in connection.getresponse():
        if line.startswith(b"data: "):
            yield json.loads(line[6:])


def stall(project: Labeler, admin: Client) -> socket.socket:
    """Open the stream and never read it, with a buffer that soon fills."""
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
    connection.connect(("127.0.0.1", project.port))
    authorization = admin.headers["Authorization"]
    connection.sendall(f"GET {EVENTS} HTTP/1.1\r\nHost: localhost\r\nAuthorization: {authorization}\r\n\r\n".encode())
    return connection


def delays(submit: Callable[[], None], events: Iterator[Any], labels: int) -> list[float]:
    """Return the milliseconds from each submit until the stream has both counted and measured the label."""
    taken = []
    for done in range(WARM_UP_LABELS + 1, WARM_UP_LABELS + labels + 1):
        start = time.perf_counter()
        submit()
        for overview in events:
            question = overview["questions"][0]
            if overview["status"]["labels"] == question["labels"] + question["measured"] == done:
                break
        taken.append(1000 * (time.perf_counter() - start))
        time.sleep(0.137)  # Out of step with the server's polling.
    return taken


def print_latency(project: Labeler, labels: int, stalled: int) -> None:
    with project.serve() as server, ExitStack() as streams:
        admin = project.client("admin", "--admin")
        wait_for_folder(admin, server)
        submit = labelling(project.client("annotator-1"))
        paced(submit, WARM_UP_LABELS, 0.02)
        times = {"Label to open dashboard": delays(submit, overviews(project, admin), labels)}
        times["Submit, no dashboard"] = paced(submit, 5 * labels, 0.05)
        for _ in range(stalled):
            streams.enter_context(stall(project, admin))
        times[f"Submit, {stalled} stalled dashboards"] = paced(submit, 5 * labels, 0.05)
    print("| | Median, ms | 95th percentile | Most |\n|---|---|---|---|")
    for name, taken in times.items():
        print(f"| {name} | {np.median(taken):.1f} | {np.percentile(taken, 95):.1f} | {max(taken):.1f} |")


def print_alpha(project: Labeler, people: int = 4, images: int = 300) -> None:
    """Import noisy, partly missing answers from several people."""
    random = np.random.default_rng(3)
    truth = random.integers(8, size=images)
    kinds = np.where(random.random((people, images)) < 0.2, random.integers(8, size=(people, images)), truth)
    sizes = np.round(truth + random.normal(size=(people, images)), 1)
    given = random.random((people, images)) < 0.6
    rows = [f"{file_name(i)},annotator-{p + 1},{CLASSES[kinds[p, i]]},{sizes[p, i]}\n" for p, i in np.argwhere(given)]
    table = project.project.with_suffix(".csv")
    table.write_text("file_name,annotator,kind,size\n" + "".join(rows))
    print("\n| Alpha | labeler | krippendorff |\n|---|---|---|")
    with project.serve() as server:
        admin = project.client("admin", "--admin")
        wait_for_folder(admin, server)
        project.run("import", table, "--classes", "kind", "--slider", "size")
        wait_until(lambda: admin.call("GET", "/api/v1/status")["labels"] == len(rows), server)
        for question, (level, values) in enumerate({"nominal": kinds, "interval": sizes}.items(), 1):
            while (page := admin.call("GET", f"/api/v1/review/questions/{question}/conflicts")).get("pending"):
                pass
            theirs = krippendorff.alpha(np.where(given, values, np.nan), level_of_measurement=level)
            print(f"| {level} | {page['agreement']['alpha']:.12f} | {theirs:.12f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=lambda path: Path(path).resolve(), help="the labeler program")
    parser.add_argument("directory", type=Path, help="where the synthetic data is kept")
    parser.add_argument("--images", type=int, default=5000)
    parser.add_argument("--labels", type=int, default=30)
    parser.add_argument("--stalled", type=int, default=20)
    args = parser.parse_args()

    folder = args.directory.resolve() / str(args.images)
    make_folder(folder, args.images)
    with tempfile.TemporaryDirectory(dir=folder) as projects:
        print_latency(Labeler(args.binary, folder, Path(projects) / "latency"), args.labels, args.stalled)
        print_alpha(Labeler(args.binary, folder, Path(projects) / "alpha"))


if __name__ == "__main__":
    main()
