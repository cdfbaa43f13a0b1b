// From seeds to commitments, numbers and cards.

const STREAM_BYTES = 65536;
const WORDS = 65536n;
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

class Stream {
  constructor(words) {
    this.words = words;
  }

  static of({ serverSeed, round, clientSeed }) {
    const seed = fromHex(serverSeed);
    const personalization = framed("cards", fromHex(round), fromHex(clientSeed));
    return new Stream(drbgWords(seed.slice(0, 48), seed.slice(48), personalization));
  }

  /** A number from 0 to bound - 1. It is a BigInt if the bound is one. */
  async below(bound) {
    const wanted = BigInt(bound);
    for (;;) {
      let [drawn, values] = [0n, 1n];
      do {
        const { value: word, done } = await this.words.next();
        if (done) throw new CannotTell("The round needs more random numbers than one pair of seeds can give.");
        [drawn, values] = [drawn * WORDS + BigInt(word), values * WORDS];
      } while (values < wanted);
      if (drawn >= values - (values % wanted)) continue;
      return typeof bound === "bigint" ? drawn % wanted : Number(drawn % wanted);
    }
  }
}

class Shoe {
  constructor(stream, items, dealt = 0) {
    this.stream = stream;
    this.items = items;
    this.dealt = dealt;
  }

  static ofCards(stream, decks, jokers = 0) {
    const cards = Array.from({ length: 52 * decks }, (_, at) => at % 52);
    cards.push(...Array(jokers).fill(52));
    return new Shoe(
      stream,
      cards.map((card) => CARD_NAMES[card]),
    );
  }

  /** A copy of the items as they lie, which goes on with the same stream. */
  fork() {
    return new Shoe(this.stream, [...this.items], this.dealt);
  }

  /** The next items, such as the names of cards. */
  async deal(count) {
    const { items, dealt: start } = this;
    demand(start + count <= items.length, "The log deals more cards than the shoe holds.");
    for (let at = start; at < start + count; at++) {
      const other = at + (await this.stream.below(items.length - at));
      [items[at], items[other]] = [items[other], items[at]];
    }
    this.dealt += count;
    return items.slice(start, this.dealt);
  }

  /** Deals the same items from the same stream, unshuffled, and puts each one back. */
  withReplacement() {
    const { items, stream } = this;
    const deal = async (count) => {
      const drawn = [];
      while (drawn.length < count) drawn.push(items[await stream.below(items.length)]);
      return drawn;
    };
    return { deal };
  }
}
