// Every check, in order, and the verdict that they come to.

const PASS = "pass";
const FAIL = "fail";
const CANNOT_TELL = "cannot tell";
const NOT_RUN = "not run";
const NOT_NEEDED = "not needed";
const NEVER_DEALT = "The round was never dealt.";

// A check runs once those that it `needs` have passed. `run` is given the inputs and, under each
// passed check's key, what that check returned. `means` is what a pass shows, and `fails` is
// the plain sentence for a failure that has none of its own.
const CHECKS = {
  browser: {
    title: "Browser",
    needs: [],
    run: checkBrowser,
    means: "This browser's signature and hash functions gave the expected output for fixed test inputs.",
  },
  bundle: {
    title: "Bundle",
    needs: ["browser"],
    run: ({ bundleText }) => readBundle(bundleText),
    means: "The file is laid out as a bundle should be, with no unknown or repeated field.",
  },
  rootKey: {
    title: "Root key's form",
    needs: ["browser"],
    run: ({ keyText }) => readRootKey(keyText),
    means: "The key that you gave has the form of a root key. It is the only thing that this page trusts.",
  },
  register: {
    title: "The log's keys",
    needs: ["bundle", "rootKey"],
    run: ({ bundle, rootKey }) => readRegister(bundle.keys, rootKey),
    means: "The log names your root key, and that key signed each key that the dealer signs with.",
    fails: "The signing keys in this file cannot be traced to the root key that you gave.",
  },
  steps: {
    title: "Records",
    needs: ["bundle"],
    run: ({ bundle }) => readSteps(bundle.round),
    means: "Each of the round's records is well formed, and they come in an order that the protocol allows.",
    fails: "The records in this file do not make up one well-formed round.",
  },
  origin: {
    title: "Origin",
    needs: ["steps", "register"],
    run: ({ steps, register }) => checkOrigin(steps[0], register),
    means: "The round was opened in a log whose keys your root key signed.",
    fails: "This round claims to come from a log that your root key does not cover.",
  },
  game: {
    title: "Rules digest",
    needs: ["steps"],
    run: ({ bundle, steps }) => readGame(bundle.rules, steps[0]),
    means: "The rules in the bundle are the ones that the bet was accepted under.",
    fails: "The rules in this file cannot be confirmed as the ones that the bet was accepted under.",
  },
  roundId: {
    title: "Round ID",
    needs: ["steps"],
    run: ({ steps }) => checkRoundId(steps[0]),
    means: "The ID is the one computed from the log's name and the client commitment.",
    fails: "The round's ID is not the one that its client commitment gives.",
  },
  clientSeed: {
    title: "Client commitment",
    needs: ["steps"],
    ifVoid: "The round was never dealt, so no client seed was logged.",
    run: ({ steps }) => checkClientCommitment(steps),
    means: "The client seed is the one committed to when the bet was accepted.",
    fails: "The client seed is not the one that was committed to when the bet was accepted.",
  },
  serverSeed: {
    title: "Server commitment",
    needs: ["steps"],
    run: ({ steps }) => checkServerCommitment(steps),
    means: "The server seed is the one committed to when the bet was accepted.",
    fails: "The server seed is not the one that the dealer committed to when it accepted the bet.",
  },
  terms: {
    title: "Terms",
    needs: ["game"],
    run: ({ steps, game }) => checkTerms(steps, game),
    means: "The bet was within the limits, any refund was in full, and the deadlines were kept.",
    fails: "The dealer accepted a bet that this game's rules and limits do not allow.",
  },
  choices: {
    title: "Choices",
    needs: ["terms", "clientSeed", "serverSeed"],
    ifVoid: NEVER_DEALT,
    run: ({ steps, game, played }) => checkChoices(steps, game, played),
    means: "When the round is played again from its seeds, each choice is allowed and play ends where it should.",
    fails: "The round cannot be played again from its seeds in the way that it was logged.",
  },
  pays: {
    title: "Outcomes and pays",
    needs: ["choices"],
    ifVoid: NEVER_DEALT,
    run: ({ steps, played }) => checkPays(played, moneyOf(steps)),
    means: "Each hand, bet or spin has the outcome, the stake and the pay that the rules give.",
    fails: "The round was not paid as its rules require.",
  },
  cards: {
    title: "Cards and numbers",
    needs: ["terms", "clientSeed", "serverSeed"],
    ifVoid: NEVER_DEALT,
    run: ({ steps, played }) => checkEvents(played, moneyOf(steps)),
    means: "The seeds and rules give every card, number and other event, as far as the round went.",
    fails: "What the round showed the player is not what its seeds and rules give.",
  },
  chain: {
    title: "Chain",
    needs: ["steps"],
    run: ({ bundle, steps }) => checkChain(bundle.round, steps),
    means: "Each record holds the hash of the one before it, and none is dated earlier than that one.",
    fails: "This file was changed or damaged: the round's records do not follow on from one another.",
  },
  receipts: {
    title: "Receipts",
    needs: ["register"],
    run: ({ bundle, steps, register, played }) => checkReceipts(bundle.round, steps, register, played),
    means: "The dealer signed each step, or a later step that was logged together with it.",
    fails: "This file was changed or cut short: a step of the round has no valid signature from the dealer.",
  },
  checkpoint: {
    title: "Checkpoint",
    needs: ["register"],
    run: ({ bundle, register }) => openCheckpoint(bundle, register),
    means: "The dealer signed a checkpoint: the number of records in the log, and one hash of them all.",
    fails: "This file has no valid signature from the dealer on the log as a whole.",
  },
  inclusion: {
    title: "Inclusion proofs",
    needs: ["checkpoint"],
    run: ({ bundle, checkpoint }) => checkInclusion(bundle, checkpoint),
    means: "Every record in the bundle is in the log that the checkpoint signs, in the same order.",
    fails: "This file does not prove that its records are in the log that the dealer signed.",
  },
  cosigned: {
    title: "Consistency proofs",
    needs: ["checkpoint"],
    run: ({ bundle, checkpoint, register }) => readCosigned(bundle, checkpoint, register),
    means: "That log continues every earlier checkpoint in the bundle that a witness may have signed.",
    fails: "This file does not prove that the dealer and its witnesses signed the same log.",
  },
  witnesses: {
    title: "Witnesses",
    needs: ["steps", "inclusion", "cosigned"],
    unless: withoutWitnesses,
    run: ({ witnessText, cosigned, bundle, steps }) =>
      checkWitnesses(witnessText, cosigned, bundle.round, steps),
    means:
      "Each witness signed a checkpoint that covers the round, and no record's time contradicts " +
      `a witness's clock by more than ${TOLERANCE_MINUTES} minutes.`,
    fails: "A witness's signature in this file is not valid.",
  },
};

/** Never throws. The checks go on after a failure, so that the reader learns of each. */
async function verify(bundleText, keyText, witnessText = "") {
  const known = { bundleText, keyText, witnessText, played: [] };
  const checks = [];
  for (const [key, check] of Object.entries(CHECKS)) {
    checks.push({ key, title: check.title, ...(await attempt(key, check, known)) });
  }
  return { verdict: verdictOf(checks.map(({ result }) => result)), checks, known };
}

async function attempt(key, { needs, ifVoid, unless, run, means, fails }, known) {
  if (unless?.(known)) return { result: NOT_NEEDED, reason: unless(known) };
  if (ifVoid && known.steps && statusOf(known.steps) === "void") {
    return { result: NOT_NEEDED, reason: ifVoid };
  }
  const unmet = needs.find((need) => !(need in known));
  if (unmet) return { result: NOT_RUN, reason: `It can run only once "${CHECKS[unmet].title}" has passed.` };
  try {
    known[key] = await run(known);
    return { result: PASS, reason: means };
  } catch (error) {
    if (error instanceof Mismatch) {
      return { result: FAIL, reason: error.message, lead: error.lead ?? fails };
    }
    if (error instanceof CannotTell) return { result: CANNOT_TELL, reason: error.message };
    return { result: CANNOT_TELL, reason: `This page could not finish a check. It stopped on ${error}.` };
  }
}

/** A failure outweighs a doubt, and nothing passes unchecked. */
function verdictOf(results) {
  if (results.includes(FAIL)) return FAIL;
  return results.every((result) => result === PASS || result === NOT_NEEDED) ? PASS : CANNOT_TELL;
}
