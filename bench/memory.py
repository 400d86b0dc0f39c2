"""The server's peak memory with many questions or classes, while one person labels. Linux only."""

import argparse
import re
import tempfile
import time
from pathlib import Path

from served import Labeler, cpu_seconds, file_name, make_folder, running, wait_for_folder

IMAGES = 20_000
# Each case is questions, classes for each, and labels imported first.
CASES = ["4,10,300", "20,10,300", "100,10,300", "500,10,300", "1,10000,10000"]


def answers(image: int, questions: int, classes: int) -> dict[str, str]:
    return {f"q{q}": f"c{(image + q) % classes}" for q in range(questions)}


def measure(binary: Path, folder: Path, case: str, labels_to_give: int) -> str:
    questions, classes, imported = map(int, case.split(","))
    with tempfile.TemporaryDirectory() as scratch:
        labeler = Labeler(binary, folder, Path(scratch) / "project")
        names = list(answers(0, questions, classes))
        rows = [[file_name(image), *answers(image, questions, classes).values()] for image in range(imported)]
        table = Path(scratch) / "labels.csv"
        table.write_text("".join(",".join(row) + "\n" for row in [["file_name", *names], *rows]))
        labeler.run("embed", *labeler.source)
        labeler.run("import", table, *(f"--classes={name}" for name in names))
        flags = ["--project", labeler.project, "--addr", f"127.0.0.1:{labeler.port}"]
        with running([binary, "serve", *labeler.source, *flags], labeler.port) as server:
            admin = labeler.client("A", "--admin")
            wait_for_folder(admin, server)
            last = None
            for given in range(labels_to_give):
                task = admin.call("POST", "/api/v1/next")
                while given == 0 and not task["suggestion"]:
                    time.sleep(1)
                    admin.call("POST", "/api/v1/leases/skip", {"leases": [task["lease"]]})
                    task = admin.call("POST", "/api/v1/next")
                image = int(Path(task["image"]["file_name"]).stem)
                body = {"lease": task["lease"], "answers": answers(image, questions, classes)}
                last = admin.call("POST", "/api/v1/labels", body)["action"]
                time.sleep(0.2)
            # An undo causes a fit, during which two models are in memory.
            admin.call("POST", f"/api/v1/actions/{last}/undo")
            spent = -1.0
            while cpu_seconds(server) - spent > 0.2:
                spent = cpu_seconds(server)
                time.sleep(3)
            peak = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]
    return f"| {questions} | {classes} | {imported} | {int(peak) * 1024 / 1e9:.2f} GB | {spent:.0f} s |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path, help="where the synthetic images are kept between runs")
    parser.add_argument("cases", nargs="*", default=CASES, help="QUESTIONS,CLASSES,LABELS")
    parser.add_argument("--labels", type=int, default=20, help="how many to give through the API")
    args = parser.parse_args()
    make_folder(args.folder, IMAGES)
    print("| Questions | Classes | Labels | Peak memory | Processor time |\n|--:|--:|--:|--:|--:|")
    for case in args.cases:
        print(measure(args.binary.resolve(), args.folder, case, args.labels), flush=True)


if __name__ == "__main__":
    main()
