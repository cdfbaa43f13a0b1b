"""A regulator's desk: the real commands, run at the casino or on a machine that has no log."""

import time
from itertools import count

from engine.ledger.documents import NEWEST_VERSION, write_receipt


class Desk:
    def __init__(self, casino, audit, monkeypatch, folder):
        self.casino, self._audit, self._monkeypatch = casino, audit, monkeypatch
        self._folder, self._numbers = folder, count()
        self.empty_home = folder / "empty"
        self.key = self.file(casino.home.root_key.read_bytes())
        self.memory = self.path()
        monkeypatch.setattr(time, "time_ns", lambda: casino.now * 1_000_000)

    def path(self, suffix=""):
        return self._folder / f"file-{next(self._numbers)}{suffix}"

    def file(self, content):
        path = self.path()
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def receipts(self, *replies):
        return self.file("".join(write_receipt(reply.entries[-1]) for reply in replies))

    def output_of(self, *command, suffix=""):
        path = self.path(suffix)
        run = self._audit(*command, "-o", path)
        assert run.code == 0, run.err
        return path

    def export(self, *arguments, suffix=""):
        return self.output_of("log", "export", *arguments, suffix=suffix)

    def checkpoint(self, *options):
        return self.output_of("log", "checkpoint", *options)

    def elsewhere(self, *command):
        with self._monkeypatch.context() as patch:
            patch.setenv("CUTCARD_HOME", str(self.empty_home))
            return self._audit(*command)

    def replay(self, bundle, *options):
        return self.elsewhere("replay", bundle, "--key", self.key, "--json", *options)

    def verify(self, *options):
        return self._audit("log", "verify", "--key", self.key, "--json", *options)

    def verify_file(self, archive, *options):
        return self.elsewhere("log", "verify", archive, "--key", self.key, "--json", *options)

    def witness(self, update=None):
        options = ("--key", self.key, "--state", self.memory, "--json")
        if update:
            return self.elsewhere("log", "witness", update, *options)
        return self._audit("log", "witness", *options)


def open_desk(casino, audit, monkeypatch, tmp_path):
    """For `pytest.fixture`."""
    return Desk(casino, audit, monkeypatch, tmp_path)


def faults(run, round_id=None):
    """What a failed `audit log verify` found, in all or for one round."""
    assert (run.code, run.err, run.json["verdict"]) == (1, "", "fail")
    found = [each for each in run.json["findings"] if round_id in (None, each["round_id"])]
    return "\n".join(f"{each['check']}: {each['detail']}" for each in found)


def refusal(run):
    """The one sentence that unreadable input gets."""
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1), run.err
    assert len(run.err) < 600
    return run.err


def changed_values(value):
    """Copies of a JSON value, each with one string, number or null changed.

    A file's version says only how to read it, so that is changed to one that is not known.
    """
    if isinstance(value, dict):
        for key in value:
            others = [NEWEST_VERSION + 1] if key == "version" else changed_values(value[key])
            yield from ({**value, key: each} for each in others)
    elif isinstance(value, list):
        for at, item in enumerate(value):
            yield from ([*value[:at], each, *value[at + 1 :]] for each in changed_values(item))
    elif isinstance(value, str):
        at = len(value) // 2
        yield value[:at] + ("1" if value[at] == "0" else "0") + value[at + 1 :]
    elif value is None:
        yield from ("0" * 16, "0" * 128)  # a key ID's form, and a signature's
    else:
        yield value + 1


# What shells, editors and mail programs do to a text file.
HARMLESS_REWRITES = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}

MALFORMED_FILES = {
    "empty": b"",
    "prose": b"Dear regulator,\n",
    "binary": bytes(range(255, -1, -1)) * 10,
    "a list": b"[]",
    "no fields": b"{}",
    "cut short": b'{"format": "cutcard-',
    "nested lists": b"[" * 200_000,
    "nested objects": b'{"a":' * 40_000 + b"1" + b"}" * 40_000,
    "a vast number": b'{"version": ' + b"9" * 100_000 + b"}",
    "half a character": rb'{"format": "\ud800"}',
    "a vast key": b'{"' + b"k\\n" * 50_000 + b'": 1}',
    "oversized": b" " * (4 * 2**20 + 1),
}
