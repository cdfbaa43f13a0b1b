// Blackjack.

const RULES_1 = {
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
};

const RULES_2 = {
  ...RULES_1,
  decks: (decks, path) => decks === "infinite" || RULES_1.decks(decks, path),
  surrender: Form.oneOf("none", "late", "early", "early-not-ace"),
  dealer_22_pushes: BOOLEAN,
};

// Each side bet's lines, in their order of precedence. A line asks whether it is made by a seat's
// first two cards and the dealer's final ones.
const SIDE_BETS = {
  perfect_pairs: {
    title: "Perfect Pairs",
    lines: {
      perfect_pair: (two) => oneRank(two) && oneSuit(two),
      coloured_pair: (two) => oneRank(two) && allAlike(two, ([, suit]) => "cs".includes(suit)),
      mixed_pair: (two) => oneRank(two),
    },
  },
  twenty_one_plus_three: {
    title: "21+3",
    lines: {
      suited_trips: (two, [up]) => oneRank([...two, up]) && oneSuit([...two, up]),
      straight_flush: (two, [up]) => isRun([...two, up]) && oneSuit([...two, up]),
      three_of_a_kind: (two, [up]) => oneRank([...two, up]),
      straight: (two, [up]) => isRun([...two, up]),
      flush: (two, [up]) => oneSuit([...two, up]),
    },
  },
  lucky_ladies: {
    title: "Lucky Ladies",
    lines: {
      queen_of_hearts_pair_dealer_blackjack: (two, dealer) => areLadies(two) && isTwoCard21(dealer),
      queen_of_hearts_pair: (two) => areLadies(two),
      matched_20: (two) => totalOf(two) === 20 && oneRank(two) && oneSuit(two),
      suited_20: (two) => totalOf(two) === 20 && oneSuit(two),
      unsuited_20: (two) => totalOf(two) === 20,
    },
  },
};

const SIDE_BET_TABLES = Form.someOf(
  mapValues(SIDE_BETS, ({ lines }) => Form.someOf(mapValues(lines, () => PAY))),
);

const needsVersion2 = ({ rules, side_bets: sideBets }) =>
  sideBets || rules.decks === "infinite" || rules.surrender.startsWith("early") || rules.dealer_22_pushes;

function requireValid(game) {
  const { rules } = game;
  if (game.semantics === 2 && !needsVersion2(game)) {
    throw new Malformed("these rules belong to semantics 1");
  }
  for (const [name, pays] of Object.entries(game.side_bets ?? {})) {
    if (Object.values(pays).every((pay) => pay === 0)) throw new Malformed(`${name} pays nothing`);
  }
  if (game.side_bets && !Object.keys(game.side_bets).length) throw new Malformed("side_bets is empty");
  if (rules.surrender === "late" && rules.peek !== "ace-and-ten") {
    throw new Malformed("late surrender needs a peek under both an ace and a ten");
  }
  if ([1, 2].includes(rules.charlie)) throw new Malformed("a Charlie has at least 3 cards");
}

// The bet

const oddsOf = (rules) => rules.blackjack_pays.split(":").map(BigInt);

function stakeOf(bet, game) {
  const { rules, table, side_bets: offered } = game;
  const bySeat = Form.list(COUNT, bet?.seats?.length, bet?.seats?.length);
  const optional = offered ? { side_bets: Form.someOf(mapValues(offered, () => bySeat)) } : {};
  Form.fields({ seats: Form.list(COUNT, 1, 3) }, optional)(bet, "bet");
  const amounts = bet.seats.filter((amount) => amount > 0);
  const mostSeats = rules.decks === 1 && rules.max_split_hands === 4 ? 2 : 3;
  Form.list(limitsOf("main", table), 1, mostSeats)(amounts, "the seats' bets");
  const [win, per] = oddsOf(rules);
  if (amounts.map(BigInt).some((amount) => amount % 2n || (amount * win) % per)) {
    throw new Malformed("a payout would have to be rounded");
  }
  const sideStakes = sideStakesOf(bet);
  for (const { wager, at, place, amount } of sideStakes) {
    if (!bet.seats[at]) throw new Malformed(`${place} has no bet on its seat`);
    limitsOf(wager, table)(Number(amount), `the bet on ${place}`);
    if (Object.values(offered[wager]).some((pay) => amount % payOf(pay).per)) {
      throw new Malformed(`a payout on ${place} would have to be rounded`);
    }
  }
  return sumOf([...amounts, ...sideStakes.map(({ amount }) => amount)]);
}

/** The side bets that were placed, seat by seat. */
function sideStakesOf({ seats, side_bets: placed }) {
  const spots = seats.flatMap((_, at) =>
    Object.entries(SIDE_BETS).map(([wager, { title }]) => {
      const amount = BigInt(placed?.[wager]?.[at] ?? 0);
      return { wager, at, place: `seat ${at + 1} ${title}`, amount };
    }),
  );
  return spots.filter(({ amount }) => amount);
}

function betText(bet, money) {
  const seats = bet.seats.flatMap((amount, at) => (amount ? [{ place: `seat ${at + 1}`, amount }] : []));
  return [...seats, ...sideStakesOf(bet)].map(({ place, amount }) => `${money(amount)} on ${place}`).join(", ");
}

// Counting

const isAce = ([rank]) => rank === "A";
const pointsOf = (card) => (isAce(card) ? 1 : Number(card[0]) || 10);
const lowTotal = (cards) => cards.reduce((sum, card) => sum + pointsOf(card), 0);

/** The best of the totals that come from counting each ace as 1 or as 11. */
function totalOf(cards) {
  const aces = cards.filter(isAce).length;
  const totals = Array.from({ length: aces + 1 }, (_, high) => lowTotal(cards) + 10 * high);
  return totals.findLast((total) => total <= 21) ?? totals[0];
}

const isSoft = (cards) => totalOf(cards) > lowTotal(cards);
const isTwoCard21 = (cards) => cards.length === 2 && totalOf(cards) === 21;

const allAlike = (cards, feature) => new Set(cards.map(feature)).size === 1;
const oneRank = (cards) => allAlike(cards, ([rank]) => rank);
const oneSuit = (cards) => allAlike(cards, ([, suit]) => suit);
const areLadies = (cards) => cards.every((card) => card === "Qh");

function isRun(three) {
  const runs = Array.from({ length: 12 }, (_, low) => "A23456789TJQKA".slice(low, low + 3));
  return runs.some((run) => [...run].every((rank) => three.some((card) => card[0] === rank)));
}

// The round. A seat is { name, bet, insurance, maySurrender, hands }, with its hands in order of
// play. A hand is { name, stake, cards, isSurrendered }.

async function play({ rules, side_bets: sidePays }, bet, table) {
  const shoe = rules.decks === "infinite" ? table.shoe(1).withReplacement() : table.shoe(rules.decks);
  const give = async (hand) => hand.cards.push(...(await table.deal(hand.name, shoe, 1)));
  const dealer = { name: "dealer", cards: [] };
  const seats = bet.seats.map((amount, at) => newSeat(at + 1, amount)).filter((seat) => seat.bet);
  const firstHands = seats.map(({ hands }) => hands[0]);

  for (const seat of seats) table.stake(seat.name, seat.bet);
  const sideStakes = sideStakesOf(bet);
  for (const { place, amount } of sideStakes) table.stake(place, amount);
  for (const hand of [...firstHands, dealer, ...firstHands]) await give(hand);
  const firstCards = new Map(firstHands.map(({ name, cards }) => [name, [...cards]]));
  const [up] = dealer.cards;
  const [hole] = rules.peek === "none" ? [] : await shoe.deal(1);
  if (hole) table.show({ event: "face-down", to: "dealer" });

  if (isAce(up)) for (const seat of seats) offerInsurance(seat, table);
  const peeks = rules.peek.split("-and-").includes({ 1: "ace", 10: "ten" }[pointsOf(up)]);
  const surrender = whenToSurrender(rules, up, peeks);
  if (surrender === "before the peek") for (const seat of seats) offerSurrender(seat, table);
  const isOver = peeks && isTwoCard21([up, hole]);
  if (peeks) table.show({ event: "peeked", blackjack: isOver });
  for (const seat of isOver ? [] : seats) {
    seat.maySurrender = surrender === "in play";
    // A split adds to the list while the loop runs, straight after the hand in play.
    for (const hand of seat.hands) await playHand(hand, seat, rules, table, give);
  }

  table.startShowdown();
  if (hole) {
    dealer.cards.push(hole);
    table.show({ event: "revealed", by: "dealer", cards: hole });
  }
  while (dealerDraws(dealer.cards, seats, rules)) await give(dealer);
  if (dealer.cards.length === 1 && sideStakes.some(({ wager }) => wager === "lucky_ladies")) await give(dealer);
  for (const stake of sideStakes) {
    settleSideBet(stake, sidePays[stake.wager], firstCards.get(`seat ${stake.at + 1}`), dealer.cards, table);
  }
  settle(seats, dealer.cards, rules, table);
}

function newSeat(number, amount) {
  const [name, bet] = [`seat ${number}`, BigInt(amount)];
  return { name, bet, insurance: 0n, hands: [{ name, stake: bet, cards: [] }] };
}

function offerInsurance(seat, table) {
  const choices = { allowed: ["insure", "decline"], pat: "decline" };
  if (table.ask(seat.name, seat.hands[0].cards, choices) === "decline") return;
  seat.insurance = seat.bet / 2n;
  table.stake(`${seat.name} insurance`, seat.insurance);
}

function whenToSurrender({ surrender }, up, peeks) {
  if (surrender === "none" || (surrender === "early-not-ace" && isAce(up))) return "never";
  return peeks && surrender !== "late" ? "before the peek" : "in play";
}

function offerSurrender({ name, hands: [hand] }, table) {
  if (isTwoCard21(hand.cards)) return;
  const choices = { allowed: ["surrender", "decline"], pat: "decline" };
  hand.isSurrendered = table.ask(name, hand.cards, choices) === "surrender";
}

async function playHand(hand, seat, rules, table, give) {
  for (;;) {
    if (hand.cards.length === 1) await give(hand);
    const allowed = choicesFor(hand, seat, rules);
    if (allowed.length === 1) return;
    switch (table.ask(hand.name, hand.cards, { allowed, pat: "stand" })) {
      case "stand":
        return;
      case "surrender":
        hand.isSurrendered = true;
        return;
      case "double":
        table.stake(hand.name, seat.bet);
        hand.stake += seat.bet;
        await give(hand);
        return;
      case "hit":
        await give(hand);
        break;
      case "split":
        split(hand, seat, table);
    }
  }
}

function split(hand, seat, table) {
  const name = seat.name + "abcd"[seat.hands.length];
  const made = { name, stake: seat.bet, cards: [hand.cards.pop()] };
  seat.hands.splice(seat.hands.indexOf(hand) + 1, 0, made);
  table.show({ event: "split", hand: hand.name, into: name });
  table.stake(name, seat.bet);
}

/** Standing is always among them. A hand that can do nothing else is not asked. */
function choicesFor(hand, seat, rules) {
  const { cards } = hand;
  if (endingOf(hand, seat, rules) || (rules.stand_on_21 && totalOf(cards) === 21)) return ["stand"];
  const isFresh = cards.length === 2;
  const isSplit = seat.hands.length > 1;
  const isSplitAce = isSplit && isAce(cards[0]);
  const mayDraw = !isSplitAce || rules.hit_split_aces;
  const isAllowed = {
    hit: mayDraw,
    stand: true,
    double: isFresh && mayDraw && (!isSplit || rules.double_after_split) && doubles(cards, rules),
    split:
      isFresh &&
      isPair(cards, rules) &&
      seat.hands.length < rules.max_split_hands &&
      (!isSplitAce || rules.resplit_aces),
    surrender: isFresh && !isSplit && seat.maySurrender,
  };
  return Object.keys(isAllowed).filter((action) => isAllowed[action]);
}

function doubles(cards, rules) {
  if (rules.double_on === "any") return true;
  const [least, most] = rules.double_on.split("-").map(Number);
  return !isSoft(cards) && least <= totalOf(cards) && totalOf(cards) <= most;
}

function isPair([one, other], rules) {
  return rules.split_tens === "any" ? pointsOf(one) === pointsOf(other) : one[0] === other[0];
}

/** The outcome of a hand that the dealer's total cannot change, or null for a live hand. */
function endingOf({ cards, isSurrendered }, seat, rules) {
  if (isSurrendered) return "surrender";
  if (seat.hands.length === 1 && isTwoCard21(cards)) return "blackjack";
  if (totalOf(cards) > 21) return "bust";
  return cards.length === rules.charlie ? "charlie" : null;
}

function dealerDraws(cards, seats, rules) {
  const endings = seats.flatMap((seat) => seat.hands.map((hand) => endingOf(hand, seat, rules)));
  if (endings.includes(null)) {
    const total = totalOf(cards);
    return total < 17 || (total === 17 && isSoft(cards) && rules.dealer_hits_soft_17);
  }
  const hasFurtherStake = ({ hands, bet }) => sumOf(hands.map(({ stake }) => stake)) > bet;
  const wouldBlackjackMatter =
    seats.some(({ insurance }) => insurance) ||
    endings.some((ending) => ending === "blackjack" || ending === "charlie") ||
    (rules.blackjack_takes === "original-bet" && seats.some(hasFurtherStake));
  return cards.length === 1 && wouldBlackjackMatter;
}

// Settlement. A pay includes any stake returned.

function settleSideBet({ wager, place, amount }, pays, cards, dealerCards, table) {
  const { lines } = SIDE_BETS[wager];
  const line = Object.keys(lines).find((name) => name in pays && lines[name](cards, dealerCards));
  const { times, per } = payOf(line ? pays[line] : 0);
  table.settle(place, line ?? "lose", amount, (amount * times) / per);
}

function settle(seats, dealerCards, rules, table) {
  for (const { name, insurance } of seats.filter((seat) => seat.insurance)) {
    const [outcome, paid] = isTwoCard21(dealerCards) ? ["win", 3n * insurance] : ["lose", 0n];
    table.settle(`${name} insurance`, outcome, insurance, paid);
  }
  for (const seat of seats) {
    for (const hand of seat.hands) {
      const outcome = outcomeOf(hand, seat, dealerCards, rules);
      table.settle(hand.name, outcome, hand.stake, payFor(outcome, hand, seat, rules));
    }
  }
}

function outcomeOf(hand, seat, dealerCards, rules) {
  const ending = endingOf(hand, seat, rules);
  if (ending === "surrender") return ending;
  if (isTwoCard21(dealerCards)) return ending === "blackjack" ? "push" : "dealer_blackjack";
  if (ending) return ending;
  const [own, dealers] = [totalOf(hand.cards), totalOf(dealerCards)];
  if (dealers === 22 && rules.dealer_22_pushes) return "push";
  if (dealers > 21 || own > dealers) return "win";
  return own === dealers ? "push" : "lose";
}

function payFor(outcome, hand, seat, rules) {
  const { stake } = hand;
  const [win, per] = oddsOf(rules);
  const furtherStake = hand === seat.hands[0] ? stake - seat.bet : stake;
  return {
    blackjack: stake + (stake * win) / per,
    win: 2n * stake,
    charlie: 2n * stake,
    push: stake,
    surrender: stake / 2n,
    lose: 0n,
    bust: 0n,
    dealer_blackjack: rules.blackjack_takes === "original-bet" ? furtherStake : 0n,
  }[outcome];
}

const wagersOf = (game) => ["main", ...Object.keys(game.side_bets ?? {})];

const family = { requireValid, wagersOf, stakeOf, betText, play };
registerFamily("blackjack", 1, { ...family, tables: { rules: Form.fields(RULES_1) } });
registerFamily("blackjack", 2, {
  ...family,
  tables: { rules: Form.fields(RULES_2) },
  optionalTables: { side_bets: SIDE_BET_TABLES },
});
