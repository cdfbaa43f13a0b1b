from pathlib import Path

RELEASES = [Path(__file__).with_name(version) for version in ("0.1.0", "0.2.0")]
