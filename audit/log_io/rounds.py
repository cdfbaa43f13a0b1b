"""One stored round: found, gathered as evidence, replayed, or bundled."""

import re
from collections.abc import Sequence

from msgspec.structs import asdict

from audit.log_io.cosigned import dating_proofs
from audit.verify.bundles import Proofs, RoundEvidence
from audit.verify.heading import heading_of
from audit.verify.replay import Replay, replay
from engine.errors import InputError, NotFoundError, UnavailableError
from engine.ledger import documents, records
from engine.ledger.cosignatures import WitnessKey
from engine.ledger.documents import Bundle, ProvenCosigned, ProvenLeaf
from engine.ledger.merkle import prove_inclusion
from engine.ledger.notes import NoteError, read_note
from engine.ledger.signing import Entry, PublicKey, key_id
from engine.schema import quoted
from engine.store.reading import Reader
from engine.store.tree import DamagedTreeError

_CANDIDATES_SHOWN = 3


def read_id_prefix(id_or_prefix: str) -> str:
    """A round ID, or its first digits, in small letters. Anything else is refused."""
    prefix = id_or_prefix.strip().lower()
    if not re.fullmatch("[0-9a-f]{1,32}", prefix):
        raise InputError(
            f"{quoted(id_or_prefix)} is not a round ID; give its 32 hex digits, or the first few."
        )
    return prefix


def find_round(log: Reader, id_or_prefix: str) -> str:
    """The ID of the one round that starts with these digits."""
    prefix = read_id_prefix(id_or_prefix)
    found = log.round_ids_starting(prefix, limit=_CANDIDATES_SHOWN + 1)
    if not found:
        raise NotFoundError(f"No round in this log has the ID {prefix}; `audit rounds` lists them.")
    if len(found) > 1:
        more = ", ..." if len(found) > _CANDIDATES_SHOWN else ""
        candidates = ", ".join(found[:_CANDIDATES_SHOWN]) + more
        raise InputError(f"Several rounds start with {prefix} ({candidates}); give more digits.")
    return found[0]


def replay_round(
    log: Reader,
    id_or_prefix: str,
    root_key: PublicKey | None,
    receipts: Sequence[Entry] = (),
    witness_keys: Sequence[WitnessKey] = (),
) -> Replay:
    """The result of replaying one round of the log, and checking it against any receipts."""
    round_id = find_round(log, id_or_prefix)
    result = replay(_evidence(log, round_id), root_key, receipts, witness_keys)
    result.check_listing(log.summaries([round_id]).get(round_id))
    return result


def bundle_round(log: Reader, id_or_prefix: str) -> Bundle:
    """A bundle with all that is needed to check one round away from the log."""
    evidence = _evidence(log, find_round(log, id_or_prefix))
    if evidence.proofs is None:
        raise UnavailableError(
            "No checkpoint covers this round yet; run `audit log checkpoint` to sign one."
        )
    leaves = {
        entry: ProvenLeaf(**asdict(documents.leaf_of(entry)), proof=tuple(map(bytes.hex, proof)))
        for entry, proof in evidence.proofs.by_entry
    }
    keys = _keys_needed(evidence, evidence.proofs.checkpoint)
    context = [leaves[entry] for entry in (*keys, *evidence.rules.values()) if entry in leaves]
    steps = tuple(leaves[entry] for entry in evidence.entries)
    checkpoint = evidence.proofs.checkpoint
    witnessed = tuple(
        ProvenCosigned(note, tuple(map(bytes.hex, proof)))
        for note, proof in evidence.proofs.cosigned
    )
    version = documents.COSIGNED_VERSION if witnessed else documents.FIRST_VERSION
    return Bundle("cutcard-bundle", version, checkpoint, tuple(context), steps, witnessed)


def _evidence(log: Reader, round_id: str) -> RoundEvidence:
    entries, key_entries = log.entries([round_id]).get(round_id, []), log.key_entries()
    digest = (heading_of(entries[0].body).rules_digest if entries else None) or ""
    rules = {digest: entry} if (entry := log.rules(digest)) else {}
    proofs = _proofs(log, entries, [*key_entries, *rules.values()])
    return RoundEvidence(round_id, entries, key_entries, rules, proofs)


def _proofs(log: Reader, entries: Sequence[Entry], context: Sequence[Entry]) -> Proofs | None:
    """A damaged tree gives proofs that fail, so that replay still tells the round."""
    if (note := log.tree.newest_checkpoint()) is None:
        return None
    try:
        size = read_note(note).checkpoint.size
    except NoteError:
        return Proofs(note, [])
    covered = {
        each: each.index
        for each in (*context, *entries)
        if each.index is not None and each.index < size
    }
    if not entries or any(entry not in covered for entry in entries):
        return None
    try:
        hash_of = log.tree.hash_of
        return Proofs(
            note,
            [(each, prove_inclusion(hash_of, at, size)) for each, at in covered.items()],
            dating_proofs(log, [covered[entry] for entry in entries], size),
        )
    except DamagedTreeError:
        return Proofs(note, [(entry, []) for entry in covered])


def _keys_needed(evidence: RoundEvidence, checkpoint: str) -> list[Entry]:
    """Each genesis, and the records of the keys that signed the receipts and the checkpoint."""
    used = {entry.key_id for entry in evidence.entries}

    def is_needed(entry: Entry) -> bool:
        try:
            record = records.decode(entry.body)
            if not isinstance(record, records.Key):
                return True
            public_key = bytes.fromhex(record.statement.public_key)
            return key_id(public_key) in used or read_note(checkpoint).is_signed_by(public_key)
        except ValueError:
            return True  # so that whoever checks the bundle sees the damage too

    return list(filter(is_needed, evidence.key_entries))
