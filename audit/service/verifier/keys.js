// Ed25519 keys and signatures, from the trusted root key down to each receipt.

const ROOT_KEY_NAME = "cutcard-root";
const ED25519_TAG = 0x01;
const KEY_STATEMENT_TYPE = "application/vnd.cutcard.key+json";
const RECEIPT_TYPE = "application/vnd.cutcard.record+json";

async function isSignedBy(publicKey, message, signature) {
  const key = await crypto.subtle.importKey("raw", publicKey, "Ed25519", false, ["verify"]);
  return crypto.subtle.verify("Ed25519", key, signature, message);
}

function dsseMessage(type, payload) {
  return utf8(`DSSEv1 ${type.length} ${type} ${utf8(payload).length} ${payload}`);
}

async function noteKeyId(name, publicKey) {
  return toHex(await sha256(utf8(`${name}\n`), [ED25519_TAG], publicKey)).slice(0, 8);
}

const receiptKeyId = async (publicKey) => toHex(await sha256(publicKey)).slice(0, 16);

/** A key holds no white space, so any that a mail program put into it is dropped. */
async function readRootKey(written) {
  const text = written.replace(/\s/g, "");
  if (!text) throw new CannotTell("No root key was given, so the signatures cannot be checked.");
  const lead = "The text in the Root key box is not a root key";
  const [, name, id, encoded] = /^([^+]+)\+([0-9a-f]{8})\+(.{44})$/.exec(text) ?? [];
  if (name !== ROOT_KEY_NAME) {
    throw new CannotTell(`${lead}: it should be of the form ${ROOT_KEY_NAME}+id+key.`);
  }
  const tagged = readOr(CannotTell, lead, () => fromBase64(encoded));
  const publicKey = tagged.slice(1);
  const isEd25519 = tagged[0] === ED25519_TAG && publicKey.length === 32;
  if (!isEd25519 || id !== (await noteKeyId(name, publicKey))) {
    throw new CannotTell(`${lead}: its check digits do not match, so it may be mistyped.`);
  }
  return { text, publicKey };
}

/** The log's origins and its working keys, by receipt key ID, as the trusted key vouches. */
async function readRegister(leaves, rootKey) {
  const register = { origins: new Set(), keys: new Map() };
  for (const leaf of leaves) {
    const record = readContextRecord(leaf);
    if (record.type === "genesis") addOrigin(register, record, rootKey);
    else if (record.type === "key") await addKey(register, record, rootKey);
    else throw new Mismatch(`The bundle has a ${record.type} record where only keys belong.`);
  }
  demand(register.origins.size, "The log's first record, which names its root key, is missing.");
  return register;
}

function addOrigin({ origins }, { origin, root_key }, rootKey) {
  // The log's own key is never shown, or a reader might paste it in to get a pass.
  demand(
    root_key === toHex(rootKey.publicKey),
    "The log names another root key than the one you gave. " +
      "The bundle is from another log, or it is forged.",
    "This file does not belong with the root key that you gave: either the key is the wrong one, or the file is not from that operator.",
  );
  demand(!origins.has(origin), `The log ${quoted(origin)} has two first records.`);
  origins.add(origin);
}

async function addKey({ origins, keys }, { statement, signature }, rootKey) {
  const { origin, purpose, algorithm } = statement;
  demand(origins.has(origin), `A key is for the log ${quoted(origin)}, whose first record is missing.`);
  const message = dsseMessage(KEY_STATEMENT_TYPE, canonical(statement));
  demand(
    await isSignedBy(rootKey.publicKey, message, fromHex(signature)),
    `The bundle has a ${purpose} key that the root key did not sign.`,
  );
  if (algorithm !== "ed25519") {
    throw new CannotTell(`This page cannot check ${quoted(algorithm)} keys.`);
  }
  const publicKey = fromHex(statement.public_key);
  const id = await receiptKeyId(publicKey);
  if (!keys.has(id)) {
    demand(statement.retired_from === null, `A ${purpose} key is retired, but was never in use.`);
    keys.set(id, { origin, purpose, publicKey, retiredFrom: Infinity });
  }
  const key = keys.get(id);
  key.retiredFrom = Math.min(key.retiredFrom, statement.retired_from ?? Infinity);
}

/** With `steps` unreadable, the receipts that are there can still be checked. */
async function checkReceipts(leaves, steps, register, played) {
  for (const [seq, leaf] of leaves.entries()) {
    const isLast = seq === leaves.length - 1;
    if (!hasReceipt(leaf) && !isLast && (!steps || sharesTransaction(steps, seq))) continue;
    const name = steps ? stepName(steps[seq]) : `Step ${seq}`;
    const key = register.keys.get(leaf.key_id);
    demand(
      key?.purpose === "receipt" && leaf.signature,
      `${name} has no receipt from a receipt key of this log.`,
    );
    demand(leaf.index < key.retiredFrom, `${name} was signed by a key that had been retired.`);
    const isSigned = (record) =>
      isSignedBy(key.publicKey, dsseMessage(RECEIPT_TYPE, record), fromHex(leaf.signature));
    if (await isSigned(leaf.record)) continue;
    const lead = await whatDiffers(steps?.[seq], steps, played, isSigned);
    throw new Mismatch(`${name} does not match the signature on its receipt.`, lead);
  }
}

/**
 * A signature that fails does not show what was changed, or even that anything was ever signed.
 * So the payout is named only if the signature holds once the rules' payout is put back.
 */
async function whatDiffers(step, steps, played, isSigned) {
  const showdown = played.at(-1);
  if (step?.type === "close" && showdown?.step === step) {
    const asLogged = (value) => (typeof value === "bigint" ? Number(value) : value);
    const paid = Number(sumIn([showdown], "settled", "paid"));
    const shown = showdown.shown.map((event) => mapValues(event, asLogged));
    if (paid !== step.paid && (await isSigned(canonical({ ...step, shown, paid })))) {
      const money = moneyOf(steps);
      return (
        `This file was changed after it was signed: it shows a payout of ${money(step.paid)}, ` +
        `but the dealer signed ${money(paid)}.`
      );
    }
  }
  const record = step ? `its record of ${stepWords(step)}` : "one of its records";
  return `This file was changed or forged: ${record} does not match the dealer's signature.`;
}

function sharesTransaction(steps, seq) {
  return steps[seq + 1].type === "close" || steps[seq].by === "timeout";
}
