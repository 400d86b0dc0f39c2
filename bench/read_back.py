"""Read every export back with the reader of the tool that it is meant for, and compare with what went in.

python bench/read_back.py ./labeler
"""

import argparse
import contextlib
import io
import json
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from urllib.parse import unquote

import datasets
import numpy as np
import pandas as pd
import sleap_io
from label_studio_sdk.converter import Converter
from label_studio_sdk.label_interface import LabelInterface
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from torchvision.datasets import ImageFolder

WIDTH, HEIGHT = 64, 48
CLASSES = ["deer", 'fox, "red"', "<b>", "a/b"]
LABELLED = [f"labeled-data/video/img{i:03d}.png" for i in range(8)]
FORMULA, JUNK = "=x.png", "junk.png"
UNLABELLED = [f"labeled-data/video/img{i:03d}.png" for i in range(8, 12)]
SPECIES = [CLASSES[i % len(CLASSES)] for i in range(len(LABELLED))]
AGES = [1.5 * i for i in range(len(LABELLED))]
# Nose and tail. The first nose lies at 0, and every other tail is hidden.
POSES = np.array([[[3.25 * i, 2.0 * i], [np.nan] * 2 if i % 2 else [60, 40]] for i in range(len(LABELLED))])
same = np.testing.assert_equal


@dataclass
class Project:
    """A project in a temporary folder."""

    program: Path
    folder: Path

    def run(self, *arguments: str) -> None:
        """Run a labeler command."""
        subprocess.run([self.program, *arguments], cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def export(self, name: str, out: str, *flags: str) -> Path:
        """Export in a format, and return where."""
        self.run("export", "--format", name, "--out", out, "--force", *flags)
        return self.folder / out

    def fill(self) -> None:
        """Draw the images and import their labels."""
        names = [*LABELLED, *UNLABELLED, FORMULA, JUNK]
        for i, name in enumerate(names):
            (self.folder / "images" / name).parent.mkdir(parents=True, exist_ok=True)
            Image.new("RGB", (WIDTH, HEIGHT), (i, 0, 0)).save(self.folder / "images" / name)
        np.save(self.folder / "features.npy", np.random.default_rng(1).random((len(names), 8), dtype=np.float32))
        (self.folder / "features.txt").write_text("\n".join(names))
        table = pd.DataFrame({"file_name": LABELLED, "species": SPECIES, "age": AGES})
        table[["nose_x", "nose_y", "tail_x", "tail_y"]] = POSES.reshape(-1, 4)
        others = pd.DataFrame({"file_name": [FORMULA, JUNK], "species": ["deer", "unnameable"]})
        pd.concat([table, others]).to_csv(self.folder / "labels.csv", index=False)
        self.run("embed", "images", "--features", "features.npy")
        self.run("import", "labels.csv")


def hugging_face(project: Project) -> None:
    """Load the CSV as an image folder's metadata. An image's red value is its number."""
    project.export("csv", "images/metadata.csv", "--predictions")
    loaded = datasets.load_dataset(
        "imagefolder", data_dir=project.folder / "images", cache_dir=project.folder / "cache"
    )
    rows = sorted(loaded["train"], key=lambda row: row["image"].getpixel((0, 0))[0])
    same([row["species"] for row in rows[: len(LABELLED)]], SPECIES)
    same([row["age"] for row in rows[: len(LABELLED)]], AGES)
    same([row["source"] for row in rows[len(LABELLED) :]], ["model"] * len(UNLABELLED) + ["mixed", "human"])
    same(rows[-1]["unnameable"], True)


def tables(project: Project) -> None:
    """Read the CSV, the workbook and the JSON Lines."""
    for table in (
        pd.read_csv(project.export("labels", "every.csv")),
        pd.read_excel(project.export("xlsx", "labels.xlsx")),
    ):
        rows = table.set_index("file_name").loc[LABELLED]
        same(list(rows["species"]), SPECIES)
        same(rows[["nose_x", "nose_y", "tail_x", "tail_y"]].to_numpy(), POSES.reshape(-1, 4))
    lines = pd.read_json(project.export("jsonl", "labels.jsonl"), lines=True).set_index("file_name")
    same([answers["age"] for answers in lines.loc[LABELLED, "answers"]], AGES)


def class_folders(project: Project) -> None:
    """Load the folders, which leave the unnameable image out."""
    folder = ImageFolder(project.export("folders", "classes"))
    found = {image.getpixel((0, 0))[0]: unquote(folder.classes[label]) for image, label in folder}
    same([found[serial] for serial in sorted(found)], [*SPECIES, "deer"])


def coco(project: Project) -> None:
    """Read the keypoints, and score them against themselves."""
    with contextlib.redirect_stdout(io.StringIO()):
        truth = COCO(project.export("coco", "coco.json"))
        instances = list(truth.anns.values())
        same([truth.imgs[instance["image_id"]]["file_name"] for instance in instances], LABELLED)
        points = np.array([instance["keypoints"] for instance in instances]).reshape(-1, 2, 3)
        same(np.where(points[..., 2:] > 0, points[..., :2], np.nan), POSES)
        evaluation = COCOeval(truth, truth.loadRes([{**instance, "score": 1} for instance in instances]), "keypoints")
        evaluation.params.kpt_oks_sigmas = np.full(2, 0.05)
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
    np.testing.assert_allclose(evaluation.stats[0], 1)


def deeplabcut(project: Project) -> None:
    """Read the CSV with sleap-io, and with pandas as DeepLabCut's convertcsv2h5 does."""
    for flags in ((), ("--predictions",)):
        path = project.export("deeplabcut", "images/CollectedData.csv", *flags)
        frames = [frame for frame in sleap_io.load_dlc(str(path)) if "img" in frame.video.filename[0]]
        same(np.array([frame.instances[0].numpy() for frame in frames[: len(LABELLED)]]), POSES)
    table = pd.read_csv(project.export("deeplabcut", "dlc.csv"), index_col=0, header=[0, 1, 2])
    same(table.columns.names, ["scorer", "bodyparts", "coords"])
    same(table.loc[LABELLED].to_numpy(), POSES.reshape(-1, 4))


def label_studio(project: Project) -> None:
    """Validate the tasks against the exported interface, and convert them."""
    config = project.export("label-studio-config", "interface.xml").read_text()
    interface = LabelInterface(config)
    interface.validate()
    path = project.export("label-studio", "tasks.json", "--predictions")
    for task in json.loads(path.read_text()):
        same([interface.validate_annotation(a) for a in task["annotations"]], [True] * len(task["annotations"]))
        same([interface.validate_prediction(p) for p in task["predictions"]], [True] * len(task["predictions"]))
    items = Converter(config, str(project.folder)).iter_from_json_file(str(path))
    outputs = {item["input"]["file_name"]: item["output"] for item in items}
    same([outputs[name]["species"][0]["choices"][0] for name in LABELLED], SPECIES)
    same([outputs[name]["age"][0]["number"] for name in LABELLED], AGES)
    noses = [outputs[name]["pose"][0] for name in LABELLED]
    np.testing.assert_allclose([[nose["x"] * WIDTH / 100, nose["y"] * HEIGHT / 100] for nose in noses], POSES[:, 0])


CHECKS: list[tuple[str, str, Callable[[Project], None]]] = [
    ("csv", "datasets", hugging_face),
    ("labels, xlsx, jsonl", "pandas", tables),
    ("folders", "torchvision", class_folders),
    ("coco", "pycocotools", coco),
    ("deeplabcut", "sleap-io", deeplabcut),
    ("label-studio", "label-studio-sdk", label_studio),
]


def main() -> None:
    """Print a row for each reader, and stop at the first difference."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    program = parser.parse_args().program.resolve()
    datasets.disable_progress_bars()
    print("| Format | Reader | Result |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        project = Project(program, Path(folder))
        project.fill()
        for formats, reader, check in CHECKS:
            check(project)
            print(f"| {formats} | {reader} {version(reader)} | same answers |", flush=True)


if __name__ == "__main__":
    main()
