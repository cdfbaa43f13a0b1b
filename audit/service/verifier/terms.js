// The rules document, and the terms that it sets: bets, choices and deadlines.

const BET_LIMIT = Form.integer(1, 10 ** 12);
const SECONDS = Form.integer(1, 366 * 24 * 60 * 60);
const BLACKJACK_ACTIONS = ["hit", "stand", "double", "split", "surrender", "insure", "decline"];

const EVERY_GAME = {
  game: TEXT,
  family: TEXT,
  semantics: COUNT,
  table: Form.fields({
    currency: Form.text(/^[A-Z]{3}$/, "three capital letters"),
    min_bet: BET_LIMIT,
    max_bet: BET_LIMIT,
    deal_deadline_seconds: SECONDS,
    play_deadline_seconds: SECONDS,
    timeout_policy: Form.oneOf("stand-pat"),
  }),
};
const BLACKJACK_1 = {
  rules: Form.fields({
    decks: Form.integer(1, 8),
    dealer_hits_soft_17: BOOLEAN,
    peek: Form.oneOf("ace-and-ten", "ace", "ten", "none"),
    blackjack_takes: Form.oneOf("all-bets", "original-bet"),
    blackjack_pays: Form.text(/^[1-9]\d?:[1-9]\d?$/, "odds such as 3:2"),
    double_on: Form.oneOf("any", "9-11", "10-11"),
    double_after_split: BOOLEAN,
    max_split_hands: Form.integer(1, 4),
    resplit_aces: BOOLEAN,
    hit_split_aces: BOOLEAN,
    split_tens: Form.oneOf("any", "same-rank"),
    surrender: Form.oneOf("none", "late"),
    charlie: Form.integer(0, 21),
    stand_on_21: BOOLEAN,
  }),
};
const POKER_1 = {
  rules: Form.fields({
    wild: Form.oneOf("none", "deuces", "joker"),
    min_hold: Form.integer(0, 5),
    max_hold: Form.integer(0, 5),
    hands: Form.list(Form.integer(1, 100), 1, 100),
  }),
  pays: paytableForm,
};
// The tables of each family's rules document, by semantics.
const FAMILIES = {
  blackjack: { 1: BLACKJACK_1 },
  "video-poker": { 1: POKER_1 },
};

function gameForm(game, path) {
  Form.oneOf(...Object.keys(FAMILIES))(game.family, `${path}.family`);
  const versions = FAMILIES[game.family];
  Form.oneOf(...Object.keys(versions).map(Number))(game.semantics, `${path}.semantics`);
  Form.fields({ ...EVERY_GAME, ...versions[game.semantics] })(game, path);
}

function paytableForm(pays, path) {
  OBJECT(pays, path);
  const lines = Object.values(pays);
  Form.list(Form.list(Form.integer(0, 10 ** 9), 1, 25), 1, 64)(lines, path);
  if (lines.some((line) => line.length !== lines[0].length)) {
    throw new Malformed(`${path} should have lists of one length`);
  }
}

/** The rules document that the round was opened under. */
async function readGame(leaf, opened) {
  demand(leaf, "The rules record is missing.");
  const { digest, document: game } = readContextRecord(leaf);
  const computed = await rulesDigest(game);
  for (const logged of [opened.rules_digest, digest]) {
    demandEqual("The rules digest", logged, computed, "the logged rules hash to");
  }
  // A later release may add a rule, and any rule might change the cards.
  readOr(CannotTell, "This page does not know these rules", () => gameForm(game, "document"));
  return game;
}

const sumOf = (amounts) => amounts.reduce((sum, amount) => sum + BigInt(amount), 0n);

function blackjackStake(bet, { rules, table }) {
  Form.fields({ seats: Form.list(COUNT, 1, 3) })(bet, "bet");
  const amounts = bet.seats.filter((amount) => amount > 0);
  const mostSeats = rules.decks === 1 && rules.max_split_hands === 4 ? 2 : 3;
  Form.list(Form.integer(table.min_bet, table.max_bet), 1, mostSeats)(amounts, "bets");
  const [win, per] = rules.blackjack_pays.split(":").map(Number);
  if (amounts.some((amount) => amount % 2 || (amount * win) % per)) {
    throw new Malformed("a payout would have to be rounded");
  }
  return sumOf(amounts);
}

function pokerStake(bet, { rules, table, pays }) {
  const lines = Object.values(pays);
  Form.fields({
    coin: Form.integer(table.min_bet, table.max_bet),
    coins: Form.integer(1, lines[0].length),
    hands: Form.oneOf(...rules.hands),
  })(bet, "bet");
  const topPay = Math.max(...lines.map((line) => line[bet.coins - 1]));
  if (!Number.isSafeInteger(bet.coin * bet.hands * topPay)) {
    throw new Malformed("it could win more than a record can hold");
  }
  return BigInt(bet.coin) * BigInt(bet.coins * bet.hands);
}

function checkBet(opened, game) {
  const where = stepName(opened);
  const stakeOf = game.family === "blackjack" ? blackjackStake : pokerStake;
  const stake = readOr(Mismatch, "The bet is not allowed", () => stakeOf(opened.bet, game));
  demandEqual(`${where}, stake`, BigInt(opened.staked), stake, "the bet comes to");
  demandEqual(`${where}, currency`, opened.currency, game.table.currency, "the rules give");
}

/** How many cards a poker action holds; or NaN, which is in no range, if it is not a hold. */
function cardsHeld(action) {
  if (action === "hold:none") return 0;
  return /^hold:(?=.)(1?2?3?4?5?)$/.exec(action)?.[1].length ?? NaN;
}

function checkAction(step, { family, rules }) {
  const isBlackjack = family === "blackjack";
  const held = cardsHeld(step.action);
  const isOfTheGame = isBlackjack
    ? BLACKJACK_ACTIONS.includes(step.action)
    : rules.min_hold <= held && held <= rules.max_hold;
  demand(isOfTheGame, `${stepName(step)}: this game has no action ${quoted(step.action)}.`);
  const standsPat = isBlackjack
    ? ["stand", "decline"].includes(step.action)
    : step.action === `hold:${"12345".slice(0, rules.max_hold) || "none"}`;
  demand(step.by === "player" || standsPat, `${stepName(step)}: a timeout must stand pat.`);
}

function checkDeadlines(steps, table) {
  const seconds = { open: table.deal_deadline_seconds, deal: table.play_deadline_seconds };
  let deadline;
  for (const step of steps) {
    const name = stepName(step);
    if (step.type === "void" || step.by === "timeout") {
      demand(step.time >= deadline, `${name} was forced before the deadline.`);
    } else if (step.type === "deal" || step.type === "action") {
      demand(step.time < deadline, `${name} was accepted after the deadline.`);
    }
    if (step.type in seconds) {
      deadline = step.time + 1000 * seconds[step.type];
      demandEqual(`${name}, deadline`, step.deadline, deadline, "the rules give");
    }
  }
}

const actionsIn = (steps) => steps.filter((step) => step.type === "action");

function checkTerms(steps, game) {
  checkBet(steps[0], game);
  checkDeadlines(steps, game.table);
  for (const step of actionsIn(steps)) checkAction(step, game);
}
