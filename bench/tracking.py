"""Time and score tracking, and random access in a long film.

tracking.py track PROGRAM MODEL FILM     frames a second, jumps, and DeepLabCut's network beside it
tracking.py seek PROGRAM FOLDER          an hour of 1080p, which is made in FOLDER if it is not there
"""

import argparse
import json
import random
import re
import resource
import statistics
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

import numpy as np

JUMP_PIXELS = 10


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def resnet_seconds(width: int, height: int, points: int, frames: int) -> tuple[float, float]:
    """Return the wall and CPU time a frame of ResNet-50 at stride 16, with transposed heads, as in DeepLabCut."""
    import torch
    from transformers import ResNetConfig, ResNetModel

    backbone: Any = ResNetModel(ResNetConfig()).eval()
    for layer in backbone.encoder.stages[-1].modules():
        if isinstance(layer, torch.nn.Conv2d):
            layer.stride = (1, 1)
            if layer.kernel_size == (3, 3):
                layer.dilation = layer.padding = (2, 2)
    heads = torch.nn.ConvTranspose2d(2048, 3 * points, 3, stride=2)
    frame = torch.rand(1, 3, height, width).to(memory_format=torch.channels_last)
    backbone = backbone.to(memory_format=torch.channels_last)
    with torch.inference_mode():
        heads(backbone(frame).last_hidden_state)
        wall, cpu = time.perf_counter(), time.process_time()
        for _ in range(frames):
            heads(backbone(frame).last_hidden_state)
    return (time.perf_counter() - wall) / frames, (time.process_time() - cpu) / frames


def track(program: str, model: str, film: str) -> None:
    start, before = time.perf_counter(), children_seconds()
    command = [program, "predict", film, "--from", model, "--format", "deeplabcut"]
    table = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    wall, cpu = time.perf_counter() - start, children_seconds() - before
    values = np.genfromtxt([line for line in table if line[0].isdigit()], delimiter=",")[:, 1:]
    points, frames = values[:, 0::3] + 1j * values[:, 1::3], len(values)
    jumps = abs(points[1:-1] - (points[2:] + points[:-2]) / 2) > JUMP_PIXELS
    print(f"labeler: {frames} frames, {frames / wall:.1f} a second, {1000 * cpu / frames:.1f} ms of CPU each")
    print(f"Over {JUMP_PIXELS} px from their neighbours' midpoint: {jumps.mean():.2%} of points")
    print(f"Hidden: {np.isnan(points).mean():.2%}. Likelihood under 0.6: {(values[:, 2::3] < 0.6).mean():.2%}")

    probe = [
        "ffprobe",
        "-v",
        "error",
        "-select_streams",
        "V:0",
        "-show_entries",
        "stream=width,height",
        "-of",
        "json",
        film,
    ]
    size = json.loads(subprocess.run(probe, check=True, capture_output=True).stdout)["streams"][0]
    peer_wall, peer_cpu = resnet_seconds(size["width"], size["height"], points.shape[1], 8)
    print(f"ResNet-50, without decoding: {1 / peer_wall:.1f} a second, {1000 * peer_cpu:.0f} ms of CPU each")
    print(f"labeler is {peer_wall * frames / wall:.1f} times as fast, and {peer_cpu * frames / cpu:.1f} times by CPU")


def make_hour(film: Path, key_every: int) -> None:
    """Repeat ten seconds of a moving pattern, at 4 Mbit/s with B-frames."""
    film.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        piece = f"{scratch}/piece.mp4"
        encode = f"-f lavfi -i testsrc2=s=1920x1080:r=30:d=10 -preset superfast -b:v 4M -g {key_every} -pix_fmt yuv420p"
        subprocess.run(["ffmpeg", "-v", "error", *encode.split(), piece], check=True)
        subprocess.run(["ffmpeg", "-v", "error", "-stream_loop", "359", "-i", piece, "-c", "copy", film], check=True)


def seek(program: str, folder: Path, key_every: int) -> None:
    if not (folder / "hour.mp4").exists():
        make_hour(folder / "hour.mp4", key_every)
    with tempfile.TemporaryDirectory() as scratch:
        start = time.perf_counter()
        command = [
            program,
            "serve",
            str(folder),
            "--project",
            f"{scratch}/p",
            "--landmarks",
            "pose=a,b",
            "--addr",
            "127.0.0.1:0",
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                measure_seeks(server, start)
            finally:
                server.terminate()


def measure_seeks(server: "subprocess.Popen[str]", start: float) -> None:
    assert server.stdout is not None
    link = next(found for line in server.stdout if (found := re.search(r"(http://\S+)/signin/\S+", line)))
    browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())
    browser.open(link[0]).close()

    def call(path: str, method: str = "GET") -> bytes:
        with browser.open(urllib.request.Request(link[1] + path, method=method)) as reply:
            return bytes(reply.read())

    while not (task := json.loads(call("/api/v1/next", "POST") or "null")):
        time.sleep(0.05)
    call(task["image"]["url"])
    print(f"First frame: {time.perf_counter() - start:.1f} s")

    video = f"/api/v1/videos/{task['image']['video']}"
    frames = json.loads(call(video))["frames"]
    print(f"Index of {frames} frames: {time.perf_counter() - start:.1f} s")
    waits = []
    for frame in random.Random(1).sample(range(frames), 20):
        asked = time.perf_counter()
        call(f"{video}/frames/{frame}")
        waits.append(1000 * (time.perf_counter() - asked))
    print(
        f"Any frame, while the sample is embedded: median {statistics.median(waits):.0f} ms, worst {max(waits):.0f} ms"
    )
    print(
        next(line for line in Path(f"/proc/{server.pid}/status").read_text().splitlines() if line.startswith("VmHWM"))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    jobs = parser.add_subparsers(dest="job", required=True)
    tracking, seeking = jobs.add_parser("track"), jobs.add_parser("seek")
    for name in ("program", "model", "film"):
        tracking.add_argument(name)
    seeking.add_argument("program")
    seeking.add_argument("folder", type=Path)
    seeking.add_argument("--key-every", type=int, default=30, help="frames between key frames")
    args = parser.parse_args()
    if args.job == "track":
        track(args.program, args.model, args.film)
    else:
        seek(args.program, args.folder, args.key_every)


if __name__ == "__main__":
    main()
