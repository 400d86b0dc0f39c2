"""OpenVINO as a peer: a PyTorch model in each of its precisions, NNCF's int8 among them."""

import os
import threading
from collections.abc import Iterator

import nncf
import numpy as np
import openvino
import torch
from numpy.typing import NDArray

Floats = NDArray[np.float32]
# A setting counts only if its vectors keep this mean cosine to those of transformers.
LEAST_COSINE = 0.98


class Compiled:
    """One setting. Each thread that calls it gets a request of its own."""

    def __init__(self, name: str, graph: openvino.Model, floats: str, callers: int, threads: int) -> None:
        self.name = f"{name}, {callers} x {threads} threads"
        self.callers = callers
        options = {
            "INFERENCE_PRECISION_HINT": floats,
            "NUM_STREAMS": callers,
            "INFERENCE_NUM_THREADS": callers * threads,
        }
        self.model = openvino.Core().compile_model(graph, "CPU", options)
        self.own = threading.local()

    def __call__(self, pixels: Floats) -> Floats:
        if not hasattr(self.own, "request"):
            self.own.request = self.model.create_infer_request()
        self.own.request.start_async({0: pixels})
        self.own.request.wait()
        return np.array(self.own.request.get_output_tensor(0).data, np.float32)


def settings(model: torch.nn.Module, calibration: Floats, cores: int) -> Iterator[Compiled]:
    """Yield every setting that this processor has, for single images of the calibration's shape."""
    example = calibration[:1]
    graph = openvino.convert_model(torch.export.export(model, (torch.tensor(example),)))
    graph.reshape(example.shape)
    images = nncf.Dataset([one[None] for one in calibration])
    quantised = nncf.quantize(graph, images, model_type=nncf.ModelType.TRANSFORMER, subset_size=len(calibration))
    has_bfloat16 = "BF16" in openvino.Core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    # OpenVINO still lists bfloat16 when it is kept to AVX2, and then fails to compile for it.
    has_bfloat16 &= os.environ.get("ONEDNN_MAX_CPU_ISA") != "AVX2"
    for floats in ["f32", "bf16"] if has_bfloat16 else ["f32"]:
        for callers, threads in {(cores, 1), (1, cores)}:
            yield Compiled(floats, graph, floats, callers, threads)
            yield Compiled(f"int8 and {floats}", quantised, floats, callers, threads)


def is_faithful(vectors: Floats, truth: Floats) -> bool:
    return bool(torch.cosine_similarity(torch.tensor(vectors), torch.tensor(truth)).mean() >= LEAST_COSINE)
