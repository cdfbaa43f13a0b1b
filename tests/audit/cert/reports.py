"""Small reports that the tests share, and what a dishonest issuer could do to one."""

import copy
import io
import json
from base64 import b64decode
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import pytest

from audit.cert import statement, terms
from audit.cert.clauses.answers import EXACT
from audit.cert.clauses.requirements import requirements
from audit.cert.evidence import gather
from audit.cert.issue.signed_files import ReportKey
from audit.cli.main import main
from audit.workers import Workers
from engine.home import Home
from engine.ledger.documents import write_envelope
from engine.ledger.signing import Entry, dsse_message

SMALL = terms.Samples(shuffles=10_000, bit_sequences=1, rounds=1_000)
SEED = "c0ffee"
ONE_PROCESS = Workers(None, 1)
CLAUSES = [each for place in requirements().jurisdictions.values() for each in place.clauses]


def no_progress(_title, _total):
    return nullcontext(lambda _done: None)


@contextmanager
def small_reports():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(terms, "QUICK", SMALL)
        # Or saving any file of audit/ in mid-run would make this another release.
        patch.setattr(statement, "fingerprints", lambda _packages: {})
        yield patch


@dataclass
class Issued:
    folder: Path
    home: Home
    code: int
    printed: dict
    evidence: gather.Evidence

    @property
    def key(self):
        return self.home.root_key


def issue(game, place, *options):
    made, printed, real = [], io.StringIO(), gather.Evidence
    command = ["cert", "issue", game, "-o", place / "report", "--quick", "--seed", SEED, *options]
    with small_reports() as patch, redirect_stdout(printed), redirect_stderr(io.StringIO()):
        patch.setenv("CUTCARD_HOME", str(place / "home"))
        patch.setenv("CUTCARD_DEBUG", "1")
        patch.delenv("CUTCARD_DATABASE_URL", raising=False)
        patch.setattr(gather, "Evidence", lambda *given: made.append(real(*given)) or made[0])
        with pytest.raises(SystemExit) as stopped:
            main([*map(str, command), "--workers", "1", "--json"])
    code = stopped.value.code or 0
    return Issued(
        place / "report", Home(place / "home"), code, json.loads(printed.getvalue()), *made
    )


def forgetting(found, *parts):
    """A copy of the evidence that will compute these parts again."""
    again = copy.copy(found)
    again.rng_runs, again.engine_runs = [*found.rng_runs], [*found.engine_runs]
    for part in parts:
        del vars(again)[part]
    return again


def clause(check):
    return next(each for each in CLAUSES if each.check == check)


def answer(found, check):
    return EXACT[check](found, clause(check))


def statement_in(folder):
    return json.loads(b64decode(json.loads((folder / statement.ENVELOPE).read_text())["payload"]))


def results_in(folder):
    return json.loads((folder / "results.json").read_text())


def reworded(value, key=""):
    """The results as a release would give them that had reworded every sentence and row's name."""
    if isinstance(value, dict):
        return {key: reworded(each, key) for key, each in value.items()}
    if isinstance(value, list):
        return [reworded(each, key) for each in value]
    is_wording = isinstance(value, str) and (key == "name" or value.endswith("."))
    return f"In other words, {value}" if is_wording else value


@contextmanager
def forging(folder, issued, signer=None):
    """Edit the statement, the results or any file; all is then signed again, as it stands."""
    signed, results = statement_in(folder), results_in(folder)
    yield signed, results
    (folder / "results.json").write_text(json.dumps(results))
    signed["subject"] = [
        {"name": path.name, "digest": {"sha256": sha256(path.read_bytes()).hexdigest()}}
        for path in sorted(folder.iterdir())
        if path.name != statement.ENVELOPE
    ]
    signer, payload = signer or ReportKey.of(issued.home).signer, json.dumps(signed).encode()
    entry = Entry(
        payload, signer.key_id, signer.sign(dsse_message(statement.PAYLOAD_TYPE, payload))
    )
    (folder / statement.ENVELOPE).write_text(write_envelope(statement.PAYLOAD_TYPE, entry))
