"""What the benchmarks of large projects share: a project to start from, its pages, and the memory in use."""

import hashlib
import os
import re
import shutil
import subprocess
import threading
from pathlib import Path

import numpy as np
from served import QUESTION, Client, Labeler, file_name, true_class, wait_for_folder, wait_until


def page_calls(admin: Client) -> dict[str, list[str]]:
    """Return each page, and the calls that fill it."""
    # An image that awaits an audit would keep its look-alikes to itself.
    image = admin.call("GET", "/api/v1/gallery?status=labelled")["items"][0]["image"]["id"]
    return {
        "": ["GET /progress/next-step"],
        "label": [
            "GET /workspace",
            "GET /actions",
            "GET /status",
            f"GET /images/{image}/screen",
            f"GET /images/{image}/sequence",
        ],
        "grid": ["POST /grid/next"],
        "dashboard": ["GET /progress", "GET /progress/questions/1"],
        "gallery": [
            "GET /gallery",
            "GET /gallery?prediction=1",
            "GET /gallery?label=1",
            f"GET /gallery/{image}/similar",
        ],
        "review": ["GET /review/questions/1/mistakes", "GET /review/questions/1/conflicts"],
        "questions": ["GET /questions", "GET /settings"],
        "team": ["GET /people", "GET /people/raters"],
        "files": ["GET /files/problems?limit=200", "GET /fields", "GET /fields/settings", "GET /boxes"],
        "export": ["GET /export/preview"],
    }


def starting_project(binary: Path, folder: Path, images: int, labels: int) -> Path:
    """Return a project with some labels, which this build has served once. It is kept for later runs."""
    done = folder / f"{labels}-labels"
    if not done.exists():
        project = Labeler(binary, folder, folder / "unfinished")
        project.run("embed", *project.source, "--fields", "site")
        labelled = np.random.default_rng(2).choice(images, labels, replace=False)
        rows = "".join(f"{name},{true_class(name)}\n" for name in map(file_name, labelled))
        (folder / "labels.csv").write_text("file_name,kind\n" + rows)
        project.run("import", folder / "labels.csv", *QUESTION)
        project.project.rename(done)
    served_by = done / "served-by"
    build = hashlib.sha256(binary.read_bytes()).hexdigest()
    if not served_by.exists() or served_by.read_text() != build:
        serve_once(Labeler(binary, folder, done))
        served_by.write_text(build)
    return done


def serve_once(project: Labeler) -> None:
    """Leave a project as a server does that has fitted its model and read its folder."""
    admin = project.client("admin", "--admin")
    with project.serve() as server:
        wait_until(lambda: admin.call("POST", "/api/v1/next")["suggestion"], server)
        wait_for_folder(admin, server)


def copy_project(project: Path, to: str) -> None:
    """Link the cache's files, which are replaced and never changed. Sync the rest, or a label's sync would have to."""
    shutil.copytree(project, to, dirs_exist_ok=True, ignore=shutil.ignore_patterns("cache"))
    if (project / "cache").exists():
        shutil.copytree(project / "cache", Path(to, "cache"), copy_function=os.link)
    os.sync()


def await_fit(admin: Client, server: subprocess.Popen[bytes]) -> None:
    """Wait for the first fit, before which the gallery shows no prediction."""
    wait_until(lambda: any("prediction" in item for item in admin.call("GET", "/api/v1/gallery")["items"]), server)


def megabytes(process: subprocess.Popen[bytes]) -> float:
    """Return the resident memory that is not mapped files, which is none once the process has ended."""
    return sum(map(int, re.findall(r"RssAnon:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()))) / 1024


def most_megabytes(process: subprocess.Popen[bytes], done: threading.Event) -> float:
    most = megabytes(process)
    while not done.wait(0.1):
        most = max(most, megabytes(process))
    return most
