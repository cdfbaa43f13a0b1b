"""The synthetic submission in certs/, from a seeded generator. Every company in it is invented.

python -m tests.support.example_submission certs/submission
"""

import re
import sys
from pathlib import Path
from random import Random

from engine.cards import CARD_NAMES
from engine.catalog.files import game_from_text, game_text
from tests.support.seeded_histories import history, write

SUBMISSION = """\
# An example. The companies are invented, and the files beside this one are synthetic.

[report]
lab = "Example Test Lab (an invented company)"
client = "Example Studio (an invented company)"
product = "Example Bonus Poker"
version = "2.1"
reference = "EXAMPLE-1042"
signatory = "Head of testing, Example Test Lab"
logo = "logo.svg"
jurisdictions = ["gli-19", "new-jersey", "malta"]
files = ["release-notes.txt"]

[game]
file = "game.toml"
claimed = "99.17"

[[samples]]
file = "deals.csv"
kind = "decks"

[[histories]]
file = "hands.csv"
"""
LOGO = """\
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 150 40">
  <rect width="150" height="40" rx="6" fill="#24466b"/>
  <text x="75" y="27" font-size="20" font-family="Libertinus Serif" fill="white"
    text-anchor="middle">EXAMPLE</text>
</svg>
"""


def deals(count, random, cards=10):
    """The first cards of so many shuffles, one shuffle on each line."""
    return "".join(f"{','.join(random.sample(CARD_NAMES[:52], cards))}\n" for _ in range(count))


def write_submission(folder):
    folder.mkdir(exist_ok=True)
    text = re.sub(r"(?m)^#.*\n", "", game_text("bonus-poker")).lstrip()
    text = re.sub(r"(?m)^id = .*", 'id = "example-bonus-poker"', text)
    text = re.sub(r"(?m)^name = .*", 'name = "Example Bonus Poker"', text, count=1)
    files = {
        "submission.toml": SUBMISSION,
        "logo.svg": LOGO,
        "game.toml": text,
        "deals.csv": deals(10_000, Random("deals")),
        "release-notes.txt": "Version 2.1 of an invented game. This file stands for its build.\n",
    }
    for name, content in files.items():
        (folder / name).write_bytes(content.encode())
    write(folder / "hands.csv", history(game_from_text(text, ""), 3_000, Random("hands")))
    return folder / "submission.toml"


if __name__ == "__main__":
    write_submission(Path(sys.argv[1]))
