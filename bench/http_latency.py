"""Time "submit a label and get the next image" over HTTP, beside Label Studio.

Label Studio needs an environment of its own:

    python -m venv /tmp/label-studio && /tmp/label-studio/bin/pip install label-studio gunicorn
    python bench/http_latency.py ./labeler --label-studio /tmp/label-studio

It runs under gunicorn rather than its development server, on SQLite, with its telemetry off, and
hands out tasks in order. Both servers commit each label before they reply. Neither sends the pixels.
"""

import argparse
import os
import secrets
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from served import (
    CLASSES,
    Client,
    Labeler,
    file_name,
    free_port,
    labelling,
    make_folder,
    paced,
    running,
    true_class,
    wait_for_folder,
)

WARM_UP = 10


def time_labeler(args: argparse.Namespace, directory: Path) -> list[float]:
    make_folder(directory, args.images)
    project = Labeler(args.binary.resolve(), directory, directory / "project")
    with project.serve() as server:
        wait_for_folder(project.client("admin"), server)
        return paced(labelling(project.client("annotator-1")), WARM_UP + args.labels, args.interval)[WARM_UP:]


def time_label_studio(args: argparse.Namespace, directory: Path) -> list[float]:
    programs, port, token = args.label_studio.resolve() / "bin", free_port(), secrets.token_hex(20)
    environment = os.environ | {
        "LABEL_STUDIO_BASE_DATA_DIR": str(directory / "label-studio"),
        "LABEL_STUDIO_COLLECT_ANALYTICS": "false",
        "LABEL_STUDIO_LATEST_VERSION_CHECK": "false",
        "LABEL_STUDIO_SENTRY_DSN": "",
        "LABEL_STUDIO_FRONTEND_SENTRY_DSN": "",
        "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",
        "DJANGO_SETTINGS_MODULE": "label_studio.core.settings.label_studio",
        "LOG_LEVEL": "ERROR",
    }
    account = ["--username", "admin@example.org", "--password", token, "--user-token", token]
    initialise = [programs / "label-studio", "init", "bench", "--enable-legacy-api-token", *account]
    subprocess.run(initialise, env=environment, check=True, stdout=subprocess.DEVNULL)
    package = next(programs.parent.glob("lib/*/site-packages/label_studio"))
    gunicorn = [programs / "gunicorn", "core.wsgi", "--pythonpath", package, "--bind", f"127.0.0.1:{port}"]
    with running(
        [*gunicorn, "--threads=2", "--keep-alive=60", "--timeout=300", "--log-level=error"], port, env=environment
    ):
        client = Client(port, "Token " + token)
        choices = "".join(f'<Choice value="{name}"/>' for name in CLASSES)
        form = (
            f'<View><Image name="image" value="$image"/><Choices name="kind" toName="image">{choices}</Choices></View>'
        )
        project = (
            f"/api/projects/{client.call('POST', '/api/projects/', {'title': 'timed', 'label_config': form})['id']}"
        )
        client.call("POST", project + "/import", [{"image": "/" + file_name(i)} for i in range(args.images)])
        task = client.call("GET", project + "/next/")

        def submit() -> None:
            nonlocal task
            value = {"choices": [true_class(task["data"]["image"])]}
            result = [{"from_name": "kind", "to_name": "image", "type": "choices", "value": value}]
            client.call("POST", f"/api/tasks/{task['id']}/annotations/", {"result": result})
            task = client.call("GET", project + "/next/")

        return paced(submit, WARM_UP + args.labels, args.interval)[WARM_UP:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path, help="the labeler program")
    parser.add_argument("--label-studio", type=Path, help="its virtual environment; without it, only labeler is timed")
    parser.add_argument("--images", type=int, default=5000)
    parser.add_argument("--labels", type=int, default=200)
    parser.add_argument("--interval", type=float, default=0.05, help="seconds from one label to the next")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as directory:
        times = {"labeler": time_labeler(args, Path(directory))}
        if args.label_studio:
            times["Label Studio"] = time_label_studio(args, Path(directory))
    print(f"{args.images:,} images, {args.labels} labels\n")
    print("| Server | Median, ms | 99th percentile, ms | Median, relative |\n|---|---|---|---|")
    for name, taken in times.items():
        median, tail = np.percentile(taken, [50, 99])
        print(f"| {name} | {median:.1f} | {tail:.1f} | {median / np.median(times['labeler']):.1f} |")


if __name__ == "__main__":
    main()
