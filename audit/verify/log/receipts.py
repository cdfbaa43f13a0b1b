"""Looks for the records of players' receipts as a log passes."""

from collections import defaultdict
from collections.abc import Sequence

from audit.verdict import Verdict
from audit.verify.heading import heading_of
from audit.verify.log.result import Finding, LogResult
from audit.verify.mismatch import MismatchError
from audit.verify.receipts import is_contradicted, not_in_the_log, open_receipt
from engine.errors import UnsupportedError
from engine.ledger.keys import Register
from engine.ledger.signing import Entry

_CHECK = "player's receipts"


class ReceiptSearch:
    """Collects the records of the rounds that players' receipts name, and compares the two."""

    def __init__(self, receipts: Sequence[Entry]) -> None:
        self._receipts = receipts
        self._wanted = {heading_of(receipt.body).round for receipt in receipts}
        self._logged: defaultdict[str, list[Entry]] = defaultdict(list)

    def add(self, round_id: str, entry: Entry) -> None:
        """Keep a logged record if some receipt is for its round."""
        if round_id in self._wanted:
            self._logged[round_id].append(entry)

    def report(self, result: LogResult, register: Register, complete_before: float) -> None:
        """Report each receipt that cannot be verified, or whose record was not found.

        The data is known to hold every record dated before `complete_before`.
        """
        for receipt in self._receipts:
            round_id = heading_of(receipt.body).round
            try:
                record = open_receipt(register, receipt)
            except MismatchError as mismatch:
                result.report(Finding(_CHECK, round_id, str(mismatch)), is_foreign=True)
                continue
            except UnsupportedError as newer:
                result.report(Finding(_CHECK, round_id, str(newer), Verdict.INSUFFICIENT))
                continue
            logged = self._logged[record.round]
            if any(entry.body == receipt.body for entry in logged):
                continue
            if record.time < complete_before or is_contradicted(record, logged):
                result.report(Finding(_CHECK, round_id, not_in_the_log(record)))
            else:
                detail = (
                    "This file does not hold the record for one of the player's receipts. The "
                    "record may lie outside the file's period, or it may have been deleted; check "
                    "the receipt against the whole log as it is now."
                )
                result.report(Finding(_CHECK, round_id, detail, Verdict.INSUFFICIENT))
