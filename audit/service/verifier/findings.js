// The ways in which a check can stop. Any other error also means "cannot tell".

/** The log is not what it should be. `lead` says so plainly, where the check's own would not do. */
class Mismatch extends Error {
  constructor(detail, lead) {
    super(detail);
    this.lead = lead;
  }
}

/** Nothing is known to be wrong, but the page cannot judge. */
class CannotTell extends Error {}

/** A value has the wrong form. The message is a clause; whoever catches it says what follows. */
class Malformed extends Error {}

const LONGEST_QUOTE = 140;

function quoted(value) {
  const text = typeof value === "bigint" ? String(value) : (JSON.stringify(value) ?? "nothing");
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}...` : text;
}

function demand(isSo, detail, lead) {
  if (!isSo) throw new Mismatch(detail, lead);
}

function demandEqual(where, logged, expected, source) {
  if (logged === expected) return;
  throw new Mismatch(`${where}: the log has ${quoted(logged)}, but ${source} ${quoted(expected)}.`);
}

/** What `read` gives. If that is malformed, the finding is of the given kind. */
function readOr(Finding, lead, read) {
  try {
    return read();
  } catch (error) {
    throw error instanceof Malformed ? new Finding(`${lead}: ${error.message}.`) : error;
  }
}
