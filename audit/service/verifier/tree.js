// The signed checkpoint (a C2SP note), and inclusion in its tree (RFC 6962).

const NOTE = /^(([!-*,-~]{1,200})\n(0|[1-9]\d{0,14})\n(\S{43}=)\n)\n([^]+)\n$/;
const SIGNATURE_LINE = /^\u2014 ([^\s+\x00-\x1f]+) (\S+)$/;
const LONGEST_NOTE = 2 ** 17;

const leafHash = (leaf) => sha256([0x00], utf8(leaf.record));
const nodeHash = (left, right) => sha256([0x01], left, right);

function readNote(note) {
  const [, text, origin, size, root, lines] = (note.length <= LONGEST_NOTE && NOTE.exec(note)) || [];
  if (!text) throw new Malformed("it should hold the log's name, its size, its root hash and signatures");
  const signatures = lines.split("\n").map(readSignatureLine);
  return { text, origin, size: Number(size), root: toHex(fromBase64(root)), signatures };
}

function readSignatureLine(line) {
  const [, name, encoded] = SIGNATURE_LINE.exec(line) ?? [];
  if (!name) throw new Malformed("its signature lines are malformed");
  const signed = fromBase64(encoded);
  return { name, id: toHex(signed.slice(0, 4)), signed };
}

/** Other keys' lines are passed over, but all that claim to be this key's must hold. */
async function isNoteSignedBy(publicKey, { text, origin, signatures }) {
  const keyId = await noteKeyId(origin, publicKey);
  const claimed = signatures.filter(({ name, id }) => name === origin && id === keyId);
  const checks = claimed.map(({ signed }) => isSignedBy(publicKey, utf8(text), signed.slice(4)));
  return claimed.length > 0 && (await Promise.all(checks)).every(Boolean);
}

/** A bundle's checkpoint, if a key that was allowed to sign it did. */
async function openCheckpoint({ checkpoint, mayBeCosigned }, register) {
  const note = readOr(Mismatch, "The checkpoint is malformed", () => readNote(checkpoint));
  demand(
    mayBeCosigned || note.signatures.length === 1,
    "The checkpoint is malformed: in a bundle of version 1 it has one signature.",
  );
  for (const { purpose, origin, publicKey, retiredFrom } of register.keys.values()) {
    const isForThis = purpose === "checkpoint" && origin === note.origin;
    if (isForThis && (await isNoteSignedBy(publicKey, note))) {
      demand(note.size <= retiredFrom, "The checkpoint was signed by a key that had been retired.");
      return note;
    }
  }
  throw new Mismatch("The checkpoint was not signed by a checkpoint key of this log.");
}

/** The root that a path leads to, or null if it has the wrong length. Sizes pass 32 bits. */
async function rootFromPath(hash, index, size, path) {
  if (size === 1) return path.length ? null : hash;
  if (!path.length) return null;
  let split = 1;
  while (2 * split < size) split *= 2;
  const [sibling, below] = [path.at(-1), path.slice(0, -1)];
  if (index < split) {
    const left = await rootFromPath(hash, index, split, below);
    return left && nodeHash(left, sibling);
  }
  const right = await rootFromPath(hash, index - split, size - split, below);
  return right && nodeHash(sibling, right);
}

async function checkInclusion(bundle, { size, root }) {
  const rulesThenRound = bundle.rules ? [bundle.rules, ...bundle.round] : bundle.round;
  const leaves = [...bundle.keys, ...rulesThenRound];
  for (const leaf of leaves) {
    const { index, proof } = leaf;
    const reached =
      index < size && (await rootFromPath(await leafHash(leaf), index, size, proof.map(fromHex)));
    demand(
      reached && toHex(reached) === root,
      `The record at index ${index} does not lead, through its proof, to the hash that the checkpoint signs.`,
    );
  }
  const ascends = (run) => run.every((leaf, at) => at === 0 || run[at - 1].index < leaf.index);
  const areDistinct = new Set(leaves.map((leaf) => leaf.index)).size === leaves.length;
  demand(
    areDistinct && ascends(bundle.keys) && ascends(rulesThenRound),
    "The records are repeated, or are not in the order that the log has them in.",
  );
}
