"""A bundle as evidence, and the check that ties evidence to a signed tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from audit.verify.dating import check_extends, has_further_lines, read_cosigned
from audit.verify.heading import heading_of
from audit.verify.mismatch import MismatchError
from audit.verify.trust import open_checkpoint
from engine.ledger.documents import COSIGNED_VERSION, Bundle
from engine.ledger.keys import Register
from engine.ledger.merkle import ProofError, check_inclusion, leaf_hash
from engine.ledger.notes import Checkpoint, read_note
from engine.ledger.signing import Entry


@dataclass(frozen=True)
class Proofs:
    """A signed checkpoint, and each entry's proof of inclusion in its tree."""

    checkpoint: str
    by_entry: Sequence[tuple[Entry, Sequence[bytes]]]
    cosigned: Sequence[tuple[str, Sequence[bytes]]] = ()  # notes, with their consistency proofs
    may_be_cosigned: bool = False  # whether the checkpoint may have lines other than the log's

    @property
    def has_cosignatures(self) -> bool:
        return bool(self.cosigned) or has_further_lines(self.checkpoint)


@dataclass(frozen=True)
class RoundEvidence:
    """The bytes that a round is judged on."""

    round_id: str
    entries: Sequence[Entry]
    key_entries: Sequence[Entry]
    rules: Mapping[str, Entry]
    proofs: Proofs | None = None  # None until a checkpoint covers the round
    may_be_stale: bool = False  # a copy, since which an open round may have gone on


def evidence_in(bundle: Bundle) -> RoundEvidence:
    """A bundle's contents, sorted into round, keys, rules and proofs. Nothing is checked."""
    entries, context = ([leaf.entry() for leaf in part] for part in (bundle.round, bundle.context))
    opening = heading_of(entries[0].body)
    # Anything else in the context must pass for a key, so nothing there goes unverified.
    rules = [each for each in context if heading_of(each.body).type == "rules"][:1]
    leaves = (*bundle.context, *bundle.round)
    return RoundEvidence(
        opening.round or "unknown",
        entries,
        key_entries=[entry for entry in context if entry not in rules],
        rules={opening.rules_digest or "": rules[0]} if rules else {},
        proofs=Proofs(
            bundle.checkpoint,
            [(leaf.entry(), [bytes.fromhex(each) for each in leaf.proof]) for leaf in leaves],
            [(each.cosigned, [*map(bytes.fromhex, each.proof)]) for each in bundle.witnessed],
            may_be_cosigned=bundle.version >= COSIGNED_VERSION,
        ),
        may_be_stale=True,
    )


def check_proofs(register: Register, evidence: RoundEvidence, proofs: Proofs) -> Checkpoint:
    """The checkpoint, once the round's records, keys and rules are proved to be in its tree.

    Raises MismatchError if the log did not sign it, if anyone else did in a bundle of version 1, if
    a proof fails, or if records are repeated or out of order.
    """
    checkpoint = open_checkpoint(register, proofs.checkpoint)
    if len(read_note(proofs.checkpoint).signatures) > 1 and not proofs.may_be_cosigned:
        raise MismatchError(
            "The checkpoint carries a second signature, which a bundle of this version may not "
            "have and which cannot be verified."
        )
    for entry, proof in proofs.by_entry:
        try:
            index = -1 if entry.index is None else entry.index
            check_inclusion(leaf_hash(entry.body), index, checkpoint.size, proof, checkpoint.root)
        except ProofError as error:
            kind = heading_of(entry.body).type[:20] or "unreadable"
            raise MismatchError(
                f"The {kind} record at index {entry.index} is not among the records that the "
                f"signed checkpoint covers: {error}."
            ) from None
    indexes = [entry.index for entry, _proof in proofs.by_entry]
    in_order = [*evidence.rules.values(), *evidence.entries], evidence.key_entries
    pairs = [(earlier.index, later.index) for part in in_order for earlier, later in pairwise(part)]
    is_ordered = all(later is None or (earlier or 0) < later for earlier, later in pairs)
    if len(set(indexes)) < len(indexes) or not is_ordered:
        raise MismatchError(
            "The round's records are repeated, or are not in the order in which the signed log "
            "holds them."
        )
    for text, proof in proofs.cosigned:
        check_extends(register, checkpoint, read_cosigned(text).checkpoint, proof)
    return checkpoint
