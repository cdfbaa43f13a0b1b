// The forms of a bundle and of its records. Reading one says nothing of its truth.

const COSIGNED_BUNDLE_VERSION = 2;
const NEWEST_BUNDLE_VERSION = 2;
const MOST_BUNDLE_BYTES = 4 * 2 ** 20;
const MOST_RECORD_BYTES = 65535;

const HASH = Form.hex(32);
const LATEST_TIME = Date.UTC(9999, 0, 1);
const TIME = Form.integer(0, LATEST_TIME);
const ORIGIN = Form.text(/^[!-*,-~]{1,200}$/, "a name in ASCII with no space or plus sign");
const LABEL = Form.text(/^[^\x00-\x1f\x7f]{1,128}$/u, "1 to 128 printable characters");

// The events that each version of records added, from version 1.
const EVENTS_BY_VERSION = [
  {
    staked: { on: TEXT, amount: COUNT },
    dealt: { to: TEXT, cards: TEXT },
    "face-down": { to: TEXT },
    peeked: { blackjack: BOOLEAN },
    split: { hand: TEXT, into: TEXT },
    revealed: { by: TEXT, cards: TEXT },
    settled: { on: TEXT, outcome: TEXT, staked: COUNT, paid: COUNT },
  },
  { drew: { what: TEXT, numbers: TEXT } },
];
const EVENT = Form.tagged("event", Object.assign({}, ...EVENTS_BY_VERSION));
const SHOWN = Form.list(EVENT, 0, MOST_RECORD_BYTES);

const EVERY_RECORD = { v: COUNT, time: TIME };
const EVERY_STEP = { ...EVERY_RECORD, round: Form.hex(16), seq: COUNT, prev: Form.orNull(HASH) };
const RECORD_FIELDS = {
  genesis: {
    ...EVERY_RECORD,
    origin: ORIGIN,
    root_key: Form.hex(32),
    previous: Form.orNull(TEXT),
    newest_known: Form.orNull(TEXT),
  },
  key: {
    ...EVERY_RECORD,
    statement: Form.fields({
      origin: ORIGIN,
      purpose: Form.oneOf("receipt", "checkpoint", "report"),
      algorithm: TEXT,
      public_key: Form.hex(32),
      retired_from: Form.orNull(COUNT),
    }),
    signature: Form.hex(64),
  },
  rules: { ...EVERY_RECORD, digest: HASH, document: OBJECT },
  open: {
    ...EVERY_STEP,
    origin: ORIGIN,
    client_commitment: HASH,
    server_commitment: HASH,
    rules_digest: HASH,
    bet: OBJECT,
    staked: COUNT,
    currency: LABEL,
    player: LABEL,
    channel: LABEL,
    mode: Form.oneOf("real", "demo"),
    client_seed_by: Form.oneOf("player", "operator"),
    deadline: TIME,
    build: HASH,
  },
  deal: { ...EVERY_STEP, client_seed: Form.hex(32), shown: SHOWN, deadline: TIME },
  action: {
    ...EVERY_STEP,
    action: LABEL,
    by: Form.oneOf("player", "timeout"),
    shown: SHOWN,
    staked: COUNT,
  },
  close: { ...EVERY_STEP, server_seed: Form.hex(64), shown: SHOWN, staked: COUNT, paid: COUNT },
  void: { ...EVERY_STEP, server_seed: Form.hex(64), paid: COUNT },
  frozen: EVERY_STEP,
};

const LEAF = Form.fields({
  index: COUNT,
  record: TEXT,
  key_id: Form.orNull(Form.hex(8)),
  signature: Form.orNull(Form.hex(64)),
  proof: Form.list(HASH, 0, 64),
});
const BUNDLE = Form.fields({
  format: Form.oneOf("cutcard-bundle"),
  version: Form.integer(1, NEWEST_BUNDLE_VERSION),
  checkpoint: TEXT,
  context: Form.list(LEAF, 0, 1000),
  round: Form.list(LEAF, 1, 1000),
  witnessed: Form.list(Form.fields({ cosigned: TEXT, proof: Form.list(HASH, 0, 64) }), 0, 1000),
});

/** Every leaf of the context but the rules must pass for a key, so none goes unverified. */
function readBundle(text) {
  if (!text.trim()) throw new CannotTell("No bundle was given. Choose the round's file, or paste its text.");
  return readOr(CannotTell, "This file is not a round's bundle", () => {
    if (utf8(text).length > MOST_BUNDLE_BYTES) throw new Malformed("it is larger than 4 MB");
    const bundle = parseJson(text.trim());
    if (Number.isInteger(bundle?.version) && bundle.version > NEWEST_BUNDLE_VERSION) {
      throw new CannotTell("A newer release made this file. Get a newer copy of this page.");
    }
    requireStrictJson(text);
    OBJECT(bundle, "");
    BUNDLE({ witnessed: [], ...bundle }, "");
    const { version, checkpoint, context, round, witnessed = [] } = bundle;
    const mayBeCosigned = version >= COSIGNED_BUNDLE_VERSION;
    if (witnessed.length && !mayBeCosigned) throw new Malformed("version 1 has no cosignatures");
    const rules = context.find(claimsToBeRules);
    const keys = context.filter((leaf) => leaf !== rules);
    return { checkpoint, round, rules, keys, witnessed, mayBeCosigned };
  });
}

function claimsToBeRules(leaf) {
  try {
    return JSON.parse(leaf.record).type === "rules";
  } catch {
    return false;
  }
}

function readRecord(leaf, what) {
  return readOr(Mismatch, `${what} is malformed`, () => {
    if (utf8(leaf.record).length > MOST_RECORD_BYTES) throw new Malformed("it is too long");
    const record = parseJson(leaf.record);
    const { v, type } = record ?? {};
    const hasHeading = Number.isInteger(v) && typeof type === "string";
    const isKnown = 1 <= v && v <= EVENTS_BY_VERSION.length && Object.hasOwn(RECORD_FIELDS, type);
    if (hasHeading && !isKnown) {
      throw new CannotTell(
        `This page cannot read a ${quoted(type)} record of version ${v}. Get a newer copy of this page.`,
      );
    }
    requireStrictJson(leaf.record);
    Form.tagged("type", RECORD_FIELDS)(record, "record");
    Form.oneOf(lowestVersion(record))(v, "record.v");
    if (canonical(record) !== leaf.record) throw new Malformed("it is not written in the one form that the protocol allows");
    return record;
  });
}

/** The lowest version that can hold a record, which is the one that it must be written in. */
function lowestVersion({ shown = [] }) {
  const since = ({ event }) => 1 + EVENTS_BY_VERSION.findIndex((added) => event in added);
  return Math.max(1, ...shown.map(since));
}

const hasReceipt = (leaf) => leaf.key_id !== null || leaf.signature !== null;

function readContextRecord(leaf) {
  const what = `The record at index ${leaf.index}`;
  const record = readRecord(leaf, what);
  demand(!hasReceipt(leaf), `${what} belongs to no round, so it should have no receipt, but it has one.`);
  return record;
}

const STEP_WORDS = {
  open: "the bet",
  deal: "the deal",
  action: "a choice",
  close: "the result",
  void: "the refund",
  frozen: "the freeze after a restore",
};
const stepWords = ({ type }) => STEP_WORDS[type] ?? `a ${type} record`;
const stepName = (step) => `Step ${step.seq} (${stepWords(step)})`;

const eventsOf = (step, kind) => step.shown.filter(({ event }) => event === kind);
