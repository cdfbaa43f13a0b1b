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

const needsVersion2 = ({ rules }) =>
  rules.decks === "infinite" || rules.surrender.startsWith("early") || rules.dealer_22_pushes;

function requireValid(game) {
  const { rules } = game;
  if (game.semantics === 2 && !needsVersion2(game)) {
    throw new Malformed("these rules belong to semantics 1");
  }
  if (rules.surrender === "late" && rules.peek !== "ace-and-ten") {
    throw new Malformed("late surrender needs a peek under both an ace and a ten");
  }
  if ([1, 2].includes(rules.charlie)) throw new Malformed("a Charlie has at least 3 cards");
}

// The bet

const oddsOf = (rules) => rules.blackjack_pays.split(":").map(BigInt);

function stakeOf(bet, { rules, table }) {
  Form.fields({ seats: Form.list(COUNT, 1, 3) })(bet, "bet");
  const amounts = bet.seats.filter((amount) => amount > 0);
  const mostSeats = rules.decks === 1 && rules.max_split_hands === 4 ? 2 : 3;
  Form.list(Form.integer(table.min_bet, table.max_bet), 1, mostSeats)(amounts, "bets");
  const [win, per] = oddsOf(rules);
  if (amounts.map(BigInt).some((amount) => amount % 2n || (amount * win) % per)) {
    throw new Malformed("a payout would have to be rounded");
  }
  return sumOf(amounts);
}

function betText({ seats }, money) {
  return seats.flatMap((bet, at) => (bet ? [`${money(bet)} on seat ${at + 1}`] : [])).join(", ");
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

// The round. A seat is { name, bet, insurance, maySurrender, hands }, with its hands in order of
// play. A hand is { name, stake, cards, isSurrendered }.

async function play({ rules }, bet, table) {
  const shoe = rules.decks === "infinite" ? table.shoe(1).withReplacement() : table.shoe(rules.decks);
  const give = async (hand) => hand.cards.push(...(await table.deal(hand.name, shoe, 1)));
  const dealer = { name: "dealer", cards: [] };
  const seats = bet.seats.map((amount, at) => newSeat(at + 1, amount)).filter((seat) => seat.bet);
  const firstHands = seats.map(({ hands }) => hands[0]);

  for (const seat of seats) table.stake(seat.name, seat.bet);
  for (const hand of [...firstHands, dealer, ...firstHands]) await give(hand);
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

const family = { requireValid, stakeOf, betText, play };
registerFamily("blackjack", 1, { ...family, tables: { rules: Form.fields(RULES_1) } });
registerFamily("blackjack", 2, { ...family, tables: { rules: Form.fields(RULES_2) } });
