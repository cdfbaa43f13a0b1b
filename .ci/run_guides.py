"""Follows each guide of the manual as a reader would, with the `audit` on the path.

A guide starts with an empty home, in a folder that holds only the example files. Each file that it
shows is saved, and each `sh` block is run. A `text` block must be part of what the block before it
printed, where a line of "..." stands for any number of lines.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

GUIDES = Path(__file__).parents[1] / "docs" / "guides"
BLOCK = re.compile(r"(?:`([\w.-]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
USUAL_URL = "http://127.0.0.1:8000"
# These deal live rounds, so their numbers, cards and IDs differ from run to run.
UNSEEDED = {"oversee-a-log", "integrate-a-backend"}
EXIT_CODES = {"FAIL": 1, "INSUFFICIENT": 3}


def comparable(text: str, is_seeded: bool) -> str:
    text = " ".join(text.replace("─", " ").split())
    return text if is_seeded else re.sub(r"\S*\d\S*", "N", text)


def faults_in_output(shown: str, run: subprocess.CompletedProcess[str], is_seeded: bool):
    expected = next((code for word, code in EXIT_CODES.items() if f"{word}:" in shown), 0)
    if run.returncode != expected:
        yield f"`{run.args[-1].strip()}` exited with {run.returncode}: {run.stdout[-1000:]}"
    for part in re.split(r"^\.\.\.$", shown, flags=re.MULTILINE):
        if comparable(part, is_seeded) not in comparable(run.stdout, is_seeded):
            yield f"`{run.args[-1].strip()}` did not print:\n{part}\nbut:\n{run.stdout}"


def start_service(stack: ExitStack, **where) -> str:
    command = ["audit", "serve", "--port", "0"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, **where)
    stack.enter_context(process)
    stack.callback(process.terminate)
    return process.stdout.readline().split()[-1].decode().rstrip("/")


def faults_in_guide(text: str, is_seeded: bool) -> Iterator[str]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        shutil.copytree(GUIDES / "examples", folder, dirs_exist_ok=True)
        where = {"cwd": folder, "env": os.environ | {"CUTCARD_HOME": str(folder / "home")}}
        blocks, url = BLOCK.findall(text), USUAL_URL
        for (name, language, body), following in zip(blocks, [*blocks[1:], None], strict=True):
            if language == "sh" and body.strip() == "audit serve":
                url = start_service(stack, **where)
            elif language == "sh":
                script = ["bash", "-eo", "pipefail", "-c", body.replace(USUAL_URL, url)]
                run = subprocess.run(
                    script, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **where
                )
                shown = following[2] if following and following[1] == "text" else ""
                yield from faults_in_output(shown, run, is_seeded)
            elif name and language != "text":
                (folder / name).write_text(body.replace(USUAL_URL, url), "utf-8")


def main(names: list[str]) -> None:
    faults = []
    for guide in sorted(GUIDES.glob("*.md")):
        if not names or guide.stem in names:
            print(f"+ {guide.stem}", flush=True)
            faults += faults_in_guide(guide.read_text("utf-8"), guide.stem not in UNSEEDED)
    # The checks above must be able to fail.
    assert [*faults_in_guide("```sh\necho 99.5\n```\n\n```text\n99.6\n```\n", is_seeded=True)]
    assert [*faults_in_guide("```sh\naudit rtp no-such-game\n```\n", is_seeded=True)]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main(sys.argv[1:])
