"""Write what transformers gives for the encoders' tests into internal/encoder/testdata."""

import json
from pathlib import Path

import torch
from forward import DEVIATION, MEAN
from transformers import AutoTokenizer, Dinov2Model, SiglipModel

EVERY = 16
TESTDATA = Path("internal/encoder/testdata")
SIGLIP = "google/siglip-base-patch16-224"
SENTENCES = ["a photo of a fox.", "Âge: 34 years, 狐"]
TEXTS = [
    *SENTENCES,
    "",
    "  Sus_scrofa (L.), 1758\t/ <b>",
    "Éléphant E\u0301le\u0301phant STRAẞE İstanbul",
    "ΟΔΥΣΣΕΎΣ Лисица ثعلب लोमड़ी 여우 \u110b\u1167 きつね ｷﾂﾈ",
    "\uff26\uff2f\uff38 ﬁsh ½ m² no\u00a0break zero\u200bwidth 🦊\ufe0f",
    "zzzzzzz 33333 1000000",
    "a very long name " * 30,
]


def draw(width: int, height: int) -> torch.Tensor:
    """Draw the image that drawn() in dinov2_test.go does, with values from 0 to 1."""
    y, x = torch.meshgrid(torch.arange(height), torch.arange(width), indexing="ij")
    disc = (x - 90) ** 2 + (y - 70) ** 2 < 50**2
    rgb = torch.stack([torch.where(disc, 230, x // 2), y, (x // 20 + y // 30) % 2 * 200], dim=-1)
    return (rgb / 255).permute(2, 0, 1)[None]


def views(model: Dinov2Model, pixels: torch.Tensor) -> dict[str, list[float]]:
    pixels = (pixels - torch.tensor(MEAN)[:, None, None]) / torch.tensor(DEVIATION)[:, None, None]
    output = model(pixels, output_hidden_states=True)
    final, after = output.last_hidden_state[0], [tokens[0] for tokens in output.hidden_states]
    found = {"class": final[0], "patches": final[1:].mean(0), "late": model.layernorm(after[10][0])}
    for name, block in [("middle", 6), ("early", 2)]:
        found[name] = torch.cat([after[block][1:].mean(0), after[block][1:].std(0, correction=0)])
    found["patch 20 after block 3"] = after[3][1 + 20]
    return {name: [round(value, 5) for value in vector[::EVERY].tolist()] for name, vector in found.items()}


def siglip() -> dict[str, object]:
    model, tokenizer = SiglipModel.from_pretrained(SIGLIP).eval(), AutoTokenizer.from_pretrained(SIGLIP)

    def pooled(tower: torch.nn.Module, given: torch.Tensor) -> list[float]:
        return [round(value, 4) for value in tower(given).pooler_output[0].tolist()]

    padded = {text: tokenizer(text, padding="max_length", return_tensors="pt")["input_ids"] for text in SENTENCES}
    return {
        "drawn": pooled(model.vision_model, 2 * draw(224, 224) - 1),
        "black": pooled(model.vision_model, -torch.ones(1, 3, 224, 224)),
        "sentences": {text: pooled(model.text_model, ids) for text, ids in padded.items()},
        "tokens": {text: tokenizer(text, truncation=True)["input_ids"] for text in TEXTS},
    }


if __name__ == "__main__":
    dinov2 = Dinov2Model.from_pretrained("facebook/dinov2-small").eval()
    cases = [{"width": w, "height": h, "views": views(dinov2, draw(w, h))} for w, h in [(224, 224), (266, 154)]]
    (TESTDATA / "transformers.json").write_text(json.dumps(cases) + "\n")
    (TESTDATA / "siglip.json").write_text(json.dumps(siglip()) + "\n")
