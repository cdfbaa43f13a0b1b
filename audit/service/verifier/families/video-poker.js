// Video poker. Wild cards are tried as every rank in turn, and each line of the paytable is asked
// whether one of the hands that result makes it.

const POSITIONS = [1, 2, 3, 4, 5];

const RANKS = [..."23456789TJQKA"];
const SHORT_FORMS = {
  none: { wild_ranks: [], jokers: 0 },
  deuces: { wild_ranks: ["2"], jokers: 0 },
  joker: { wild_ranks: [], jokers: 1 },
};

/** The wild cards as version 2 writes them, whichever version the rules are of. */
const wildsOf = (rules) => SHORT_FORMS[rules.wild] ?? rules;
const wildCount = ({ wild_ranks: ranks, jokers }) => 4 * ranks.length + jokers;

const tablesWith = (wildKeys) => ({
  rules: Form.fields({
    ...wildKeys,
    min_hold: Form.integer(0, 5),
    max_hold: Form.integer(0, 5),
    hands: Form.list(Form.integer(1, 100), 1, 100),
  }),
  pays(pays, path) {
    OBJECT(pays, path);
    const lines = Object.values(pays);
    Form.list(Form.list(Form.integer(0, 10 ** 9), 1, 25), 1, 64)(lines, path);
    if (lines.some((line) => line.length !== lines[0].length)) {
      throw new Malformed(`${path} should have lists of one length`);
    }
  },
});

function requireValid(game) {
  if (game.rules.min_hold > game.rules.max_hold) throw new Malformed("no hold is allowed");
  const lines = linesOf(game);
  const wilds = wildsOf(game.rules);
  if (wilds.wild_ranks.join() !== RANKS.filter((rank) => wilds.wild_ranks.includes(rank)).join()) {
    throw new Malformed("the wild ranks should be listed once each, from low to high");
  }
  const isSame = ({ wild_ranks: ranks, jokers }) =>
    ranks.join() === wilds.wild_ranks.join() && jokers === wilds.jokers;
  const isNew = ({ kind, ranks }) =>
    kind === "five_wilds" || (kind === "five_of_a_kind" && ranks.length < RANKS.length);
  const semantics = Object.values(SHORT_FORMS).some(isSame) && !lines.some(isNew) ? 1 : 2;
  if (game.semantics !== semantics) {
    throw new Malformed(`these rules belong to semantics ${semantics}`);
  }
  for (const [at, line] of lines.entries()) {
    const rival = lines.slice(at + 1).find((other) => isInDoubt(line, other));
    if (rival) throw new Malformed(`${quoted(line.name)} and ${quoted(rival.name)} overlap`);
  }
}

// The bet

function stakeOf(bet, { rules, table, pays }) {
  const lines = Object.values(pays);
  Form.fields({
    coin: limitsOf("main", table),
    coins: Form.integer(1, lines[0].length),
    hands: Form.oneOf(...rules.hands),
  })(bet, "bet");
  const topPay = Math.max(...lines.map((line) => line[bet.coins - 1]));
  if (!Number.isSafeInteger(bet.coin * bet.hands * topPay)) {
    throw new Malformed("it could win more than a record can hold");
  }
  return BigInt(bet.coin) * BigInt(bet.coins * bet.hands);
}

function betText({ coin, coins, hands }, money) {
  const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  return `${counted(coins, "coin")} of ${money(coin)} on ${counted(hands, "hand")}`;
}

// The round

async function play(game, { coin, coins, hands }, table) {
  const { rules, pays } = game;
  const stake = BigInt(coin) * BigInt(coins);
  const deck = table.shoe(1, wildsOf(rules).jokers);
  table.stake("player", stake * BigInt(hands));
  const dealt = await table.deal("player", deck, 5);
  const hold = table.ask("player", dealt, holdsUnder(rules));
  const held = dealt.filter((_, at) => hold.includes(POSITIONS[at]));

  const finished = new Map();
  for (let number = 1; number <= hands; number++) {
    const place = `hand ${number}`;
    const drawn = held.length < 5 ? await table.deal(place, deck.fork(), 5 - held.length) : [];
    finished.set(place, [...held, ...drawn]);
  }

  table.startShowdown();
  const lines = linesOf(game);
  for (const [place, cards] of finished) {
    const readings = readingsOf(cards, wildsOf(rules));
    const line = lines.find(({ isMadeBy }) => readings.some(isMadeBy));
    const paid = line ? BigInt(coin) * BigInt(pays[line.name][coins - 1]) : 0n;
    table.settle(place, line?.name ?? "nothing", stake, paid);
  }
}

function holdsUnder({ min_hold: least, max_hold: most }) {
  const actionFor = (positions) => `hold:${positions.join("") || "none"}`;
  const withAndWithout = (holds, at) => holds.flatMap((hold) => [hold, [...hold, at]]);
  const holds = POSITIONS.reduce(withAndWithout, [[]]);
  return {
    allowed: holds.filter(({ length }) => least <= length && length <= most).map(actionFor),
    inWords: `a hold of ${least} to ${most} cards`,
    pat: actionFor(POSITIONS.slice(0, most)),
  };
}

// Reading a hand. A reading is { cards, ranks, naturals, isFlush }: the real cards, the five ranks in
// rising order with each wild card standing for one, and the ranks of the cards that are not wild.

const STRAIGHTS = ["2345A", ...RANKS.slice(0, 9).map((_, low) => RANKS.join("").substr(low, 5))];
const byRank = (one, other) => RANKS.indexOf(one) - RANKS.indexOf(other);

/** Matching the other cards' suit spoils no hand, so wild cards need not try the other suits. */
function readingsOf(cards, wilds) {
  const isWild = (card) => card === "Jk" || wilds.wild_ranks.includes(card[0]);
  const tame = cards.filter((card) => !isWild(card));
  const naturals = tame.map(([rank]) => rank);
  const isFlush = tame.every(([, suit]) => suit === tame[0][1]);
  let hands = new Set([[...naturals].sort(byRank).join("")]);
  for (let count = naturals.length; count < 5; count++) {
    const withEachRank = (hand) => RANKS.map((rank) => [...hand, rank].sort(byRank).join(""));
    hands = new Set([...hands].flatMap(withEachRank));
  }
  return [...hands].map((ranks) => ({ cards, ranks, naturals, isFlush }));
}

/** The ranks of which the hand has at least so many. */
const setsIn = ({ ranks }, size) => RANKS.filter((rank) => ranks.includes(rank.repeat(size)));
const isStraight = ({ ranks }) => STRAIGHTS.includes(ranks);
const isRoyal = ({ ranks, isFlush }) => isFlush && ranks === "TJQKA";

// The paytable. A line is { name, kind, ranks, kickers, isMadeBy }.

const PLAIN_LINES = {
  five_wilds: (hand) => hand.naturals.length === 0,
  royal_flush: (hand) => isRoyal(hand) && hand.naturals.length === 5,
  wild_royal_flush: isRoyal,
  five_of_a_kind: (hand) => setsIn(hand, 5).length > 0,
  straight_flush: (hand) => hand.isFlush && isStraight(hand),
  full_house: (hand) => setsIn(hand, 3).length > 0 && setsIn(hand, 2).length === 2,
  flush: (hand) => hand.isFlush,
  straight: isStraight,
  three_of_a_kind: (hand) => setsIn(hand, 3).length > 0,
  two_pair: (hand) => setsIn(hand, 2).length === 2,
};
const KINDS = [
  ...["five_wilds", "royal_flush", "four_of_a_wild_rank", "wild_royal_flush", "five_of_a_kind"],
  ...["straight_flush", "four", "full_house", "flush", "straight", "three_of_a_kind"],
  ...["two_pair", "pair"],
];
const WILD_CARDS_NEEDED = { five_wilds: 5, wild_royal_flush: 1, five_of_a_kind: 1 };
const RANK_WORDS = [
  "2 2s two twos deuce deuces",
  "3 3s three threes trey treys",
  "4 4s four fours",
  "5 5s five fives",
  "6 6s six sixes",
  "7 7s seven sevens",
  "8 8s eight eights",
  "9 9s nine nines",
  "t 10 10s ten tens",
  "j jack jacks",
  "q queen queens",
  "k king kings",
  "a ace aces",
].map((words) => words.split(" "));

/** The paytable's lines, in the order in which a hand is tried. */
function linesOf({ rules, pays }) {
  const wilds = wildsOf(rules);
  const topOf = ({ ranks }) => Math.max(...ranks.map((rank) => RANKS.indexOf(rank)));
  const inOrder = (one, other) =>
    KINDS.indexOf(one.kind) - KINDS.indexOf(other.kind) ||
    hasKicker(other) - hasKicker(one) ||
    one.ranks.length - other.ranks.length ||
    one.kickers.length - other.kickers.length ||
    topOf(other) - topOf(one);
  const lines = Object.keys(pays).sort().map((name) => lineNamed(name, wilds));
  const impossible = lines.find(({ kind }) => wildCount(wilds) < WILD_CARDS_NEEDED[kind]);
  if (impossible) throw new Malformed(`${quoted(impossible.name)} needs more wild cards`);
  return lines.sort(inOrder);
}

const hasKicker = ({ kickers }) => kickers.length < RANKS.length;

function lineNamed(name, wilds) {
  const line = { name, kind: name, ranks: RANKS, kickers: RANKS };
  if (Object.hasOwn(PLAIN_LINES, name)) return { ...line, isMadeBy: PLAIN_LINES[name] };

  const [, lowest] = /^([^_]+)_or_better$/.exec(name) ?? [];
  if (lowest) {
    const ranks = ranksNamed(`${lowest}_to_a`, name);
    const isMadeBy = (hand) => setsIn(hand, 2).some((rank) => ranks.includes(rank));
    return { ...line, kind: "pair", ranks, isMadeBy };
  }

  const [, five] = /^five_(.+)$/.exec(name) ?? [];
  if (five) {
    const ranks = ranksNamed(five, name);
    if (ranks.length === RANKS.length) throw new Malformed(`${quoted(name)} is five_of_a_kind`);
    const isMadeBy = (hand) => ranks.includes(setsIn(hand, 5)[0]);
    return { ...line, kind: "five_of_a_kind", ranks, isMadeBy };
  }
  return fourNamed(name, wilds);
}

function fourNamed(name, wilds) {
  const [, four = "", kicker = "2_to_a"] = /^four_(.+?)(?:_with_(.+))?$/.exec(name) ?? [];
  const ranks = name === "four_of_a_kind" ? RANKS : ranksNamed(four, name);
  const kickers = ranksNamed(kicker, name);
  if (new Set([...ranks, ...kickers]).size === 1) {
    throw new Malformed(`no hand can make ${quoted(name)}`);
  }
  if (ranks.length === 1 && wilds.wild_ranks.includes(ranks[0])) {
    const isMadeBy = ({ cards, naturals }) =>
      [..."cdhs"].every((suit) => cards.includes(ranks[0] + suit)) &&
      naturals.every((rank) => kickers.includes(rank));
    return { name, kind: "four_of_a_wild_rank", ranks, kickers, isMadeBy };
  }
  const isMadeBy = (hand) => {
    const [rank] = setsIn(hand, 4);
    return ranks.includes(rank) && kickers.includes(hand.ranks.replace(rank.repeat(4), ""));
  };
  return { name, kind: "four", ranks, kickers, isMadeBy };
}

/** One rank, as in "kings", or a range, as in "5_to_k". An ace may stand at either end. */
function ranksNamed(words, lineName) {
  const ends = words.split("_to_").map((end) => RANK_WORDS.findIndex((all) => all.includes(end)));
  const [low, high = low] = ends;
  const isAceLow = RANKS[low] === "A" && low !== high;
  if (ends.length > 2 || ends.includes(-1) || (low > high && !isAceLow)) {
    throw new Malformed(`${quoted(lineName)} is not a hand`);
  }
  return isAceLow ? ["A", ...RANKS.slice(0, high + 1)] : RANKS.slice(low, high + 1);
}

/** Whether two lines share a hand, and neither lies strictly inside the other. */
function isInDoubt(one, other) {
  if (one.kind !== other.kind || hasKicker(one) !== hasKicker(other)) return false;
  const shared = (part) => one[part].filter((rank) => other[part].includes(rank));
  const [ranks, kickers] = [shared("ranks"), shared("kickers")];
  const isInside = (line) =>
    line.ranks.length === ranks.length && line.kickers.length === kickers.length;
  const shareAHand = ranks.some((rank) => kickers.some((kicker) => kicker !== rank));
  return shareAHand && isInside(one) === isInside(other);
}

const family = { requireValid, stakeOf, betText, play };
const FIRST_WILD_KEYS = { wild: Form.oneOf(...Object.keys(SHORT_FORMS)) };
const WILD_KEYS = { wild_ranks: Form.list(Form.oneOf(...RANKS), 0, 13), jokers: Form.integer(0, 2) };
registerFamily("video-poker", 1, { ...family, tables: tablesWith(FIRST_WILD_KEYS) });
registerFamily("video-poker", 2, { ...family, tables: tablesWith(WILD_KEYS) });
