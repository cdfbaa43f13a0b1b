// Every check, in order, and the verdict that they come to.

const PASS = "pass";
const FAIL = "fail";
const CANNOT_TELL = "cannot tell";
const NOT_RUN = "not run";
const NOT_NEEDED = "not needed";
const NEVER_DEALT = "The round was never dealt.";

// A check runs once those that it `needs` have passed. `run` is given the inputs and, under each
// passed check's key, what that check returned. `means` is what a pass shows.
const CHECKS = {
  browser: {
    title: "Browser",
    needs: [],
    run: checkBrowser,
    means: "Its Ed25519, SHA-256 and HMAC give the known answers.",
  },
  bundle: {
    title: "Bundle",
    needs: ["browser"],
    run: ({ bundleText }) => readBundle(bundleText),
    means: "It has a bundle's form, with no unknown or repeated field.",
  },
  rootKey: {
    title: "Root key's form",
    needs: ["browser"],
    run: ({ keyText }) => readRootKey(keyText),
    means: "The key that you gave is well formed. Nothing else is trusted.",
  },
  register: {
    title: "The log's keys",
    needs: ["bundle", "rootKey"],
    run: ({ bundle, rootKey }) => readRegister(bundle.keys, rootKey),
    means: "The log names your root key, and that key signed each working key.",
  },
  steps: {
    title: "Records",
    needs: ["bundle"],
    run: ({ bundle }) => readSteps(bundle.round),
    means: "Each is canonical, and they come in the protocol's order.",
  },
  origin: {
    title: "Origin",
    needs: ["steps", "register"],
    run: ({ steps, register }) => checkOrigin(steps[0], register),
    means: "The round was opened in a log that your root key vouches for.",
  },
  game: {
    title: "Rules digest",
    needs: ["steps"],
    run: ({ bundle, steps }) => readGame(bundle.rules, steps[0]),
    means: "The logged rules are those that the round was opened with.",
  },
  roundId: {
    title: "Round ID",
    needs: ["steps"],
    run: ({ steps }) => checkRoundId(steps[0]),
    means: "It follows from the log's origin and the client's commitment.",
  },
  clientSeed: {
    title: "Client commitment",
    needs: ["steps"],
    ifVoid: "The round was never dealt, so no client seed was logged.",
    run: ({ steps }) => checkClientCommitment(steps),
    means: "The client seed is the one committed to when the bet was accepted.",
  },
  serverSeed: {
    title: "Server commitment",
    needs: ["steps"],
    run: ({ steps }) => checkServerCommitment(steps),
    means: "The server seed is the one committed to when the bet was accepted.",
  },
  terms: {
    title: "Terms",
    needs: ["game"],
    run: ({ steps, game }) => checkTerms(steps, game),
    means: "The bet was within the limits, any refund was in full, and the deadlines were kept.",
  },
  choices: {
    title: "Choices",
    needs: ["terms", "clientSeed", "serverSeed"],
    ifVoid: NEVER_DEALT,
    run: ({ steps, game, played }) => checkChoices(steps, game, played),
    means: "Played again from the seeds, the round allowed each action and ended where it should.",
  },
  pays: {
    title: "Outcomes and pays",
    needs: ["choices"],
    ifVoid: NEVER_DEALT,
    run: ({ steps, played }) => checkPays(played, moneyOf(steps)),
    means: "Each hand, bet or spin has the outcome, the stake and the pay that the rules give.",
  },
  cards: {
    title: "Cards and numbers",
    needs: ["terms", "clientSeed", "serverSeed"],
    ifVoid: NEVER_DEALT,
    run: ({ steps, played }) => checkEvents(played, moneyOf(steps)),
    means: "The seeds and rules give every card, number and other event, as far as the round went.",
  },
  chain: {
    title: "Chain",
    needs: ["steps"],
    run: ({ bundle, steps }) => checkChain(bundle.round, steps),
    means: "Each record holds the hash of the one before, and time never goes back.",
  },
  receipts: {
    title: "Receipts",
    needs: ["register"],
    run: ({ bundle, steps, register }) => checkReceipts(bundle.round, steps, register),
    means: "A receipt key of the log signed each transaction.",
  },
  checkpoint: {
    title: "Checkpoint",
    needs: ["register"],
    run: ({ bundle, register }) => openCheckpoint(bundle, register),
    means: "A checkpoint key of the log signed the tree's size and root.",
  },
  inclusion: {
    title: "Inclusion proofs",
    needs: ["checkpoint"],
    run: ({ bundle, checkpoint }) => checkInclusion(bundle, checkpoint),
    means: "Every record in the bundle is in that tree, in order.",
  },
  cosigned: {
    title: "Consistency proofs",
    needs: ["checkpoint"],
    run: ({ bundle, checkpoint, register }) => readCosigned(bundle, checkpoint, register),
    means: "That tree extends any cosigned checkpoint in the bundle.",
  },
  witnesses: {
    title: "Witnesses",
    needs: ["steps", "inclusion", "cosigned"],
    unless: withoutWitnesses,
    run: ({ witnessText, cosigned, bundle, steps }) =>
      checkWitnesses(witnessText, cosigned, bundle.round, steps),
    means:
      "Each witness cosigned a tree that holds the round, and no record's time contradicts a " +
      `witness's by more than ${TOLERANCE_MINUTES} minutes.`,
  },
};

/** Never throws. The checks go on after a failure, so that the reader learns of each. */
async function verify(bundleText, keyText, witnessText = "") {
  const known = { bundleText, keyText, witnessText, played: [] };
  const checks = [];
  for (const [key, check] of Object.entries(CHECKS)) {
    checks.push({ title: check.title, ...(await attempt(key, check, known)) });
  }
  return { verdict: verdictOf(checks.map(({ result }) => result)), checks, known };
}

async function attempt(key, { needs, ifVoid, unless, run, means }, known) {
  if (unless?.(known)) return { result: NOT_NEEDED, reason: unless(known) };
  if (ifVoid && known.steps && statusOf(known.steps) === "void") {
    return { result: NOT_NEEDED, reason: ifVoid };
  }
  const unmet = needs.find((need) => !(need in known));
  if (unmet) return { result: NOT_RUN, reason: `It needs "${CHECKS[unmet].title}" to pass.` };
  try {
    known[key] = await run(known);
    return { result: PASS, reason: means };
  } catch (error) {
    if (error instanceof Mismatch) return { result: FAIL, reason: error.message };
    const reason = error instanceof CannotTell ? error.message : `It stopped on ${error}.`;
    return { result: CANNOT_TELL, reason };
  }
}

/** A failure outweighs a doubt, and nothing passes unchecked. */
function verdictOf(results) {
  if (results.includes(FAIL)) return FAIL;
  return results.every((result) => result === PASS || result === NOT_NEEDED) ? PASS : CANNOT_TELL;
}
