"""Label a whole set in grid mode, as a person who spots every wrong image would, and count the actions.

    python bench/grid.py ./labeler grocery/labels.csv product --features grocery-features

A single label or a confirmed screen is one action, and a correction two. Like the page, the
script always holds the next screen already, so the model is one screen behind.
"""

import argparse
import csv
import io
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from served import Client, Labeler, running, wait_for_folder


def answer(client: Client, work: dict[str, Any], question: dict[str, Any], truth: dict[str, str]) -> Counter[str]:
    """Store true labels for a screen or a single image, and return what that took."""

    def verdict(image: dict[str, Any]) -> dict[str, Any]:
        name = truth[image["file_name"]]
        return {"unnameable": True} if name == "unnameable" else {"answers": {question["name"]: name}}

    if task := work.get("task"):
        client.call("POST", "/api/v1/labels", {"lease": task["lease"], "next": False, **verdict(task["image"])})
        return Counter(["audits" if task.get("blind") else "single labels"])
    images, shown = work["screen"]["images"], work["screen"]["class"]
    assert len(images) <= 48
    labels = [{"image": image["id"], **verdict(image)} for image in images]
    client.call("POST", "/api/v1/actions", {"kind": "grid", "labels": labels})
    name = question["classes"][shown - 1]["name"] if shown else "unnameable"
    return Counter(screens=1, corrections=sum(truth[image["file_name"]] != name for image in images))


def label_all(client: Client, truth: dict[str, str], pause: float) -> Counter[str]:
    question = client.call("GET", "/api/v1/questions")["questions"][0]
    took: Counter[str] = Counter()
    deck: list[dict[str, Any]] = []
    while True:
        while len(deck) < 2 and (work := client.call("POST", "/api/v1/grid/next")):
            deck.append(work)
        if not deck:
            return took
        time.sleep(pause)
        took.update(answer(client, deck.pop(0), question, truth))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("labels", type=Path, help="a CSV with file_name, relative to its own folder")
    parser.add_argument("column")
    parser.add_argument("--features", type=Path, help="in place of the encoder")
    parser.add_argument("--pause", type=float, default=0, help="seconds before each answer")
    args = parser.parse_args()
    with args.labels.open(newline="") as file:
        truth = {row["file_name"]: row[args.column] for row in csv.DictReader(file)}
    classes = sorted(set(truth.values()) - {"unnameable"})

    with tempfile.TemporaryDirectory() as scratch:
        photos = Path(scratch, "photos")
        for name in truth:
            (photos / name).parent.mkdir(parents=True, exist_ok=True)
            (photos / name).symlink_to((args.labels.parent / name).resolve())
        project = Labeler(args.binary.resolve(), Path(scratch), Path(scratch, "project"))
        flags = ["--project", project.project, "--addr", f"127.0.0.1:{project.port}"]
        flags += ["--classes", f"{args.column}={','.join(classes)}"]
        flags += ["--features", args.features] if args.features else []
        with running([project.binary, "serve", photos, *flags], project.port) as server:
            client = project.client("admin", "--admin")
            wait_for_folder(client, server)
            took = label_all(client, truth, args.pause)
        rows = csv.DictReader(io.StringIO(project.run("export")))
        right = sum((row[args.column] or "unnameable") == truth[row["file_name"]] for row in rows)

    columns = ["screens", "corrections", "single labels", "audits"]
    cells = [len(truth), f"{right / len(truth):.2%}", took.total() + took["corrections"], *(took[c] for c in columns)]
    print("| photos | right | actions | " + " | ".join(columns) + " |\n" + "|---" * len(cells) + "|")
    print("| " + " | ".join(map(str, cells)) + " |")


if __name__ == "__main__":
    main()
