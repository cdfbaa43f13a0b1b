"""The keys of a log, as its `genesis` and `key` records state them. No signature is checked."""

from collections.abc import Iterable
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from engine.ledger.notes import Note
from engine.ledger.records import Genesis, Key, Purpose
from engine.ledger.signing import PublicKey, key_id


class LoggedKey(Struct, frozen=True):
    """A working key that the log names: what it may sign, and from which record it is retired."""

    purpose: Purpose
    origin: str
    public_key: PublicKey
    retired_from: int | None

    def may_sign_record(self, index: int | None) -> bool:
        """Whether the record at this index comes before any retirement of the key.

        A record that has no index yet will come after any retirement.
        """
        return self.retired_from is None or (index is not None and index < self.retired_from)

    def may_sign_tree(self, size: int) -> bool:
        """Whether the key may sign a checkpoint of `size` records."""
        return self.may_sign_record(size - 1)


class Register(Struct, frozen=True):
    """A log's root key, origins and working keys."""

    root_key: PublicKey = b""
    origins: tuple[str, ...] = ()  # each restore adds one
    keys: dict[str, LoggedKey] = {}  # by key ID, the oldest first

    @classmethod
    def of(cls, records: Iterable[Genesis | Key]) -> Self:
        """The register that these records give, taken in order."""
        register = cls()
        for record in records:
            register = register.after(record)
        return register

    @property
    def origin(self) -> str:
        """The log's current origin."""
        return self.origins[-1]

    def after(self, record: Genesis | Key) -> Self:
        """A new register that also takes this record into account."""
        if isinstance(record, Genesis):
            root_key = self.root_key or bytes.fromhex(record.root_key)
            return replace(self, root_key=root_key, origins=(*self.origins, record.origin))
        statement = record.statement
        public_key = bytes.fromhex(statement.public_key)
        key = LoggedKey(statement.purpose, statement.origin, public_key, statement.retired_from)
        if known := self.keys.get(key_id(public_key)):
            # A retirement can be brought forward, but never undone.
            ends = [each.retired_from for each in (known, key) if each.retired_from is not None]
            key = replace(known, retired_from=min(ends, default=None))
        return replace(self, keys={**self.keys, key_id(public_key): key})

    def for_purpose(self, purpose: Purpose) -> dict[str, LoggedKey]:
        """The keys for one purpose, retired or not, by key ID."""
        return {name: key for name, key in self.keys.items() if key.purpose == purpose}

    def has_signed(self, note: Note) -> bool:
        """Whether any checkpoint key, retired or not, signed the note."""
        keys = self.for_purpose("checkpoint").values()
        return any(note.is_signed_by(key.public_key) for key in keys)

    def active(self, purpose: Purpose) -> LoggedKey | None:
        """The newest key for this purpose that is not retired, if there is one."""
        usable = [key for key in self.for_purpose(purpose).values() if key.retired_from is None]
        return usable[-1] if usable else None
