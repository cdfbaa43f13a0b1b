"""A witness on a loopback port, written from C2SP's tlog-witness and RFC 9162, that can misbehave.

It shares no code with the product.
"""

import threading
from base64 import b64decode, b64encode
from contextlib import contextmanager, suppress
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey


class Cosigner:
    """A witness's key, which follows from its name unless another `secret` is given."""

    def __init__(self, name, secret=None):
        self.name = name
        self._private = Ed25519PrivateKey.from_private_bytes(
            sha256((secret or name).encode()).digest()
        )
        typed = b"\x04" + self._private.public_key().public_bytes_raw()
        self._id = sha256(name.encode() + b"\n" + typed).digest()[:4]
        self.key = f"{name}+{self._id.hex()}+{b64encode(typed).decode()}"

    def line(self, body, seconds, claimed_seconds=None):
        signature = self._private.sign(f"cosignature/v1\ntime {seconds}\n{body}".encode())
        signed = self._id + (claimed_seconds or seconds).to_bytes(8, "big") + signature
        return f"\N{EM DASH} {self.name} {b64encode(signed).decode()}\n"


class Witness(Cosigner):
    """`fault` names a way to misbehave, and `reply` is a status and body to give in any case."""

    def __init__(self, name, clock):
        super().__init__(name)
        self.clock, self.skew_seconds = clock, 0
        self.fault = self.reply = self.url = None
        self.log_keys, self.seen, self.requests = {}, {}, []
        self.was_asked, self.released = threading.Event(), threading.Event()
        self._lock = threading.Lock()

    @property
    def options(self):
        return "--witness", self.url, "--witness-key", self.key

    def trust(self, verifier_key):
        origin, key_id, typed = verifier_key.split("+", 2)
        public_key = Ed25519PublicKey.from_public_bytes(b64decode(typed)[1:])
        self.log_keys.setdefault(origin, {})[bytes.fromhex(key_id)] = public_key

    def add_checkpoint(self, request):
        head, body, signatures = request.split("\n\n")
        old, *proof = head.split("\n")
        origin, size, root = body.split("\n")
        old, size, root, body = (
            int(old.removeprefix("old ")),
            int(size),
            b64decode(root),
            body + "\n",
        )
        if origin not in self.log_keys:
            return 404, "unknown log\n"
        if not self._is_signed(origin, body, signatures):
            return 403, "invalid signature\n"
        if old > size or len(proof) > 63:
            return 400, "invalid input\n"
        with self._lock:
            seen_size, seen_root = self.seen.get(origin, (0, None))
            if old != seen_size:
                return 409, f"{seen_size}\n"
            if old == size and root != seen_root:
                return 409, f"{seen_size}\n"
            if not _is_consistent(old, seen_root, size, root, [*map(b64decode, proof)]):
                return 422, "bad consistency proof\n"
            self.seen[origin] = size, root
        return 200, self._cosign(body, size)

    def _cosign(self, body, size):
        seconds = self.clock() // 1000 + self.skew_seconds
        match self.fault:
            case "wrong key":
                return Cosigner(self.name, "another secret").line(body, seconds)
            case "bad signature":
                return self.line(body, seconds, claimed_seconds=seconds + 1)
            case "wrong size":
                return self.line(body.replace(f"\n{size}\n", f"\n{size + 1}\n"), seconds)
            case "endless time":
                return self.line(body, 2**63 - 1)
            case "other lines too":
                others = [Cosigner(f"other-{each}").line(body, seconds) for each in range(16)]
                return "".join([*others, self.line(body, seconds)])
        return self.line(body, seconds)

    def _is_signed(self, origin, body, signatures):
        for line in signatures.splitlines():
            _dash, name, encoded = line.split(" ")
            signed = b64decode(encoded)
            if name == origin and (key := self.log_keys[origin].get(signed[:4])):
                with suppress(InvalidSignature):
                    key.verify(signed[4:], body.encode())
                    return True
        return False


def _is_consistent(first, first_hash, second, second_hash, path):
    """RFC 9162, section 2.1.4.2."""
    if first in (0, second) or not path:
        return first in (0, second) and not path
    if first & (first - 1) == 0:
        path = [first_hash, *path]
    fn, sn = first - 1, second - 1
    while fn & 1:
        fn, sn = fn >> 1, sn >> 1
    fr = sr = path[0]
    for each in path[1:]:
        if sn == 0:
            return False
        if fn & 1 or fn == sn:
            fr, sr = (sha256(b"\x01" + each + right).digest() for right in (fr, sr))
            while fn and not fn & 1:
                fn, sn = fn >> 1, sn >> 1
        else:
            sr = sha256(b"\x01" + sr + each).digest()
        fn, sn = fn >> 1, sn >> 1
    return (fr, sr, sn) == (first_hash, second_hash, 0)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        witness = self.server.witness
        request = self.rfile.read(int(self.headers["Content-Length"])).decode()
        witness.requests.append(request)
        witness.was_asked.set()
        with suppress(OSError):  # the log has hung up
            self._answer(witness, request)

    def _answer(self, witness, request):
        match witness.fault:
            case "down":
                return
            case "silent":
                witness.released.wait()
            case "slow head" | "slow body" | "huge":
                head = b"HTTP/1.0 200 OK\r\nPadding: "
                self.wfile.write(head if witness.fault == "slow head" else head + b"\r\n\r\n")
                while not witness.released.wait(0.01):
                    self.wfile.write(b"x" * (2**20 if witness.fault == "huge" else 1))
                return
        is_known = self.path == "/prefix/add-checkpoint"
        status, text = witness.reply or (witness.add_checkpoint(request) if is_known else (404, ""))
        self.send_response(status)
        self.send_header("Content-Type", "text/x.tlog.size" if status == 409 else "text/plain")
        self.send_header("Content-Length", len(text.encode()))
        self.send_header("Location", f"{witness.url}/add-checkpoint")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_arguments):
        """Standard error belongs to the command under test."""


@contextmanager
def running_witness(casino, name="witness.example/one"):
    """A witness that knows the casino's log, and reads its clock."""
    witness = Witness(name, lambda: casino.now)
    origin = casino.dealer.register.origin
    typed = b"\x01" + casino.signer("checkpoint").public_key
    key_id = sha256(origin.encode() + b"\n" + typed).hexdigest()[:8]
    witness.trust(f"{origin}+{key_id}+{b64encode(typed).decode()}")
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.witness, witness.url = witness, f"http://127.0.0.1:{server.server_port}/prefix"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield witness
        finally:
            witness.released.set()
            server.shutdown()
            thread.join()


def open_witness(casino):
    """For `pytest.fixture`."""
    with running_witness(casino) as witness:
        yield witness
