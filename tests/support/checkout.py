"""Where the source is, for tests that read the manual or start programs in it."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
