// Witnesses' cosignatures (c2sp.org/tlog-cosignature), and the outside time that they give.

const COSIGNING_TAG = 0x04;
const TOLERANCE_MINUTES = 5;
const COSIGNATURE_BYTES = 76; // a key ID, a time and a signature

/** The keys in a text, each once. They are separated by white space. */
async function readWitnessKeys(written) {
  return Promise.all([...new Set(written.match(/\S+/g))].map(readWitnessKey));
}

async function readWitnessKey(text) {
  const lead = `${quoted(text)} is not a witness's key`;
  const [, name, id, encoded] = /^([^+]+)\+([0-9a-f]{8})\+(.{44})$/.exec(text) ?? [];
  if (!name) throw new CannotTell(`${lead}: it should be of the form name+id+key.`);
  const tagged = readOr(CannotTell, lead, () => fromBase64(encoded));
  if (tagged[0] !== COSIGNING_TAG || tagged.length !== 33) {
    throw new CannotTell(`${lead}: it is a key of another type.`);
  }
  if (id !== toHex(await sha256(utf8(`${name}\n`), tagged)).slice(0, 8)) {
    throw new CannotTell(`${lead}: its check digits do not match.`);
  }
  return { name, id, publicKey: tagged.slice(1) };
}

/** The roots of the old tree and of the new one that a consistency proof leads to, or null. */
async function rootsFromProof(old, oldSize, size, proof, isOldWhole = true) {
  if (oldSize === size) {
    const hashes = isOldWhole ? [old, ...proof] : proof;
    return hashes.length === 1 ? [hashes[0], hashes[0]] : null;
  }
  if (!proof.length) return null;
  let split = 1;
  while (2 * split < size) split *= 2;
  const [sibling, below] = [proof.at(-1), proof.slice(0, -1)];
  if (oldSize <= split) {
    const left = await rootsFromProof(old, oldSize, split, below, isOldWhole);
    return left && [left[0], await nodeHash(left[1], sibling)];
  }
  const right = await rootsFromProof(old, oldSize - split, size - split, below, false);
  return right && Promise.all(right.map((hash) => nodeHash(sibling, hash)));
}

/** The notes that witnesses may have signed, once the signed tree is shown to extend each. */
async function readCosigned(bundle, checkpoint, register) {
  if (bundle.mayBeCosigned && !hasCosignatures({ bundle, checkpoint })) {
    throw new CannotTell("This bundle's version says that it holds witnesses' signatures, but it has none.");
  }
  const notes = [checkpoint];
  for (const { cosigned, proof } of bundle.witnessed) {
    const note = readOr(Mismatch, "A cosigned checkpoint is malformed", () => readNote(cosigned));
    demand(register.origins.has(note.origin), "A cosigned checkpoint is of another log.");
    const roots =
      0 < note.size &&
      note.size <= checkpoint.size &&
      (await rootsFromProof(fromHex(note.root), note.size, checkpoint.size, proof.map(fromHex)));
    demand(
      roots && toHex(roots[0]) === note.root && toHex(roots[1]) === checkpoint.root,
      `The cosigned checkpoint of ${note.size} records is not shown to be of this log.`,
    );
    notes.push(note);
  }
  return notes;
}

/** The size and time of each cosignature by one key, in that order. Other keys are passed over. */
async function sightingsBy({ name, id, publicKey }, notes) {
  const sightings = [];
  for (const { text, size, signatures } of notes) {
    for (const { signed } of signatures.filter((line) => line.name === name && line.id === id)) {
      const fault = `The cosignature of ${name} on the checkpoint of ${size} records does not verify.`;
      demand(signed.length === COSIGNATURE_BYTES, fault);
      const seconds = new DataView(signed.buffer).getBigUint64(4);
      const time = Number(seconds) * 1000;
      const message = utf8(`cosignature/v1\ntime ${seconds}\n${text}`);
      demand(time <= LATEST_TIME && (await isSignedBy(publicKey, message, signed.slice(12))), fault);
      sightings.push({ size, time });
    }
  }
  return sightings.sort((one, other) => one.size - other.size || one.time - other.time);
}

/** When one witness last saw the log without the round, and when it first saw all of the round. */
async function dateRound(key, notes, leaves, steps) {
  const sightings = await sightingsBy(key, notes);
  const absentAt = (leaf) => sightings.findLast(({ size }) => size <= leaf.index)?.time;
  const presentAt = (leaf) => sightings.find(({ size }) => size > leaf.index)?.time;
  const tolerance = TOLERANCE_MINUTES * 60_000;
  for (const [seq, leaf] of leaves.entries()) {
    const { time } = steps[seq];
    const [absent, present] = [absentAt(leaf), presentAt(leaf)];
    const contradiction = (was, at, cause) =>
      new Mismatch(
        `${stepName(steps[seq])} is dated ${timeText(time)}, but was ${was} in the log that ` +
          `${key.name} cosigned at ${timeText(at)}. It was ${cause}, or one of the two clocks ` +
          `was wrong by more than ${TOLERANCE_MINUTES} minutes.`,
        `The dealer's times for this round contradict the clock of the witness ${key.name}.`,
      );
    if (absent !== undefined && time < absent - tolerance) {
      throw contradiction("not yet", absent, "backdated or held back");
    }
    if (present !== undefined && time > present + tolerance) {
      throw contradiction("already", present, "postdated");
    }
  }
  return { key, notBefore: absentAt(leaves[0]), witnessedAt: presentAt(leaves.at(-1)) };
}

/** Each witness's dating of the round. Every one of them must have cosigned all of it. */
async function checkWitnesses(witnessText, notes, leaves, steps) {
  const datings = [];
  for (const key of await readWitnessKeys(witnessText)) {
    datings.push(await dateRound(key, notes, leaves, steps));
  }
  const missing = datings.find(({ witnessedAt }) => witnessedAt === undefined)?.key;
  if (missing) {
    throw new CannotTell(
      `No cosignature by ${missing.name}+${missing.id} covers the whole round. Check the ` +
        "witness's key, or get a newer bundle once that witness has signed the log again.",
    );
  }
  return datings;
}

const UNCHECKED_COSIGNATURES =
  "Witnesses' cosignatures were not checked; give a witness's key to check them.";

const hasCosignatures = ({ bundle, checkpoint }) =>
  bundle?.witnessed.length > 0 || checkpoint?.signatures.length > 1;

/** Why the witnesses need no check, if they do not. */
function withoutWitnesses(known) {
  if (known.witnessText.trim()) return null;
  return hasCosignatures(known) ? UNCHECKED_COSIGNATURES : "No witness's key was given.";
}

/** What a pass says of outside time, if anything. */
function witnessedText(known) {
  if (!known.witnesses) return hasCosignatures(known) && UNCHECKED_COSIGNATURES;
  const tell = ({ key, notBefore, witnessedAt }) =>
    `${key.name} saw the whole round at ${timeText(witnessedAt)}. ` +
    (notBefore === undefined
      ? "The bundle has no earlier cosignature, so backdating is not ruled out."
      : `At ${timeText(notBefore)} it saw the log without the round.`);
  return known.witnesses.map(tell).join(" ");
}
