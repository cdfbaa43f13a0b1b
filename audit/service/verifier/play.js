// Plays a closed round again from its seeds, its bet and its actions, and compares the log with that.

/** What a family plays on. It hands out the logged actions, and notes what each step shows. */
class Table {
  /** `played` gets the events of each record from the deal on, as the play reaches it. */
  constructor(steps, played) {
    this.steps = steps;
    this.played = played;
    this.begin();
  }

  /** The round's one stream of random words. */
  get stream() {
    const [{ round }, { client_seed: clientSeed }] = this.steps;
    const serverSeed = this.steps.at(-1).server_seed;
    return (this.words ??= Stream.of({ serverSeed, round, clientSeed }));
  }

  shoe(decks, jokers = 0) {
    return Shoe.ofCards(this.stream, decks, jokers);
  }

  /** Shows numbers that have been drawn from the stream. */
  drew(what, numbers) {
    this.show({ event: "drew", what, numbers: numbers.join(" ") });
  }

  show(event) {
    this.played.at(-1).shown.push(event);
  }

  stake(on, amount) {
    this.show({ event: "staked", on, amount });
  }

  /** Deals cards face up, and returns their names. */
  async deal(to, shoe, count) {
    const cards = await shoe.deal(count);
    this.show({ event: "dealt", to, cards: cards.join(" ") });
    return cards;
  }

  /** The player's next action, which must be among those `allowed`. A timeout's must be `pat`. */
  ask(place, cards, { allowed, pat, inWords = allowed.join(", ") }) {
    const step = this.next();
    const hand = `${place}, with ${cards.join(" ")},`;
    demand(
      step.type === "action",
      `The round was closed while ${hand} still had a choice.`,
      "The round was ended while the player still had a choice to make.",
    );
    const action = quoted(step.action);
    demand(
      allowed.includes(step.action),
      `At step ${step.seq}, ${hand} chose ${action}, but the rules offer only ${inWords}.`,
      "The dealer accepted a choice that the rules did not allow at that point.",
    );
    demand(
      step.by === "player" || step.action === pat,
      `At step ${step.seq}, a timeout chose ${action} for ${hand} but it must choose "${pat}".`,
      "After a timeout, the dealer made another choice for the player than the rules set.",
    );
    return this.begin(allowed).action;
  }

  /** Ends the player's part. What is shown from now on belongs to the close. */
  startShowdown() {
    const { type, seq, action } = this.next();
    demand(
      type === "close",
      `At step ${seq}, ${quoted(action)} was taken with no choice left.`,
      "The dealer accepted a choice after the player had none left to make.",
    );
    this.begin();
  }

  settle(on, outcome, staked, paid) {
    this.show({ event: "settled", on, outcome, staked, paid });
  }

  next() {
    return this.steps[1 + this.played.length];
  }

  begin(allowed = []) {
    const step = this.next();
    this.played.push({ step, allowed, shown: [] });
    return step;
  }
}

/** It stops at the first action that is not allowed. `played` then holds the play so far. */
async function checkChoices(steps, game, played) {
  await familyOf(game).play(game, steps[0].bet, new Table(steps, played));
}

const EVENT_TEXTS = {
  staked: ({ on, amount }, money) => `${money(amount)} staked on ${on}`,
  dealt: ({ to, cards }) => `${to} gets ${cards}`,
  "face-down": ({ to }) => `${to} gets a card face down`,
  peeked: ({ blackjack }) => `dealer peeks: ${blackjack ? "blackjack" : "no blackjack"}`,
  split: ({ hand, into }) => `${hand} splits into ${into}`,
  revealed: ({ by, cards }) => `${by} turns up ${cards}`,
  drew: ({ what, numbers }) => `${what} drawn: ${numbers}`,
  settled: ({ on, outcome, staked, paid }, money) =>
    `${on}: ${outcome.replaceAll("_", " ")}; staked ${money(staked)}, paid ${money(paid)}`,
};

const eventText = (shown, money) => EVENT_TEXTS[shown.event](shown, money);

const ACTION_TEXTS = new Map([
  ["double", "double down"],
  ["insure", "take insurance"],
  ["hold:none", "hold no cards"],
]);

/** A step in words. What was declined is known only from what the rules `allowed` at that step. */
function stepText(step, allowed = []) {
  const { action } = step;
  if (action === undefined) return stepWords(step);
  if (action === "decline") {
    if (allowed.includes("insure")) return "decline insurance";
    return allowed.includes("surrender") ? "decline early surrender" : "decline the offer";
  }
  const [, held] = /^hold:([1-5]+)$/.exec(action) ?? [];
  if (held) return `hold card${held.length > 1 ? "s" : ""} ${[...held].join(", ")}`;
  return ACTION_TEXTS.get(action) ?? action;
}

/** The logged event has passed its form, so it has each field once, and of the right type. */
function isSameEvent(logged, derived) {
  const isSame = ([field, value]) =>
    (typeof derived[field] === "bigint" ? BigInt(value) : value) === derived[field];
  return logged?.event === derived?.event && Object.entries(logged).every(isSame);
}

/** The items of two lists side by side, to the end of the longer. */
function sideBySide(logged, derived) {
  const length = Math.max(logged.length, derived.length);
  return Array.from({ length }, (_, at) => [logged[at], derived[at]]);
}

/** Every event is in its place. What each settlement says is left to `checkPays`. */
function checkEvents(played, money) {
  const told = (event) => (event ? quoted(eventText(event, money)) : "nothing more");
  for (const { step, shown } of played) {
    for (const [logged, derived] of sideBySide(step.shown, shown)) {
      const areSettlements = logged?.event === "settled" && derived?.event === "settled";
      if (areSettlements || isSameEvent(logged, derived)) continue;
      throw new Mismatch(
        `${stepName(step)} shows ${told(logged)}, but the seeds and rules give ${told(derived)}.`,
      );
    }
  }
}

/** The sum of one field over the events of one kind. */
function sumIn(moments, kind, field) {
  return sumOf(moments.flatMap((moment) => eventsOf(moment, kind)).map((event) => event[field]));
}

/** The player's loss or gain comes first, since a dispute is about that. */
function checkPays(played, money) {
  const showdown = played.at(-1);
  const close = showdown.step;
  demandAmount("The player was paid", close.paid, sumIn(played, "settled", "paid"), money);
  demandAmount("The player was charged", close.staked, sumIn(played, "staked", "amount"), money);
  for (const moment of played.filter(({ step }) => step.type === "action")) {
    const { seq, staked } = moment.step;
    const due = sumIn([moment], "staked", "amount");
    demandAmount(`At step ${seq} the player was charged`, staked, due, money);
  }
  const told = (event) => (event ? quoted(eventText(event, money)) : "nothing");
  const settlements = [close, showdown].map((moment) => eventsOf(moment, "settled"));
  for (const [logged, derived] of sideBySide(...settlements)) {
    demand(
      isSameEvent(logged, derived),
      `The log settles ${told(logged)}, but the rules give ${told(derived)}.`,
      "The total paid is right, but a bet was not settled as the rules require.",
    );
  }
}
