"""Copies a labelled set, and adds to its pool photos blurred past recognition, labelled unnameable."""

import argparse
import shutil
from pathlib import Path

import pandas as pd
from PIL import Image, ImageFilter

COUNT = 1400
# The blur's standard deviation, as a share of the photo's width.
SIGMA = 0.08


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="a CSV with file_name, relative to its own folder, and split")
    parser.add_argument("column")
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    table = pd.read_csv(args.labels)[["file_name", args.column, "split"]]
    for name in table.file_name:
        (args.out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(args.labels.parent / name, args.out / name)
    blurred = []
    for i, name in enumerate(table[table.split == "pool"].file_name.sample(COUNT, random_state=1)):
        photo = Image.open(args.labels.parent / name)
        blurred.append(f"blurred-{i}.jpg")
        photo.filter(ImageFilter.GaussianBlur(SIGMA * photo.width)).save(args.out / blurred[-1], quality=90)
    junk = pd.DataFrame({"file_name": blurred, args.column: "unnameable", "split": "pool"})
    pd.concat([table, junk]).to_csv(args.out / "labels.csv", index=False)


if __name__ == "__main__":
    main()
