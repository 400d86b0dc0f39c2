"""Compare an encoder's forward pass with OpenVINO and ONNX Runtime, for speed, and transformers, for results.

Run from the repository root: python bench/forward.py PHOTOS [MORE_PHOTOS ...]
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
import openvino_peer
import torch
from numpy.typing import NDArray
from onnxruntime.quantization import QuantType, quantize_dynamic
from PIL import Image
from transformers import Dinov2Model, SiglipVisionModel

SIDE = 224
CALIBRATION_IMAGES = 32
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
Floats = NDArray[np.float32]


@dataclass
class Run:
    """One pass over all the images."""

    setting: str
    seconds: float
    vectors: Floats


class ClassToken(torch.nn.Module):
    """The published model, with its position table resized once instead of for every image."""

    def __init__(self, width: int = SIDE, height: int = SIDE) -> None:
        super().__init__()
        self.model = Dinov2Model.from_pretrained("facebook/dinov2-small").eval()
        embeddings = self.model.embeddings
        tokens = torch.zeros(1, 1 + (width // 14) * (height // 14), self.model.config.hidden_size)
        positions = embeddings.interpolate_pos_encoding(tokens, height, width).detach()
        embeddings.interpolate_pos_encoding = lambda *_: positions  # type: ignore[method-assign]

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        token: torch.Tensor = self.model(pixels).last_hidden_state[:, 0]
        return token


class Pooled(torch.nn.Module):
    """SigLIP's image tower."""

    def __init__(self) -> None:
        super().__init__()
        self.model = SiglipVisionModel.from_pretrained("google/siglip-base-patch16-224").eval()

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        pooled: torch.Tensor = self.model(pixels).pooler_output
        return pooled


def sample(folders: list[Path], count: int) -> NDArray[np.uint8]:
    """Draw images evenly from the folders, as RGBA."""
    chance = random.Random(0)
    paths: list[Path] = []
    for i, folder in enumerate(folders):
        found = sorted(p for p in folder.rglob("*") if p.suffix.lower() in {".jpg", ".jpeg", ".png"})
        paths += chance.sample(found, (count + i) // len(folders))
    resized = (Image.open(path).convert("RGB").resize((SIDE, SIDE)) for path in paths)
    return np.stack([np.asarray(image.convert("RGBA")) for image in resized])


def export(model: torch.nn.Module, batch: int, folder: Path) -> dict[str, Path]:
    """Write the model with fixed shapes, which ONNX Runtime optimises best, in both precisions."""
    floats, integers = folder / f"float32-{batch}.onnx", folder / f"int8-{batch}.onnx"
    example = torch.zeros(batch, 3, SIDE, SIDE)
    torch.onnx.export(model, (example,), floats, input_names=["pixels"], opset_version=17, dynamo=False)
    quantize_dynamic(floats, integers, op_types_to_quantize=["MatMul"], per_channel=True, weight_type=QuantType.QInt8)
    return {"float32": floats, "int8": integers}


def run_peer(path: Path, pixels: Floats, batch: int, callers: int, threads: int) -> Run:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    batches = [{"pixels": pixels[i : i + batch]} for i in range(0, len(pixels), batch)]
    with ThreadPoolExecutor(callers) as pool:
        list(pool.map(lambda feed: session.run(None, feed), batches[:callers]))
        start = time.perf_counter()
        outputs = list(pool.map(lambda feed: session.run(None, feed)[0], batches))
        seconds = time.perf_counter() - start
    return Run(f"batch {batch}, {callers} x {threads} threads", seconds, np.concatenate(outputs))


def run_openvino(peer: openvino_peer.Compiled, pixels: Floats) -> Run:
    singles = [one[None] for one in pixels]
    with ThreadPoolExecutor(peer.callers) as pool:
        list(pool.map(peer, singles[: 2 * peer.callers]))
        start = time.perf_counter()
        outputs = list(pool.map(peer, singles))
        return Run(peer.name, time.perf_counter() - start, np.concatenate(outputs))


def run_ours(program: list[str], images: NDArray[np.uint8], precision: str, threads: int) -> Run:
    command = [*program, f"-threads={threads}", f"-int8={precision == 'int8'}"]
    reply = json.loads(subprocess.run(command, input=images.tobytes(), stdout=subprocess.PIPE, check=True).stdout)
    return Run(f"{reply['kernels']}, {threads} x 1 threads", reply["seconds"], np.array(reply["vectors"], np.float32))


def report(runs: dict[str, list[Run]], truth: Floats) -> None:
    best = {name: min(tried, key=lambda run: run.seconds) for name, tried in runs.items()}
    print("| Encoder | Best setting | Images/s | Against OpenVINO | Mean cosine | Worst cosine |")
    print("|---|---|---|---|---|---|")
    for name, run in best.items():
        cosine = torch.cosine_similarity(torch.tensor(run.vectors).double(), torch.tensor(truth).double())
        rate, ratio = len(truth) / run.seconds, best["OpenVINO"].seconds / run.seconds
        print(f"| {name} | {run.setting} | {rate:.1f} | {ratio:.2f}x | {cosine.mean():.6f} | {cosine.min():.6f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--images", type=int, default=16, help="a multiple of every batch size")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--batches", type=int, nargs="+", default=[1], help="batch sizes to try for the peer")
    parser.add_argument("--rounds", type=int, default=1, help="the best round counts")
    parser.add_argument("--siglip", action="store_true", help="in place of DINOv2-small")
    args = parser.parse_args()

    torch.set_grad_enabled(False)
    images, model = sample(args.folders, args.images), (Pooled() if args.siglip else ClassToken()).eval()
    mean, deviation = (0.5, 0.5) if args.siglip else (MEAN, DEVIATION)
    pixels = np.ascontiguousarray(((images[..., :3] / 255 - mean) / deviation).transpose(0, 3, 1, 2), np.float32)
    truth = np.concatenate([model(torch.tensor(one[None])).numpy() for one in pixels])
    runs: dict[str, list[Run]] = {}
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "forward"
        subprocess.run(["go", "build", "-o", program, "./bench/forward"], check=True)
        command = [str(program), f"-siglip={args.siglip}"]
        graphs = {batch: export(model, batch, Path(folder)) for batch in args.batches}
        compiled = list(openvino_peer.settings(model, pixels[:CALIBRATION_IMAGES], args.threads))
        for run in (run_openvino(peer, pixels) for peer in compiled * args.rounds):
            faithful = openvino_peer.is_faithful(run.vectors, truth)
            runs.setdefault("OpenVINO" if faithful else "OpenVINO, too far from the model", []).append(run)
        for precision in ["float32", "int8"] * args.rounds:
            runs.setdefault(f"ONNX Runtime {precision}", []).extend(
                run_peer(paths[precision], pixels, batch, callers, threads)
                for batch, paths in graphs.items()
                for callers, threads in {(1, args.threads), (args.threads, 1)}
            )
            runs.setdefault(f"labeler {precision}", []).append(run_ours(command, images, precision, args.threads))
    report(runs, truth)


if __name__ == "__main__":
    main()
