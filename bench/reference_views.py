"""Print internal/encoder/testdata/transformers.json: what transformers gives for the test's images."""

import json

import torch
from forward import DEVIATION, MEAN
from transformers import Dinov2Model

EVERY = 16


def draw(width: int, height: int) -> torch.Tensor:
    """Draw the image that drawn() in model_test.go does."""
    y, x = torch.meshgrid(torch.arange(height), torch.arange(width), indexing="ij")
    disc = (x - 90) ** 2 + (y - 70) ** 2 < 50**2
    rgb = torch.stack([torch.where(disc, 230, x // 2), y, (x // 20 + y // 30) % 2 * 200], dim=-1)
    return ((rgb / 255 - torch.tensor(MEAN)) / torch.tensor(DEVIATION)).permute(2, 0, 1)[None]


def views(model: Dinov2Model, pixels: torch.Tensor) -> dict[str, list[float]]:
    output = model(pixels, output_hidden_states=True)
    final, after = output.last_hidden_state[0], [tokens[0] for tokens in output.hidden_states]
    found = {"class": final[0], "patches": final[1:].mean(0), "late": model.layernorm(after[10][0])}
    for name, block in [("middle", 6), ("early", 2)]:
        found[name] = torch.cat([after[block][1:].mean(0), after[block][1:].std(0, correction=0)])
    found["patch 20 after block 3"] = after[3][1 + 20]
    return {name: [round(value, 5) for value in vector[::EVERY].tolist()] for name, vector in found.items()}


if __name__ == "__main__":
    dinov2 = Dinov2Model.from_pretrained("facebook/dinov2-small").eval()
    print(
        json.dumps([{"width": w, "height": h, "views": views(dinov2, draw(w, h))} for w, h in [(224, 224), (266, 154)]])
    )
