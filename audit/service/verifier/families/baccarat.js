// Baccarat. A coup is { player, banker }, each the names of a hand's cards. Every outcome's name is
// listed with its test, so that no name has to be parsed.

const pointsOf = ([rank]) => "A23456789".indexOf(rank) + 1;
const totalOf = (cards) => cards.reduce((sum, card) => sum + pointsOf(card), 0) % 10;
const isNatural = (cards) => cards.length === 2 && totalOf(cards) >= 8;
const isPair = ([first, second]) => first[0] === second[0];
const isPerfect = ([first, second]) => first === second;

/** The side that gets the next card, or undefined once the coup is over. */
function nextSide({ player, banker }) {
  if (banker.length < 2) return player.length === banker.length ? "player" : "banker";
  if (banker.length === 3 || isNatural(player) || isNatural(banker)) return undefined;
  if (player.length === 2 && totalOf(player) <= 5) return "player";
  if (player.length === 2) return totalOf(banker) <= 5 ? "banker" : undefined;
  const against = { 3: "012345679", 4: "234567", 5: "4567", 6: "67", 7: "" }[totalOf(banker)];
  return (against?.includes(pointsOf(player[2])) ?? true) ? "banker" : undefined;
}

// Outcomes

const OUTCOMES = new Map([
  ["player_pair", ({ player }) => isPair(player)],
  ["banker_pair", ({ banker }) => isPair(banker)],
  ["either_pair", ({ player, banker }) => isPair(player) || isPair(banker)],
  ["both_pairs", ({ player, banker }) => isPair(player) && isPair(banker)],
  ["player_perfect_pair", ({ player }) => isPerfect(player)],
  ["banker_perfect_pair", ({ banker }) => isPerfect(banker)],
  ["one_perfect_pair", ({ player, banker }) => isPerfect(player) !== isPerfect(banker)],
  ["two_perfect_pairs", ({ player, banker }) => isPerfect(player) && isPerfect(banker)],
  ...[4, 5, 6].map((count) => [`${count}_cards`, ({ player, banker }) => player.length + banker.length === count]),
]);

// A detail is its words, its words after "not", and a test of the winning hand and the other.
const TOTALS = numbersFrom(0, 10).map((total) => [`with_${total}`, total, (own) => totalOf(own) === total]);
const OF_A_WIN = [
  ...[2, 3].flatMap((count) => [
    [`${count}_card`, (own) => own.length === count],
    ...TOTALS.map(([, total, has]) => [`${count}_card_${total}`, (own) => own.length === count && has(own)]),
  ]),
  ...numbersFrom(1, 9).map((by) => [`by_${by}`, (own, other) => totalOf(own) - totalOf(other) === by]),
].map(([words, test]) => [words, words, test]);
const NATURALS = { "": () => true, natural_: isNatural, non_natural_: (own) => !isNatural(own) };

function addResult(name, side, isResult, details) {
  const onCoup = (test) => (coup) => {
    const hands = side === "player" ? [coup.player, coup.banker] : [coup.banker, coup.player];
    return isResult(...hands) && test(...hands);
  };
  OUTCOMES.set(name, onCoup(() => true));
  for (const [words, afterNot, test] of details) {
    OUTCOMES.set(`${name}_${words}`, onCoup(test));
    OUTCOMES.set(`${name}_not_${afterNot}`, onCoup((own, other) => !test(own, other)));
  }
}

for (const [kind, isOfKind] of Object.entries(NATURALS)) {
  const isWin = (own, other) => isOfKind(own) && totalOf(own) > totalOf(other);
  const isTie = (own, other) => isOfKind(own) && totalOf(own) === totalOf(other);
  for (const side of ["player", "banker"]) addResult(`${side}_${kind}win`, side, isWin, [...TOTALS, ...OF_A_WIN]);
  addResult(`${kind}tie`, "player", isTie, TOTALS);
}

// Overlap

const SAMPLE_COUPS = new Map(); // by whether the shoe has perfect pairs

/** One coup for each way in which the totals, the numbers of cards and the pairs can fall. */
function sampleCoups(hasPerfectPairs) {
  if (SAMPLE_COUPS.has(hasPerfectPairs)) return SAMPLE_COUPS.get(hasPerfectPairs);
  const ranks = [..."TA23456789"];
  const seconds = (rank) => ["Ks", `${rank}h`, ...(hasPerfectPairs ? [`${rank}s`] : [])];
  const starts = ranks.flatMap((rank) => seconds(rank).map((second) => [`${rank}s`, second]));
  const found = new Map();
  const finish = (coup) => {
    const side = nextSide(coup);
    if (side) return ranks.forEach((rank) => finish({ ...coup, [side]: [...coup[side], `${rank}c`] }));
    const told = (hand) => [totalOf(hand), hand.length, isPair(hand), isPerfect(hand)];
    found.set(`${told(coup.player)} ${told(coup.banker)}`, coup);
  };
  for (const player of starts) for (const banker of starts) finish({ player, banker });
  return SAMPLE_COUPS.set(hasPerfectPairs, [...found.values()]).get(hasPerfectPairs);
}

const outcomesOf = (coup, pays) => Object.keys(pays).filter((name) => OUTCOMES.get(name)(coup));

function requireValid({ rules, bets }) {
  for (const [wager, pays] of Object.entries(bets)) {
    if (sampleCoups(rules.decks !== 1).some((coup) => outcomesOf(coup, pays).length > 1)) {
      throw new Malformed(`the outcomes of ${wager} overlap`);
    }
  }
}

// The rules and the round

const PAYS = Form.someOf(Object.fromEntries([...OUTCOMES.keys()].map((name) => [name, PAY])));
const NAME = Form.text(/^[A-Za-z0-9][\w-]{0,39}$/, "a name of letters, digits, underscores and hyphens");
const tables = {
  rules: Form.fields({ decks: Form.oneOf(...numbersFrom(1, 8), "infinite") }),
  bets(bets, path) {
    OBJECT(bets, path);
    Form.list(NAME, 1, 64)(Object.keys(bets), `the names in ${path}`);
    for (const [wager, pays] of Object.entries(bets)) {
      PAYS(pays, `${path}.${wager}`);
      Form.list(TEXT, 1, 64)(Object.keys(pays), `the outcomes of ${wager}`);
    }
  },
};

async function draw({ rules, bets }, table) {
  const shoe = rules.decks === "infinite" ? table.shoe(1).withReplacement() : table.shoe(rules.decks);
  const coup = { player: [], banker: [] };
  for (let side = nextSide(coup); side; side = nextSide(coup)) {
    coup[side].push(...(await table.deal(`${side} hand`, shoe, 1)));
  }
  return ({ wager }) => outcomesOf(coup, bets[wager])[0] ?? "lose";
}

const paysOf = ({ bets }) => new Map(Object.entries(bets));
registerFamily("baccarat", 1, fixedOddsFamily({ tables, requireValid, paysOf, draw }));
