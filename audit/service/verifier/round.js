// A round's own records: their order, their chain and their commitments.

const MAY_FOLLOW = {
  open: ["deal", "void", "frozen"],
  deal: ["action", "close", "frozen"],
  action: ["action", "close", "frozen"],
};
const STATUS_AFTER = { close: "closed", void: "void", frozen: "frozen" };

const statusOf = (steps) => STATUS_AFTER[steps.at(-1).type] ?? "open";

function readSteps(leaves) {
  const steps = leaves.map((leaf, at) => readRecord(leaf, `Step ${at}`));
  for (const [at, step] of steps.entries()) {
    const before = steps[at - 1];
    const allowed = before ? (MAY_FOLLOW[before.type] ?? []) : ["open"];
    const place = before ? `follow ${stepWords(before)}` : "come first";
    demand(allowed.includes(step.type), `Step ${at} (${stepWords(step)}) cannot ${place}.`);
    demandEqual(`${stepName(step)}, round ID`, step.round, steps[0].round, "the round is");
    demand(step.seq === at, `${stepName(step)} stands where step ${at} should.`);
  }
  return steps;
}

async function checkChain(leaves, steps) {
  for (const [at, step] of steps.entries()) {
    const name = stepName(step);
    const previous = at ? toHex(await leafHash(leaves[at - 1])) : null;
    demandEqual(`${name}, hash of the step before`, step.prev, previous, "it should be");
    demand(!at || steps[at - 1].time <= step.time, `${name} is dated before the step it follows.`);
  }
}

/** A genesis record is not signed, so only a key's statement shows that an origin is the log's. */
function checkOrigin({ origin }, register) {
  demand(
    [...register.keys.values()].some((key) => key.origin === origin),
    `The round names the log ${quoted(origin)}, for which the root key signed no key.`,
  );
}

async function checkRoundId(opened) {
  const derived = await roundId(opened.origin, opened.client_commitment);
  demandEqual("The round ID", opened.round, derived, "the log's name and the client commitment give");
}

async function checkClientCommitment([opened, deal]) {
  if (deal?.type !== "deal") throw new CannotTell("The round has not been dealt, so its client seed is not in the log.");
  const derived = await clientCommitment(deal.client_seed);
  demandEqual("The client commitment", opened.client_commitment, derived, "the client seed gives");
}

async function checkServerCommitment(steps) {
  const [{ origin, round, rules_digest, server_commitment }] = steps;
  const seed = steps.at(-1).server_seed;
  if (!seed) {
    const why = statusOf(steps) === "open" ? "open" : "frozen, after the log was restored from a backup";
    throw new CannotTell(
      `The round is ${why}. Its server seed has not been revealed, so its cards and numbers cannot be checked.`,
    );
  }
  const derived = await serverCommitment(origin, round, rules_digest, seed);
  demandEqual("The server commitment", server_commitment, derived, "the server seed gives");
}
