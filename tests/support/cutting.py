"""Cuts a log into files at any records, as `audit log export --from-size` would day by day."""

import random
from contextlib import suppress
from itertools import count, pairwise

from msgspec.structs import replace

from audit.log_io.continuing import continue_archive
from audit.log_io.files import trusted_root
from audit.log_io.state import open_state
from audit.log_io.verifying import VerifyOptions, verify_archive
from audit.verify.mismatch import MismatchError
from audit.verify.trust import with_key_entry
from audit.workers import Workers
from engine.ledger.documents import FIRST_VERSION, ArchiveHeading, Gap, leaf_of
from engine.ledger.keys import Register
from engine.ledger.merkle import Frontier, leaf_hash, subtrees_covering
from engine.ledger.notes import Checkpoint, sign_checkpoint

_HERE = Workers(None, 1)
_RANDOM_CUTTINGS = 5
_states = count()


def assert_every_cutting_agrees(casino, entries, last_signer=None, earlier_signers=()):
    """Each single cut, a cut after every record, and some random ones find what one run does.

    `last_signer` signs the last file, and may be a wrong key. Returns the findings.
    """
    signer = casino.signer("checkpoint")
    leaves = [leaf_of(replace(entry, index=index)) for index, entry in enumerate(entries)]
    notes, edges = _checkpoints(entries, [signer, *earlier_signers])
    tree, size = Frontier(len(entries), edges[len(entries)]), len(entries)
    whole = Checkpoint(casino.dealer.register.origin, size, tree.root())
    notes[size] = sign_checkpoint(last_signer or signer, whole)
    terms = VerifyOptions(trusted_root(casino.home, None))

    def file(first, end):
        subtrees = zip(subtrees_covering(0, first), edges[first], strict=True)
        gaps = [Gap(each.start, each.level, node.hex()) for each, node in subtrees]
        heading = ArchiveHeading("cutcard-archive", FIRST_VERSION, notes[end], first, end)
        return heading, iter([*gaps, *leaves[first:end]])

    def chain(cuts):
        path = casino.home.folder / f"state-{next(_states)}"
        for first, end in pairwise([0, *cuts, size]):
            with open_state(path, terms.root_key) as state:
                result = continue_archive(*file(first, end), state, terms, _HERE)
        return result

    expected = verify_archive(*file(0, size), terms, _HERE)
    places, chance = sorted(notes)[:-1], random.Random(size)
    assert len(places) > size // 2 or size < 10
    drawn = [sorted(chance.sample(places, len(places) // 4)) for _ in range(_RANDOM_CUTTINGS)]
    for cuts in ([], places, *drawn, *([each] for each in places)):
        told = _told(chain(cuts))
        assert told == _told(expected), f"cut at {cuts}: {told}, not {_told(expected)}"
    return expected.findings


def _told(result):
    findings = sorted(map(repr, result.findings))
    return result.verdict, result.finding_count, findings, result.totals, result.last_time


def _checkpoints(entries, signers):
    """A signed note for each size at which one of these keys was in use, and each size's edge."""
    notes, edges, tree, register = {}, {0: ()}, Frontier(), Register()
    for entry in entries:
        tree.append(leaf_hash(entry.body))
        edges[tree.size] = tree.hashes
        with suppress(MismatchError):
            register = with_key_entry(register, entry)
        for signer in signers:
            key = register.keys.get(signer.key_id)
            if key and key.may_sign_tree(tree.size):
                checkpoint = Checkpoint(key.origin, tree.size, tree.root())
                notes[tree.size] = sign_checkpoint(signer, checkpoint)
    return notes, edges
