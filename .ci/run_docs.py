"""Runs the commands that the manual shows, with the `audit` on the path, and tries its service.

Those in a page's code blocks are run in order, in a folder of that page's own. For a command named
in a sentence or a table, the subcommand and each option must be in its --help. The guides'
commands are run by run_guides.py.
"""

import gzip
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import xlsxwriter

from audit.service.client import Client

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SHOWN = re.compile(r"^(?: {4})?(audit [a-z].*)$", re.MULTILINE)
NAMED = re.compile(r"`(audit [a-z][^`]*)`")
# A file that a page shows whole, under a sentence that ends with its name.
GIVEN = re.compile(r"`([\w-]+\.csv)`:\n\n```csv\n(.*?)```", re.DOTALL)
# These need other machines, programs or a guide's files, or never end. Their options are
# still checked.
NOT_RUN = re.compile(r"--cluster|dieharder|^audit serve|submission\.toml")
# On unseeded cards these may raise a false alarm, or lack data.
STATISTICAL = re.compile(r"^audit (monitor|cert issue|rng check(?!.*--seed))")
PAYS = "Royal Flush,800\nStraight Flush,50\nFour of a Kind,25\nFull House,9\nFlush,6\nStraight,4\n"
PAYS += "Three of a Kind,3\nTwo Pair,2\nJacks or Better,1\n"


def output_of(command: str) -> str:
    return subprocess.run(command, shell=True, check=True, stdout=subprocess.PIPE, text=True).stdout


@cache
def help_of(words: tuple[str, ...]) -> str:
    return output_of(f"audit {' '.join(words)} --help")


def faults_in_usage(command: str) -> list[str]:
    words, path = command.split("|")[0].split("#")[0].split()[1:], ()
    while words and "Commands:" in help_of(path) and words[0].isalpha():
        if not re.search(rf"^  {words[0]} ", help_of(path).partition("Commands:")[2], re.MULTILINE):
            return [f"`{command}`: there is no command {words[0]}"]
        path, words = (*path, words[0]), words[1:]
    options = [word.partition("=")[0] for word in words if re.match("--?[a-z]", word)]
    known = re.findall(r"(?<![\w-])--?[a-z][a-z-]*", help_of(path))
    return [f"`{command}`: there is no option {each}" for each in options if each not in known]


def write_inputs(folder: Path) -> None:
    """The files that the manual takes a reader to have."""
    export = "audit rng export --count 1000 --seed c0ffee --kind"
    draws = output_of(f"{export} numbers --range 1-39 --per-round 5 --no-replacement").splitlines()
    rows = [f"1/1/2026,{' '.join(sorted(draw.split(), key=int))}\n" for draw in draws]
    (folder / "take5.csv").write_text("Draw Date,Winning Numbers\n" + "".join(rows))
    shoes = output_of(f"{export} decks --decks 8")
    (folder / "shoes.txt.gz").write_bytes(gzip.compress(shoes.encode()))
    fair = random.Random(0)
    rows_of = {
        "uniform.txt": lambda: f"{fair.random():.6f}",
        "wheel.csv": lambda: str(*fair.choices([1, 2, 3, 4], [10, 5, 3, 1])),
        "stops.csv": lambda: ",".join(str(fair.randrange(stops)) for stops in (40, 45, 38)),
    }
    for name, row in rows_of.items():
        (folder / name).write_text("".join(f"{row()}\n" for _ in range(5000)))
    (folder / "pays.csv").write_text(PAYS)
    hands = "dealt,held,final,stake,win\nJs 6c Ks 7h Kc,Ks Kc,Ks Kc Qd Td 2d,5.00,5.00\n"
    (folder / "hands.csv").write_text(hands)
    (folder / "export.csv").write_text("Ставка,Выигрыш\n" + "5,0\n5,10\n" * 600, "cp1251")
    for name in ("rounds.csv", "red-and-black.csv"):
        (folder / name).write_text("stake,win\n" + "5,0\n5,10\n" * 600)
    with xlsxwriter.Workbook(folder / "days.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["date", "rounds", "turnover", "win"])
        sheet.write_row(1, 0, ["2026-03-01", 5000, 10_000, 9_600])


@contextmanager
def server():
    token = output_of("audit tokens create --role regulator").strip()
    command = ["audit", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            os.environ["CUTCARD_TOKEN"] = token
            yield process.stdout.readline().split()[-1].decode()
        finally:
            process.terminate()


def faults_in_running(command: str, folder: Path, stand_ins: dict[str, str]) -> list[str]:
    print(f"+ {command}", flush=True)
    for shown, real in stand_ins.items():
        command = command.replace(shown, real)
    run = subprocess.run(
        command, shell=True, cwd=folder, input="q\n", capture_output=True, text=True
    )
    is_fine = run.returncode in ((0, 1, 3) if STATISTICAL.match(command) else (0,))
    return [] if is_fine else [f"`{command}` exited with {run.returncode}: {run.stderr}"]


def faults_in_serving(url: str) -> list[str]:
    """Plays a round and opens the main pages, which no command in the manual does."""
    operator = output_of("audit tokens create --role operator").strip()
    client = Client(url, operator, output_of("audit keys root"))
    step = client.open("mega-jack", {"coin": 1, "coins": 5, "hands": 1}, player="a1b2")
    step = client.act(client.deal(step), "hold:none")
    paths = ["healthz", "metrics", "openapi.json", "verifier", "static/console.css", "log"]
    paths += ["rounds", f"rounds/{step.round_id}", "games/mega-jack", "monitor?game=mega-jack"]
    return [f"/{path} gave {code}" for path in paths if (code := status_of(f"{url}/{path}")) != 200]


def status_of(url: str) -> int:
    request = Request(url, headers={"Authorization": f"Bearer {os.environ['CUTCARD_TOKEN']}"})
    try:
        with urlopen(request) as response:
            return response.status
    except HTTPError as error:
        return error.code


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CUTCARD_HOME"] = str(Path(scratch, "home"))
        (inputs := Path(scratch, "inputs")).mkdir()
        write_inputs(inputs)
        played = json.loads(output_of("audit play mega-jack --auto 5 --player a1b2 --json"))
        round_id, faults = played["rounds"][0]["round_id"], []
        with server() as url:
            stand_ins = {
                "ROUND_ID": round_id,
                "3238bb79": round_id,
                "https://cutcard.example.com": url,
                "audit cert issue": "audit cert issue --quick",
            }
            faults += faults_in_serving(url.rstrip("/"))
            for page in PAGES:
                text, folder = page.read_text("utf-8"), Path(tempfile.mkdtemp(dir=scratch))
                output_of(f"cp -r {inputs}/. {folder} && audit keys root > {folder}/root.pub")
                for name, content in GIVEN.findall(text):
                    (folder / name).write_text(content, "utf-8")
                for command in SHOWN.findall(text) + NAMED.findall(text):
                    faults += faults_in_usage(command)
                for command in SHOWN.findall(text):
                    if page.parent.name != "guides" and not NOT_RUN.search(command):
                        faults += faults_in_running(command, folder, stand_ins)
        # The checks above must be able to fail.
        assert faults_in_usage("audit rtp mega-jack --claim 99")
        assert faults_in_running("audit rtp no-such-game", inputs, {})
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
