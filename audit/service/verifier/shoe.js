// From seeds to commitments and cards.

const STREAM_BYTES = 65536;
const WORDS = 65536;
const CARD_NAMES = [
  ...[..."23456789TJQKA"].flatMap((rank) => [..."cdhs"].map((suit) => rank + suit)),
  "Jk",
];

function framed(tag, ...parts) {
  const all = [utf8(`cutcard/v1/${tag}`), ...parts];
  return joinBytes(...all.flatMap((part) => [[part.length >> 8, part.length & 0xff], part]));
}

const framedHash = async (tag, ...parts) => toHex(await sha256(framed(tag, ...parts)));

// Seeds, IDs and digests come and go as hex, as the records hold them.

const clientCommitment = (clientSeed) => framedHash("client", fromHex(clientSeed));

const rulesDigest = (rules) => framedHash("rules", utf8(canonical(rules)));

async function roundId(origin, commitment) {
  return (await framedHash("round", utf8(origin), fromHex(commitment))).slice(0, 32);
}

function serverCommitment(origin, round, digest, serverSeed) {
  return framedHash("server", utf8(origin), ...[round, digest, serverSeed].map(fromHex));
}

async function hmacSha512(key, ...parts) {
  const algorithm = { name: "HMAC", hash: "SHA-512" };
  const imported = await crypto.subtle.importKey("raw", key, algorithm, false, ["sign"]);
  return new Uint8Array(await crypto.subtle.sign("HMAC", imported, joinBytes(...parts)));
}

/** HMAC_DRBG (NIST SP 800-90A, 10.1.2): one Generate call, as big-endian 16-bit words. */
async function* drbgWords(entropy, nonce, personalization) {
  let key = new Uint8Array(64).fill(0x00);
  let value = new Uint8Array(64).fill(0x01);
  for (const separator of [0x00, 0x01]) {
    key = await hmacSha512(key, value, [separator], entropy, nonce, personalization);
    value = await hmacSha512(key, value);
  }
  for (let made = 0; made < STREAM_BYTES; made += value.length) {
    value = await hmacSha512(key, value);
    for (let at = 0; at < value.length; at += 2) yield (value[at] << 8) | value[at + 1];
  }
}

class Shoe {
  constructor(words, cards, dealt) {
    this.words = words;
    this.cards = cards;
    this.dealt = dealt;
  }

  static of({ serverSeed, round, clientSeed }, decks, jokers = 0) {
    const seed = fromHex(serverSeed);
    const personalization = framed("cards", fromHex(round), fromHex(clientSeed));
    const cards = Array.from({ length: 52 * decks }, (_, at) => at % 52);
    cards.push(...Array(jokers).fill(52));
    return new Shoe(drbgWords(seed.slice(0, 48), seed.slice(48), personalization), cards, 0);
  }

  /** A copy of the cards as they lie, which goes on with the same stream. */
  fork() {
    return new Shoe(this.words, [...this.cards], this.dealt);
  }

  /** The names of the next cards. */
  async deal(count) {
    const { cards, dealt: start } = this;
    demand(start + count <= cards.length, "The log deals more cards than the shoe holds.");
    for (let at = start; at < start + count; at++) {
      const other = at + (await this.below(cards.length - at));
      [cards[at], cards[other]] = [cards[other], cards[at]];
    }
    this.dealt += count;
    return cards.slice(start, this.dealt).map((card) => CARD_NAMES[card]);
  }

  /** Deals the same cards from the same stream, unshuffled, and puts each one back. */
  withReplacement() {
    const deal = async (count) => {
      const drawn = [];
      while (drawn.length < count) drawn.push(this.cards[await this.below(this.cards.length)]);
      return drawn.map((card) => CARD_NAMES[card]);
    };
    return { deal };
  }

  async below(bound) {
    for (;;) {
      const { value: word, done } = await this.words.next();
      if (done) throw new CannotTell("The generator's stream ran out.");
      if (word < WORDS - (WORDS % bound)) return word % bound;
    }
  }
}
