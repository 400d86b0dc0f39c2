"""Label a whole set in grid mode, as a careful person would, and count the actions.

    python bench/grid.py ./labeler grocery/labels.csv product --features grocery-features

A single label or a confirmed screen is one action, and a correction two. Like the page, the
script always holds the next screen already, so the model is one screen behind. With --events it
has Event on, so each single image comes with the other frames of its event. With --overlook it
leaves a share of the wrong images as they are, and the model learns those wrong labels.
"""

import argparse
import csv
import io
import random
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from served import Client, Labeler, running, wait_for_folder

Json = dict[str, Any]


class Rater:
    """Gives the true label to all that it is shown, but for the wrong images on screens that it overlooks."""

    def __init__(self, client: Client, truth: dict[str, str], events: bool, overlook: float) -> None:
        self.client = client
        self.truth = truth
        self.events = events
        self.overlook = overlook
        self.random = random.Random(1)
        self.question = client.call("GET", "/api/v1/questions")["questions"][0]
        self.took: Counter[str] = Counter()

    def verdict(self, name: str) -> Json:
        return {"unnameable": True} if name == "unnameable" else {"answers": {self.question["name"]: name}}

    def store(self, images: list[Json], shown: str, **action: str) -> None:
        """Store a screen or an event, correcting the images that are not of the class shown."""
        assert len(images) <= 48
        names = [shown if self.random.random() < self.overlook else self.truth[image["file_name"]] for image in images]
        labels = [{"image": image["id"], **self.verdict(name)} for image, name in zip(images, names, strict=True)]
        self.client.call("POST", "/api/v1/actions", {"labels": labels, **action})
        self.took["corrections"] += sum(name != shown for name in names)

    def answer(self, work: Json) -> list[Json]:
        """Label a screen, an event or a single image, and return the images."""
        if screen := work.get("screen"):
            shown = self.question["classes"][screen["class"] - 1]["name"] if screen["class"] else "unnameable"
            self.store(screen["images"], shown, kind="grid")
            self.took["screens"] += 1
            return list(screen["images"])
        task = work["task"]
        frames = [task["image"]]
        if self.events and not task.get("blind"):
            frames += self.client.call("GET", f"/api/v1/images/{task['image']['id']}/sequence")["burst"]
        if len(frames) > 1:
            [(commonest, _)] = Counter(self.truth[frame["file_name"]] for frame in frames).most_common(1)
            self.store(frames, commonest, kind="burst", lease=task["lease"])
            self.took["events"] += 1
        else:
            label = {"lease": task["lease"], "next": False, **self.verdict(self.truth[task["image"]["file_name"]])}
            self.client.call("POST", "/api/v1/labels", label)
            self.took["audits" if task.get("blind") else "single labels"] += 1
        return frames


def held(work: Json) -> tuple[list[Json], list[str]]:
    """Return the images of a screen or a task, and their leases."""
    if screen := work.get("screen"):
        return screen["images"], screen["leases"]
    return [work["task"]["image"]], [work["task"]["lease"]]


def label_all(rater: Rater, pause: float) -> None:
    deck: list[Json] = []
    while True:
        while len(deck) < 2 and (work := rater.client.call("POST", "/api/v1/grid/next")):
            deck.append(work)
        if not deck:
            return
        time.sleep(pause)
        done = {image["id"] for image in rater.answer(deck.pop(0))}
        # Like the page, give back what an event has overtaken.
        if deck and any(image["id"] in done for image in held(deck[0])[0]):
            rater.client.call("POST", "/api/v1/leases/release", {"leases": held(deck.pop())[1]})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("labels", type=Path, help="a CSV with file_name, relative to its own folder")
    parser.add_argument("column")
    parser.add_argument("--features", type=Path, help="in place of the encoder")
    parser.add_argument("--pause", type=float, default=0, help="seconds before each answer")
    parser.add_argument("--events", action="store_true", help="label whole events in place of single images")
    parser.add_argument("--overlook", type=float, default=0, help="the share of wrong images that go uncorrected")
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
            rater = Rater(client, truth, args.events, args.overlook)
            label_all(rater, args.pause)
        rows = csv.DictReader(io.StringIO(project.run("export")))
        right = sum((row[args.column] or "unnameable") == truth[row["file_name"]] for row in rows)

    took = rater.took
    columns = ["screens", "events", "corrections", "single labels", "audits"]
    cells = [len(truth), f"{right / len(truth):.2%}", took.total() + took["corrections"], *(took[c] for c in columns)]
    print("| photos | right | actions | " + " | ".join(columns) + " |\n" + "|---" * len(cells) + "|")
    print("| " + " | ".join(map(str, cells)) + " |")


if __name__ == "__main__":
    main()
