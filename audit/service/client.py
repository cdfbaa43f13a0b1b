"""A client for an operator's backend. Copy this file: it needs only the `cryptography` package.

    client = Client("https://cutcard.example.com", token, root_key)
    step = client.open("blackjack-classic", {"seats": [100]}, player="a1b2")
    wallet.apply(step.money)
    step = client.deal(step)
    wallet.apply(step.money)
    while step.actions:
        step = client.act(step, "stand")
        wallet.apply(step.money)

`client.money(cursor)` follows the log for what no reply brings, such as voids and timeouts.

Every receipt is checked against the root key, and `money` comes from the signed records alone.
Whether the cards and pays were right is for `audit replay` to say. A request that gets no answer
is repeated, which is always safe. Use one client in each thread.
"""

import base64
import hashlib
import http.client
import json
import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

_RECEIPT_TYPE = "application/vnd.cutcard.record+json"
_KEY_TYPE = "application/vnd.cutcard.key+json"
_MAX_REPLY_BYTES = 8 * 2**20
_WORTH_REPEATING = (429, 500, 502, 503, 504)
_ENDINGS = {"close": "closed", "void": "void", "frozen": "frozen"}
_VERSIONS = (1, 2)  # of records
_TYPES = ("genesis", "key", "rules", "open", "deal", "action", *_ENDINGS)
_ORDER = "open( void| frozen| deal( action)*( close| frozen)?)?"


class RefusedError(Exception):
    """The server refused, and the step was not taken. After a `conflict`, resume the round."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


class NoAnswerError(Exception):
    """The step may or may not have been taken. Repeat it later, or resume the round."""


class ReceiptError(Exception):
    """The reply is not what the log's keys signed, or not what was asked. Stop playing."""


class Money(NamedTuple):
    """What one step takes from the player's wallet and pays to it, in minor units."""

    key: str  # apply each key once
    take: int
    pay: int


@dataclass(frozen=True)
class Step:
    """A round after one request, with its receipt already checked."""

    round_id: str
    status: str
    money: list[Money]
    records: list[str]  # all of the round's so far
    receipt: dict[str, Any]  # keep it: it is the player's proof
    # For display. The server does not sign these, but they follow from the records.
    hands: list[dict[str, Any]]
    actions: list[str]
    seed: bytes | None = field(default=None, repr=False)  # between opening and dealing
    boards: list[dict[str, Any]] = field(default_factory=list)  # for display, as `hands` is


class Movement(NamedTuple):
    """The money of one step, with its place in the log and whose it is."""

    key: str  # as in `Money`
    take: int
    pay: int
    position: int
    round_id: str
    type: str  # "open", "action", "close" or "void"
    player: str
    currency: str
    mode: str  # a "demo" round moves no real money


class MoneyPage(NamedTuple):
    """All the money in a run of the log's records, which is proved to have none left out."""

    movements: list[Movement]
    frozen: list[str]  # the rounds that a restore ended, with no pay
    start: int  # the position of the run's first record
    next: str  # the cursor: store it together with the movements
    more: bool  # false once the reader has caught up


class Connection:
    """JSON over HTTP, repeated until it is answered or `patience` seconds have passed."""

    def __init__(self, url: str, token: str | None, patience: float = 30) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("The server's address must start with http:// or https://.")
        is_secure = parts.scheme == "https"
        kind = http.client.HTTPSConnection if is_secure else http.client.HTTPConnection
        self._http = kind(parts.hostname, parts.port, timeout=max(patience, 30))
        self._prefix, self._patience = parts.path.rstrip("/"), patience
        self._headers = {"Content-Type": "application/json"}
        self._headers |= {"Authorization": f"Bearer {token.strip()}"} if token else {}

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, **query: object) -> bytes:
        given = {name: value for name, value in query.items() if value is not None}
        return self._request("GET", f"{path}?{urlencode(given)}" if given else path, None)

    def post(self, path: str, **body: object) -> bytes:
        return self._request("POST", path, json.dumps(body).encode())

    def _request(self, method: str, path: str, body: bytes | None) -> bytes:
        give_up, pause, is_in_doubt = time.monotonic() + self._patience, 0.02, False
        while True:
            try:
                self._http.request(method, self._prefix + path, body, self._headers)
                response = self._http.getresponse()
                content = response.read(_MAX_REPLY_BYTES)
                if response.length or response.read(1):
                    raise http.client.HTTPException("the reply was cut short, or is too long")
                if response.status == 200:
                    return content
                cause: Exception = _refusal(response.status, content)
                if is_in_doubt and method == "POST" and response.status in (401, 403):
                    doubt = "An earlier attempt got no clear answer, and may have been carried out."
                    raise NoAnswerError(f"{doubt} {cause}") from cause
                if response.status not in _WORTH_REPEATING:
                    raise cause
                is_in_doubt |= response.status >= 500
            except (OSError, http.client.HTTPException) as error:
                self._http.close()
                cause, is_in_doubt = error, True
            if time.monotonic() + pause > give_up:
                raise NoAnswerError(str(cause)) from cause
            time.sleep(pause)
            pause = min(2 * pause, 1)


class Client:
    """Plays rounds on a cutcard service, and checks every receipt against the root key."""

    def __init__(self, url: str, token: str, root_key: str, patience: float = 30) -> None:
        """Takes the root key that `audit keys root` prints. Never take it from the server."""
        if not (key := re.fullmatch(r"cutcard-root\+\w{8}\+([\w+/]{44})", root_key.strip())):
            raise ValueError("This is not a root key. Give the text that `audit keys root` prints.")
        self._root = Ed25519PublicKey.from_public_bytes(base64.b64decode(key[1])[1:])
        self._server = Connection(url, token, patience)
        self._keys: dict[str, dict[str, Ed25519PublicKey]] = {"receipt": {}, "checkpoint": {}}
        self._digests: dict[str, str] = {}

    def close(self) -> None:
        self._server.close()

    def open(
        self,
        game: str,
        bet: Mapping[str, object],
        player: str,
        channel: str = "web",
        mode: str = "real",
        *,
        seed: bytes | None = None,
        commitment: str | None = None,
    ) -> Step:
        """Places a bet, and returns the round before its deal.

        To relay a player's own seed, give its `commitment` here and the seed to `deal`. Otherwise a
        seed is made. Give a stored `seed` to be able to repeat this after a crash: the round is
        then found, even if the game has new rules or is no longer on offer.
        """
        is_relayed = commitment is not None
        if commitment is None:
            seed = seed or os.urandom(32)
            commitment = commit(seed)
        terms: dict[str, object] = {
            "client_commitment": commitment,
            "bet": json.loads(json.dumps(dict(bet))),
            "player": player,
            "channel": channel,
            "mode": mode,
            "client_seed_by": "player" if is_relayed else "operator",
        }
        try:
            reply = self._open_on_offer(game, terms)
        except RefusedError as refusal:
            may_be_a_repeat = refusal.code in ("conflict", "not_found")
            if not (may_be_a_repeat and (digest := self._rules_opened_under(game, commitment))):
                raise
            terms["rules_digest"] = digest
            reply = self._server.post("/v1/rounds", **terms)
        return self._checked(reply, [], "open", terms, seed)

    def deal(self, opened: Step, seed: bytes | None = None) -> Step:
        """Reveals the client seed, and returns the round with its first cards, or its result."""
        seed = seed or opened.seed
        if seed is None:
            raise ValueError("This step does not hold the client seed. Give it as `seed`.")
        reply = self._server.post(f"/v1/rounds/{opened.round_id}/deal", client_seed=seed.hex())
        return self._checked(
            reply, opened.records[:1], "deal( close)?", {"client_seed": seed.hex()}
        )

    def act(self, last: Step, action: str) -> Step:
        """Takes one of `last.actions`, and returns the round after it."""
        path = f"/v1/rounds/{last.round_id}/actions"
        reply = self._server.post(path, seq=len(last.records), action=action)
        asked = {"action": action, "by": "player"}
        return self._checked(reply, last.records, "action( close)?", asked)

    def resume(self, round_id: str, last: Step | None = None) -> Step:
        """The whole round, with all its money. It must extend `last`, if that is given."""
        reply = self._server.post(f"/v1/rounds/{quote(round_id, safe='')}/resume")
        step = self._checked(reply, [], _ORDER, {"round": round_id}, last.seed if last else None)
        if last and step.records[: len(last.records)] != last.records:
            raise ReceiptError("The server's round lacks or changes a step that it signed earlier.")
        return step

    def open_rounds(self, player: str) -> list[str]:
        """The IDs of the player's unfinished rounds, the oldest first."""
        listed = json.loads(self._server.get("/v1/open-rounds", player=player))
        return [each["round_id"] for each in listed["rounds"]]

    def bundle(self, round_id: str) -> bytes:
        """A finished round's bundle, for its player to check with the verifier page or replay."""
        return self._server.get(f"/v1/rounds/{quote(round_id, safe='')}/bundle")

    def money(
        self, after: str | None = None, *, limit: int | None = None, rewind: bool = False
    ) -> MoneyPage:
        """The next page of every stake, pay and refund. `after` is the last page's `next`.

        If a restore lost records that were read, the refusal is `log_restored`. Then `rewind`
        goes back to the last position that is sure to be unchanged.
        """
        content = self._server.get("/v1/money", after=after, limit=limit, rewind=rewind or None)
        position, root = (*str(after or 0).split(":"), "")[:2]
        with _as_receipt_errors():
            page = json.loads(content)
            start, texts = page["start"], page["records"]
            end = start + len(texts)
            origin, size, signed_root = self._read_checkpoint(page["checkpoint"])
            tree = _Tree(size, start, texts, page["proof"])
            if not 0 <= start <= end <= size or tree.root(size) != signed_root:
                raise ReceiptError("The page's records do not match the log's signed checkpoint.")
            follows = start == int(position) and root in ("", tree.root(start).hex())
            if not (follows or (rewind and start < int(position))) or start == end < size:
                raise ReceiptError("The page does not continue from where the last one ended.")
            records = [json.loads(text) for text in texts]
            openings = [json.loads(self._signed_record(each)) for each in page["openings"]]
            return MoneyPage(
                movements=_movements(start, records, openings),
                frozen=[each["round"] for each in records if each["type"] == "frozen"],
                start=start,
                next=f"{end}:{tree.root(end).hex()}:{origin}",
                more=end < size,
            )

    def _open_on_offer(self, game: str, terms: dict[str, object]) -> bytes:
        """Opens a round under the game's present rules, whose digest is added to `terms`."""
        terms["rules_digest"] = self._rules_digest(game)
        try:
            return self._server.post("/v1/rounds", **terms)
        except RefusedError as refusal:
            # The game's rules may have changed since they were fetched.
            if refusal.code != "bad_request" or not self._digests.pop(game, None):
                raise
        terms["rules_digest"] = self._rules_digest(game)
        return self._server.post("/v1/rounds", **terms)

    def _rules_opened_under(self, game: str, commitment: str) -> str | None:
        """The rules digest of the round with this commitment, if there is one of this game."""
        origin = json.loads(self._server.get("/v1/keys"))["origin"]
        try:
            found = self.resume(_round_id(origin, commitment))
        except RefusedError as refusal:
            if refusal.code != "not_found":
                raise
            return None
        digest: str = json.loads(found.records[0])["rules_digest"]
        rules = json.loads(self._server.get(f"/v1/rules/{digest}"))
        if _hash("rules", _canonical(rules)) != digest:
            raise ReceiptError(
                "The server sent rules that are not the ones the round was opened with."
            )
        return digest if rules["game"] == game else None

    def _rules_digest(self, game: str) -> str:
        """The digest of the game's rules. Giving a digest in place of an id pins the rules."""
        if len(game) == 64 and set(game) <= set("0123456789abcdef"):
            return game
        if game not in self._digests:
            offer = json.loads(self._server.get(f"/v1/games/{quote(game, safe='')}"))
            if offer["rules"]["game"] != game:
                raise ReceiptError("The server offered the rules of another game.")
            self._digests[game] = _hash("rules", _canonical(offer["rules"]))
        return self._digests[game]

    def _checked(
        self,
        content: bytes,
        earlier: list[str],
        types: str,
        asked: Mapping[str, object],
        seed: bytes | None = None,
    ) -> Step:
        """The reply as a step, once its receipt and its records have been checked.

        `types` is a pattern for the new records, and `asked` is what the first must say.
        """
        with _as_receipt_errors():
            reply = json.loads(content)
            texts = [*earlier, *reply["records"]]
            if self._signed_record(reply["receipt"]) != reply["records"][-1].encode():
                raise ReceiptError("The receipt does not sign the last record of the reply.")
            records = [json.loads(text) for text in texts]
            _check_round(texts, records)
            new = records[len(earlier) :]
            is_as_asked = all(new[0].get(name) == value for name, value in asked.items())
            if not (is_as_asked and _are(types, new)):
                raise ReceiptError(
                    "The step that the dealer signed is not the one that was requested."
                )
            return Step(
                round_id=records[0]["round"],
                status=_ENDINGS.get(records[-1]["type"], "open"),
                money=[money for record in new if (money := _money(record))],
                records=texts,
                receipt=reply["receipt"],
                hands=reply["hands"],
                actions=reply["turn"]["actions"] if reply["turn"] else [],
                seed=seed,
                boards=reply.get("boards", []),
            )

    def _signed_record(self, receipt: Mapping[str, Any]) -> bytes:
        """The record in a receipt, once its signature has been checked."""
        payload = base64.b64decode(receipt["payload"])
        if receipt["payloadType"] != _RECEIPT_TYPE:
            raise ReceiptError("The receipt signs something that is not a record of the log.")
        # Others may have signed it too. Their signatures are passed over.
        keys, signatures = self._keys["receipt"], receipt["signatures"]
        if not any(each.get("keyid") in keys for each in signatures):
            self._load_keys()
        if not (ours := [each for each in signatures if each.get("keyid") in keys]):
            raise ReceiptError("The receipt was not signed by a key that your root key has signed.")
        for each in ours:
            keys[each["keyid"]].verify(base64.b64decode(each["sig"]), _dsse(_RECEIPT_TYPE, payload))
        return payload

    def _read_checkpoint(self, note: str) -> tuple[str, int, bytes]:
        """A checkpoint's origin, size and root hash, once its signature has been checked."""
        text, _, lines = note.partition("\n\n")
        origin, size, root = text.split("\n")
        signed = [base64.b64decode(line.split(" ")[2]) for line in lines.splitlines()]
        for is_last_try in (False, True):
            if is_last_try:
                self._load_keys()
            for key, each in product(self._keys["checkpoint"].values(), signed):
                named = f"{origin}\n\x01".encode() + key.public_bytes_raw()
                if hashlib.sha256(named).digest()[:4] == each[:4]:
                    key.verify(each[4:], f"{text}\n".encode())
                    return origin, int(size), base64.b64decode(root)
        raise ReceiptError("The checkpoint was not signed by a key that your root key has signed.")

    def _load_keys(self) -> None:
        """Fetches the keys that the root key vouches for.

        Retired keys are kept, as they signed older steps. Only the log can date a signature.
        """
        for record in map(json.loads, json.loads(self._server.get("/v1/keys"))["records"]):
            if (
                record["type"] == "key"
                and (statement := record["statement"])["purpose"] in self._keys
            ):
                message = _dsse(_KEY_TYPE, _canonical(statement))
                self._root.verify(bytes.fromhex(record["signature"]), message)
                key = bytes.fromhex(statement["public_key"])
                key_id = hashlib.sha256(key).hexdigest()[:16]
                self._keys[statement["purpose"]][key_id] = Ed25519PublicKey.from_public_bytes(key)


class _Tree:
    """The log's Merkle tree (RFC 6962), known from a run of its records and the nodes around it."""

    def __init__(self, size: int, start: int, texts: list[str], proof: list[str]) -> None:
        self._run, self._proof = range(start, start + len(texts)), [*map(bytes.fromhex, proof)]
        self._nodes = {(at, at + 1): _leaf(text) for at, text in enumerate(texts, start)}
        self._node(0, size)  # takes each hash of the proof in turn
        if self._proof:
            raise ValueError("the proof is too long")

    def root(self, size: int) -> bytes:
        """The root of the whole tree, or of the tree that ends at either end of the run."""
        return self._node(0, size) if size else hashlib.sha256().digest()

    def _node(self, start: int, end: int) -> bytes:
        if (start, end) not in self._nodes:
            if self._proof and (end <= self._run.start or start >= self._run.stop):
                node = self._proof.pop(0)
            elif end - start > 1:
                middle = start + (1 << (end - start - 1).bit_length() - 1)
                halves = self._node(start, middle), self._node(middle, end)
                node = hashlib.sha256(b"\x01%b%b" % halves).digest()
            else:
                raise ValueError("the proof is too short")
            if len(node) != 32:
                raise ValueError("a hash has the wrong length")
            self._nodes[start, end] = node
        return self._nodes[start, end]


@contextmanager
def _as_receipt_errors() -> Iterator[None]:
    try:
        yield
    except InvalidSignature:
        raise ReceiptError(
            "A signature is not valid. Check that the root key is this log's."
        ) from None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ReceiptError(f"The reply is malformed ({error!r}).") from None


def commit(seed: bytes) -> str:
    """The commitment to a client seed of 32 random bytes."""
    if len(seed) != 32:
        raise ValueError("A client seed must be exactly 32 bytes long.")
    return _hash("client", seed)


def _check_round(texts: list[str], records: list[dict[str, Any]]) -> None:
    """Checks that the records form one round, and that its seeds match their commitments.

    The last record is signed, and through the chain of hashes so is every other.
    """
    opened, last = records[0], records[-1]
    origin, round_id = opened["origin"].encode(), opened["round"]
    if _round_id(opened["origin"], opened["client_commitment"]) != round_id:
        raise ReceiptError("The round's ID is not the one that its client commitment gives.")
    hashes = [None, *(_leaf(text).hex() for text in texts)]
    for seq, record in enumerate(records):
        if record["v"] not in _VERSIONS:
            raise ReceiptError(f"Step {seq} has a newer format. Copy the newer client.py.")
        if (record["round"], record["seq"], record["prev"]) != (round_id, seq, hashes[seq]):
            raise ReceiptError(f"Step {seq} is not linked to the step before it.")
    if not _are(_ORDER, records):
        raise ReceiptError("The steps are not in an order that the protocol allows.")
    for deal in (each for each in records if each["type"] == "deal"):
        if commit(bytes.fromhex(deal["client_seed"])) != opened["client_commitment"]:
            raise ReceiptError("The client seed is not the one that was committed to.")
    if last["type"] == "void" and last["paid"] != opened["staked"]:
        raise ReceiptError("The refund of a void round does not equal its stake.")
    if last["type"] in ("close", "void"):
        inputs = map(bytes.fromhex, (round_id, opened["rules_digest"], last["server_seed"]))
        if _hash("server", origin, *inputs) != opened["server_commitment"]:
            raise ReceiptError("The server seed is not the one that was committed to.")


def _are(types: str, records: list[dict[str, Any]]) -> bool:
    return bool(re.fullmatch(types, " ".join(record["type"] for record in records)))


def _money(record: dict[str, Any]) -> Money | None:
    take = record["staked"] if record["type"] in ("open", "action") else 0
    is_ending = record["type"] in ("close", "void")
    pay = record["paid"] if is_ending else 0
    if not all(type(amount) is int and amount >= 0 for amount in (take, pay)):
        raise ReceiptError("An amount in a record is negative, or is not a whole number.")
    return Money(f"{record['round']}:{record['seq']}", take, pay) if take or is_ending else None


def _movements(
    start: int, records: list[dict[str, Any]], earlier: list[dict[str, Any]]
) -> list[Movement]:
    """The money in a run of records. `earlier` has the openings that came before the run."""
    opened = {each["round"]: each for each in (*earlier, *records) if each["type"] == "open"}
    movements = []
    for position, record in enumerate(records, start):
        if record["v"] not in _VERSIONS or record["type"] not in _TYPES:
            raise ReceiptError(f"Record {position} has a newer format. Copy the newer client.py.")
        if money := _money(record):
            opening = opened[record["round"]]
            if record["type"] == "void" and money.pay != opening["staked"]:
                raise ReceiptError("The refund of a void round does not equal its stake.")
            whose = opening["player"], opening["currency"], opening["mode"]
            movements.append(Movement(*money, position, record["round"], record["type"], *whose))
    return movements


def _round_id(origin: str, commitment: str) -> str:
    return _hash("round", origin.encode(), bytes.fromhex(commitment))[:32]


def _leaf(text: str) -> bytes:
    return hashlib.sha256(b"\0" + text.encode()).digest()


def _refusal(status: int, content: bytes) -> RefusedError:
    try:
        body = json.loads(content)
        return RefusedError(status, str(body["error"]), str(body["message"]))
    except (ValueError, LookupError, TypeError):
        return RefusedError(status, "http", f"The server answered with HTTP status {status}.")


def _hash(tag: str, *parts: bytes) -> str:
    framed = (
        len(part).to_bytes(2, "big") + part for part in (f"cutcard/v1/{tag}".encode(), *parts)
    )
    return hashlib.sha256(b"".join(framed)).hexdigest()


def _canonical(document: object) -> bytes:
    return json.dumps(document, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def _dsse(payload_type: str, payload: bytes) -> bytes:
    return b"DSSEv1 %d %b %d %b" % (len(payload_type), payload_type.encode(), len(payload), payload)
