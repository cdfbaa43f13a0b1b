// The player's side of docs/specification/protocol.md: commit to a seed, check the opening, reveal,
// act and resume.

import { get, post, Refusal } from "./api.js";
import { Shelf } from "./storage.js";

const SEED_BYTES = 32;
const SEED_GRACE_MS = 120_000; // covers the time that an opening can spend being repeated
const SIGN_IN_TROUBLES = ["unauthenticated", "forbidden"];

/** The dealer opened something other than was asked, so the seed was not sent. */
export class WrongOpening extends Error {}

/** A round as the server last stated it. Nothing here is worked out by the page. */
class Round {
  constructor(step, earlier = []) {
    this.id = step.round_id;
    this.digest = step.rules_digest;
    this.status = step.status;
    this.nextSeq = step.next_seq;
    this.hands = step.hands;
    this.turn = step.turn;
    this.staked = step.staked;
    this.paid = step.paid;
    this.records = [...earlier, ...step.records.map((text) => JSON.parse(text))];
    this.opening = this.records[0];
    this.bet = this.opening.bet;
    this.isOver = step.status !== "open";
    this.awaitsSeed = !this.isOver && this.records.length === 1;
    this.timedOut = this.records.some((record) => record.by === "timeout");
  }

  events(kind) {
    return this.records.flatMap((record) => record.shown ?? []).filter((it) => it.event === kind);
  }

  settlement(place) {
    return this.events("settled").find((event) => event.on === place);
  }
}

export class Player {
  #terms;
  #seeds; // from before the opening is sent until the deal is answered
  #followed; // rounds whose end has not been shown, which may come while the tab is closed

  constructor(terms) {
    this.#terms = terms;
    this.#seeds = new Shelf("localStorage", "seeds", terms.player, terms.rules.game);
    this.#followed = new Shelf("localStorage", "rounds", terms.player, terms.rules.game);
  }

  async start(bet) {
    const seed = crypto.getRandomValues(new Uint8Array(SEED_BYTES));
    const asked = {
      client_commitment: await hash("client", seed),
      rules_digest: this.#terms.digest,
      bet,
      player: this.#terms.player,
      channel: this.#terms.channel,
      mode: "demo",
      client_seed_by: "player",
    };
    return this.#openAndDeal(toHex(seed), asked);
  }

  /** If another tab or the deadline has moved the round on, gives it as it stands. */
  async act(round, action) {
    try {
      const step = await post(`/rounds/${round.id}/actions`, { seq: round.nextSeq, action });
      return { round: new Round(step, round.records), wasTaken: true };
    } catch (error) {
      if (error.code !== "conflict") throw error;
      return { round: await resume(round.id), wasTaken: false };
    }
  }

  /** The oldest round that can be played on, and those that wait for a seed that is not here. */
  async unfinished() {
    for (const { seed, asked, until } of this.#seeds.values()) {
      if (Date.now() < until) await this.#openAndDeal(seed, asked);
      else this.#seeds.remove(asked.client_commitment);
    }
    const { player, channel, rules } = this.#terms;
    const listed = await get(`/open-rounds?${new URLSearchParams({ player })}`);
    const ours = listed.rounds.filter((it) => it.game === rules.game && it.channel === channel);
    const rounds = await Promise.all(ours.map((it) => resume(it.round_id)));
    return {
      round: rounds.find((it) => !it.awaitsSeed) ?? null,
      seedless: rounds.filter((it) => it.awaitsSeed),
    };
  }

  /** A round that ended since this browser last showed it. */
  async endedUnseen() {
    for (const id of this.#followed.values()) {
      const round = await this.recall(id);
      if (round?.isOver) return round;
      if (!round) this.#followed.remove(id);
    }
    return null;
  }

  /** The round as it stands, or null if the server no longer has it. */
  async recall(id) {
    try {
      return await resume(id);
    } catch (error) {
      if (!isForGood(error)) throw error;
      return null;
    }
  }

  hasSeen(round) {
    if (round.isOver) this.#followed.remove(round.id);
    else this.#followed.put(round.id, round.id);
  }

  /** Both steps are safe to repeat, so this also finishes a deal that a reload cut short. */
  async #openAndDeal(seed, asked) {
    const key = asked.client_commitment;
    const until = Date.now() + 1000 * this.#terms.rules.table.deal_deadline_seconds + SEED_GRACE_MS;
    this.#seeds.put(key, { seed, asked, until });
    try {
      const opened = new Round(await post("/rounds", asked));
      await checkOpening(opened, asked);
      this.#followed.put(opened.id, opened.id);
      const dealt = await deal(opened, seed);
      this.#seeds.remove(key);
      return dealt;
    } catch (error) {
      if (isForGood(error)) this.#seeds.remove(key);
      throw error;
    }
  }
}

async function deal(opened, seed) {
  try {
    return new Round(await post(`/rounds/${opened.id}/deal`, { client_seed: seed }), opened.records);
  } catch (error) {
    if (error.code !== "conflict") throw error;
    return resume(opened.id); // it was voided at its deadline
  }
}

async function resume(id) {
  return new Round(await post(`/rounds/${id}/resume`));
}

/** Once the dealer has the seed it knows the cards, so by then it must be bound to the bet. */
async function checkOpening({ id, opening }, asked) {
  const derived = await hash("round", utf8(opening.origin), fromHex(asked.client_commitment));
  const expected = { ...asked, v: 1, type: "open", seq: 0, round: derived.slice(0, 32) };
  const wrong = Object.keys(expected).filter((key) => canonical(opening[key]) !== canonical(expected[key]));
  if (id !== expected.round) wrong.push("round_id");
  if (!/^[0-9a-f]{64}$/.test(opening.server_commitment)) wrong.push("server_commitment");
  if (wrong.length) {
    throw new WrongOpening(
      `The dealer recorded this round differently from what the table asked for (${wrong.join(", ")}). ` +
        "So the table did not send your client seed, and no cards were dealt.",
    );
  }
}

function isForGood(error) {
  return error instanceof WrongOpening || (error instanceof Refusal && !SIGN_IN_TROUBLES.includes(error.code));
}

async function hash(tag, ...parts) {
  const withLength = (part) => [part.length >> 8, part.length & 255, ...part];
  const framed = [utf8(`cutcard/v1/${tag}`), ...parts].flatMap(withLength);
  return toHex(new Uint8Array(await crypto.subtle.digest("SHA-256", Uint8Array.from(framed))));
}

/** JSON with the keys of every table in order. */
function canonical(value) {
  const sorted = (table) => Object.fromEntries(Object.keys(table).sort().map((key) => [key, table[key]]));
  return JSON.stringify(value, (_key, part) => (part?.constructor === Object ? sorted(part) : part));
}

const utf8 = (text) => new TextEncoder().encode(text);
const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (text) => Uint8Array.from(text.match(/../g), (pair) => parseInt(pair, 16));
