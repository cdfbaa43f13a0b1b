// The rules document, and the terms that it sets: bets, refunds and deadlines.

const BET_LIMIT = Form.integer(1, 10 ** 12);
const SECONDS = Form.integer(1, 366 * 24 * 60 * 60);

const LIMITS = { min_bet: BET_LIMIT, max_bet: BET_LIMIT };

/** A fixed pay, with the stake included: a whole number, or a fraction in lowest terms such as "5/2". */
function PAY(pay, path) {
  if (typeof pay !== "string") return Form.integer(0, 10 ** 9)(pay, path);
  Form.text(/^[1-9]\d{0,8}\/[1-9]\d{0,5}$/, "a fraction such as 5/2")(pay, path);
  const commonFactor = (one, other) => (other ? commonFactor(other, one % other) : one);
  const { times, per } = payOf(pay);
  if (per === 1n || commonFactor(times, per) > 1n) throw new Malformed(`${path} should be in lowest terms`);
}

function payOf(pay) {
  const [times, per = 1n] = String(pay).split("/").map(BigInt);
  return { times, per };
}

/** The form of an amount that may be bet on a wager. */
function limitsOf(wager, table) {
  const { min_bet: least, max_bet: most } = Object.hasOwn(table.limits ?? {}, wager) ? table.limits[wager] : table;
  const money = (amount) => moneyText(amount, table.currency);
  return Form.that(
    (amount) => Number.isInteger(amount) && least <= amount && amount <= most,
    `from ${money(least)} to ${money(most)}`,
  );
}

function limitsForm(limits, path) {
  OBJECT(limits, path);
  Form.fields(mapValues(limits, () => Form.fields(LIMITS)))(limits, path);
}

const EVERY_GAME = {
  game: TEXT,
  family: TEXT,
  semantics: COUNT,
  table: Form.fields({
    currency: Form.text(/^[A-Z]{3}$/, "three capital letters"),
    ...LIMITS,
    deal_deadline_seconds: SECONDS,
    play_deadline_seconds: SECONDS,
    timeout_policy: Form.oneOf("stand-pat"),
  }, { limits: limitsForm }),
};

function gameForm(game, path) {
  Form.oneOf(...FAMILIES.keys())(game.family, `${path}.family`);
  Form.oneOf(...FAMILIES.get(game.family).keys())(game.semantics, `${path}.semantics`);
  const { tables, optionalTables, requireValid } = familyOf(game);
  Form.fields({ ...EVERY_GAME, ...tables }, optionalTables)(game, path);
  requireValid(game);
  if (game.table.limits) requireValidLimits(game.table.limits, familyOf(game).wagersOf?.(game) ?? []);
}

/** Limits are logged only where some wager has its own, and only a game of several wagers has any. */
function requireValidLimits(limits, wagers) {
  if (!Object.keys(limits).length || wagers.length < 2) throw new Malformed("table.limits should be left out");
  for (const [wager, { min_bet: least, max_bet: most }] of Object.entries(limits)) {
    if (!wagers.includes(wager)) throw new Malformed("table.limits names a wager that the game lacks");
    if (least > most) throw new Malformed(`the limits of ${wager} allow no bet`);
  }
}

/** The rules document that the round was opened under. */
async function readGame(leaf, opened) {
  demand(leaf, "The bundle has no record of the rules.", "This file lacks the rules of the round's game.");
  const { digest, document: game } = readContextRecord(leaf);
  const computed = await rulesDigest(game);
  for (const logged of [opened.rules_digest, digest]) {
    demandEqual("The rules digest", logged, computed, "the logged rules hash to");
  }
  // A later release may add a rule, and any rule might change the cards.
  readOr(CannotTell, "This page cannot play this game's rules, which may be newer than the page", () => gameForm(game, "document"));
  return game;
}

function checkBet(steps, game) {
  const [{ bet, staked, currency }] = steps;
  const stake = readOr(Mismatch, "The bet is not allowed", () => familyOf(game).stakeOf(bet, game));
  demandEqual("The currency", currency, game.table.currency, "the rules give");
  demandAmount("For the bet the player was charged", staked, stake, moneyOf(steps));
  if (statusOf(steps) === "void") {
    demandAmount("The player was refunded", steps.at(-1).paid, stake, moneyOf(steps));
  }
}

function checkDeadlines(steps, table) {
  const seconds = { open: table.deal_deadline_seconds, deal: table.play_deadline_seconds };
  let deadline;
  for (const step of steps) {
    const name = stepName(step);
    const times = (when) => `${timeText(step.time)}, ${when} the deadline of ${timeText(deadline)}`;
    if (step.type === "void" || step.by === "timeout") {
      const lead = "The dealer treated the round as timed out before its deadline.";
      demand(step.time >= deadline, `${name} was forced at ${times("before")}.`, lead);
    } else if (step.type === "deal" || step.type === "action") {
      const lead = "The dealer let play go on after the round's deadline.";
      demand(step.time < deadline, `${name} was accepted at ${times("not before")}.`, lead);
    }
    if (step.type in seconds) {
      deadline = step.time + 1000 * seconds[step.type];
      demand(
        step.deadline === deadline,
        `${name} allows ${(step.deadline - step.time) / 1000} seconds, but the rules give ${seconds[step.type]}.`,
        "The round was given a deadline that its rules do not set.",
      );
    }
  }
}

function checkTerms(steps, game) {
  checkBet(steps, game);
  checkDeadlines(steps, game.table);
}
