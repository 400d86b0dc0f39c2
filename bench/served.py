"""What the HTTP benchmarks share: a synthetic image folder, a server on loopback, and a client. Linux only."""

import http.client
import json
import os
import socket
import struct
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

CLASSES = [f"class-{i}" for i in range(50)]
QUESTION = ["--classes", "kind=" + ",".join(CLASSES)]
FILES_PER_FOLDER = 10_000
SEASON_START = 1_700_000_000
PATIENCE_SECONDS = 3600
# After this long a server may have closed a connection, so a new one is opened.
IDLE_SECONDS = 50


def file_name(image: int) -> str:
    return f"{image // FILES_PER_FOLDER:03d}/{image:07d}.tif"


def true_class(name: str) -> str:
    return CLASSES[int(Path(name).stem) % len(CLASSES)]


def tiff_header(side: int) -> bytes:
    """Return the start of a grey TIFF, which its capture time and then its pixels follow."""
    text, number, time_length = 2, 4, 20
    time_start = 8 + 2 + 8 * 12 + 4
    tags = [
        (256, number, 1, side),  # ImageWidth
        (257, number, 1, side),  # ImageLength
        (258, number, 1, 8),  # BitsPerSample
        (262, number, 1, 1),  # PhotometricInterpretation
        (273, number, 1, time_start + time_length),  # StripOffsets
        (278, number, 1, side),  # RowsPerStrip
        (279, number, 1, side * side),  # StripByteCounts
        (306, text, time_length, time_start),  # DateTime
    ]
    return b"II" + struct.pack("<HIH", 42, 8, len(tags)) + b"".join(struct.pack("<HHII", *t) for t in tags) + bytes(4)


def capture_time(image: int) -> bytes:
    """Each folder is a camera that takes three photos an hour, a second apart."""
    burst, place = divmod(image % FILES_PER_FOLDER, 3)
    return time.strftime("%Y:%m:%d %H:%M:%S", time.gmtime(SEASON_START + 3600 * burst + place)).encode() + b"\0"


def make_folder(directory: Path, images: int, width: int = 384) -> None:
    """Write tiny distinct images, and features in which the classes overlap, unless they are there already.

    By its features, every hundredth image is a near-duplicate.
    """
    if (directory / "features.txt").exists():
        return
    side = 8
    header = tiff_header(side)
    for image in range(images):
        path = directory / "photos" / file_name(image)
        if image % FILES_PER_FOLDER == 0:
            path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(header + capture_time(image) + image.to_bytes(side * side, "little"))
    random = np.random.default_rng(1)
    latent = 48
    centres, mixing = 0.6 * random.normal(size=(len(CLASSES), latent)), random.normal(size=(latent, width))
    features = np.lib.format.open_memmap(directory / "features.npy", "w+", np.float32, (images, width))
    for start in range(0, images, FILES_PER_FOLDER):
        rows = np.arange(start, min(start + FILES_PER_FOLDER, images))
        points = centres[rows % len(CLASSES)] + random.normal(size=(len(rows), latent))
        features[rows] = points @ mixing + 2 * random.standard_normal((len(rows), width), np.float32)
        copies = rows[99::100]
        features[copies] = features[copies - len(CLASSES)] + 0.1 * random.normal(size=(len(copies), width))
    features.flush()
    (directory / "features.txt").write_text("".join(file_name(image) + "\n" for image in range(images)))


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class Client:
    """One kept-alive connection to a port on loopback."""

    def __init__(self, port: int, authorization: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)
        self.headers = {"Authorization": authorization, "Content-Type": "application/json"}
        self.last_used = time.monotonic()

    def call(self, method: str, path: str, body: object = None) -> Any:
        if time.monotonic() - self.last_used > IDLE_SECONDS:
            self.connection.close()
        self.last_used = time.monotonic()
        self.connection.request(method, path, None if body is None else json.dumps(body).encode(), self.headers)
        reply = self.connection.getresponse()
        content = reply.read()
        if reply.status >= 400:
            raise RuntimeError(f"{method} {path}: {reply.status} {content[:300]!r}")
        return json.loads(content) if content and "json" in reply.getheader("Content-Type", "") else None


def wait_until(condition: Callable[[], object], server: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if server.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError("the server ended, or is taking too long")
        time.sleep(0.05)


@contextmanager
def running(command: Sequence[object], port: int, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """Run a server for the length of the block, which starts once it listens."""

    def listens() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, **options) as server:
        try:
            wait_until(listens, server)
            yield server
        finally:
            server.terminate()


class Labeler:
    """A project on a folder from make_folder."""

    def __init__(self, binary: Path, folder: Path, project: Path) -> None:
        self.binary, self.project, self.port = binary, project, free_port()
        self.source = [folder / "photos", "--features", folder / "features.npy"]

    def command(self, *args: object) -> list[str]:
        return [str(part) for part in (self.binary, *args, "--project", self.project)]

    def run(self, *args: object) -> str:
        return subprocess.run(self.command(*args), check=True, stdout=subprocess.PIPE, text=True).stdout.strip()

    @contextmanager
    def serve(self) -> Iterator[subprocess.Popen[bytes]]:
        flags = ["--project", self.project, "--addr", f"127.0.0.1:{self.port}"]
        with running([self.binary, "serve", *self.source, *QUESTION, *flags], self.port) as server:
            yield server

    def client(self, name: str, *flags: str) -> Client:
        return Client(self.port, "Bearer " + self.run("invite", name, "--token", *flags))


def wait_for_folder(admin: Client, server: subprocess.Popen[bytes]) -> None:
    wait_until(lambda: not admin.call("GET", "/api/v1/status")["embedding"], server)


def true_kind(name: str) -> dict[str, object]:
    return {"kind": true_class(name)}


def labelling(client: Client, answers_for: Callable[[str], dict[str, object]] = true_kind) -> Callable[[], None]:
    """Return a function that submits the true label of the image in hand, and gets the next."""
    task = client.call("POST", "/api/v1/next")

    def submit() -> None:
        nonlocal task
        answers = answers_for(task["image"]["file_name"])
        task = client.call("POST", "/api/v1/labels", {"lease": task["lease"], "answers": answers})["next"]

    return submit


def timed(action: Callable[[], object]) -> float:
    """Return the milliseconds that an action takes."""
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def paced(action: Callable[[], object], times: int, interval: float) -> list[float]:
    """Time an action that starts every interval seconds, or as soon as the last has ended."""
    start, taken = time.monotonic(), []
    for i in range(times):
        time.sleep(max(0, start + i * interval - time.monotonic()))
        taken.append(timed(action))
    return taken


def cpu_seconds(server: subprocess.Popen[bytes]) -> float:
    user, system = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
