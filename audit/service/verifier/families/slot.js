// Slots. Every symbol is tried on every line, or across the whole window in a game of ways.

const MOST_FREE_SPINS = 500;

const MULTIPLIER = Form.integer(1, 1000);
const SYMBOL = Form.text(
  /^(?!\p{White_Space})[^\\\p{Cc}\p{Co}\u2028-\u202e\u2066-\u2069]{1,32}(?<!\p{White_Space})$/u,
  "a symbol",
);
const STRIPS = Form.list(Form.list(SYMBOL, 1, 10000), 1, 10);

const tables = {
  rules: Form.fields(
    { rows: Form.integer(1, 10), pays: Form.oneOf("lines", "ways"), bet: Form.integer(1, 100000) },
    {
      wild: SYMBOL,
      wild_multiplier: MULTIPLIER,
      scatter: SYMBOL,
      lines: Form.list(Form.list(Form.integer(0, 9), 1, 10), 1, 1000),
    },
  ),
  reels: Form.fields({ base: STRIPS }, { free: STRIPS }),
  pays(pays, path) {
    OBJECT(pays, path);
    Form.list(Form.list(PAY, 1, 10), 1, 64)(Object.values(pays), path);
  },
};

const optionalTables = {
  free_spins: Form.fields({
    award: Form.list(Form.integer(0, MOST_FREE_SPINS), 1, 10),
    multiplier: MULTIPLIER,
    retrigger: BOOLEAN,
    cap: Form.integer(1, MOST_FREE_SPINS),
  }),
};

const keyOf = (symbol) =>
  symbol.replace(/[^\x00-\x7f]/gu, (char) => `\\u{${char.codePointAt(0).toString(16)}}`);

const symbolsOf = ({ base, free = [] }) => [...new Set([...base, ...free].flat())];

function insist(holds, fault) {
  if (!holds) throw new Malformed(fault);
}

function requireValid({ rules, reels, pays, free_spins: feature }) {
  const { wild, scatter, lines } = rules;
  const { base, free = base } = reels;
  const symbols = symbolsOf(reels);
  insist(symbols.length <= 64, "the reels hold more than 64 symbols");
  const named = [...Object.keys(pays), ...[wild, scatter].filter(Boolean).map(keyOf)];
  insist(named.every((key) => symbols.map(keyOf).includes(key)), "a named symbol is on no reel");
  insist(!wild || wild !== scatter, "the wild is also the scatter");
  const lists = [free, feature?.award ?? base, ...(lines ?? []), ...Object.values(pays)];
  insist(lists.every(({ length }) => length === base.length), "a list lacks one entry for each reel");
  insist(
    !reels.free || (feature && canonical(free) !== canonical(base)),
    "reels.free should be left out",
  );
  insist(Boolean(lines) === (rules.pays === "lines"), "rules.lines does not go with rules.pays");
  insist(
    Boolean(rules.wild_multiplier) === Boolean(lines && wild),
    "rules.wild_multiplier belongs in exactly the games with lines and a wild",
  );
  if (lines) insist(lines.flat().every((row) => row < rules.rows), "a line leaves the window");
  else insist(![...base[0], ...free[0]].includes(wild), "reel 1 of a game of ways has a wild");
  if (feature) {
    insist(scatter && feature.award.some(Boolean), "nothing awards free spins");
    insist(!feature.retrigger || doFreeSpinsEnd(free, rules, feature), "the free spins never end");
  }
}

/** Whether a free spin awards less than one more on average. */
function doFreeSpinsEnd(strips, { rows, scatter }, { award }) {
  let spinsWith = [1n]; // by the number of scatters, on the reels so far
  for (const strip of strips) {
    const before = spinsWith;
    spinsWith = Array(strips.length + 1).fill(0n);
    for (const stop of strip.keys()) {
      const more = countIn(shownAt(strip, stop, rows), [scatter]);
      before.forEach((spins, seen) => (spinsWith[Math.min(seen + more, strips.length)] += spins));
    }
  }
  const awarded = award.map((spins, at) => BigInt(spins) * spinsWith[at + 1]);
  return sumOf(awarded) < sumOf(spinsWith);
}

// The bet

/** What 1, 2, ... of each symbol pay at this value of a credit, in minor units. */
function amountsAt(credit, { rules, reels, pays }) {
  const amountOf = (symbol, pay) => {
    const { times, per } = payOf(pay);
    const amount = times * BigInt(credit) * BigInt(symbol === rules.scatter ? rules.bet : 1);
    insist(amount % per === 0n, "a payout would have to be rounded");
    return amount / per;
  };
  const paying = symbolsOf(reels).filter((symbol) => Object.hasOwn(pays, keyOf(symbol)));
  return new Map(paying.map((each) => [each, pays[keyOf(each)].map((pay) => amountOf(each, pay))]));
}

function stakeOf(bet, game) {
  Form.fields({ credit: limitsOf("main", game.table) })(bet, "bet");
  amountsAt(bet.credit, game);
  return BigInt(bet.credit) * BigInt(game.rules.bet);
}

const betText = ({ credit }, money) => `one spin, at ${money(credit)} a credit`;

// The round

const shownAt = (strip, stop, rows) =>
  Array.from({ length: rows }, (_, row) => strip[(stop + row) % strip.length]);

const countIn = (shown, wanted) => shown.filter((symbol) => wanted.includes(symbol)).length;

async function play(game, bet, table) {
  const { rules, reels, free_spins: feature } = game;
  const [stake, amounts] = [stakeOf(bet, game), amountsAt(bet.credit, game)];
  table.stake("paid spin", stake);

  const results = [];
  for (let free = 0, left = 0; ; free++, left--) {
    const place = free ? `free spin ${free}` : "paid spin";
    const strips = free ? (reels.free ?? reels.base) : reels.base;
    const stops = [];
    for (const strip of strips) stops.push(await table.stream.below(strip.length));
    table.drew(`stops of ${place}`, stops);

    const shown = strips.map((strip, reel) => shownAt(strip, stops[reel], rules.rows));
    const scatters = Math.min(countIn(shown.flat(), [rules.scatter]), strips.length);
    const scatterPay = amounts.get(rules.scatter)?.[scatters - 1] ?? 0n;
    const paid = (runPay(shown, rules, amounts) + scatterPay) * BigInt(free ? feature.multiplier : 1);
    const award = free && !feature.retrigger ? 0 : (feature?.award[scatters - 1] ?? 0);
    results.push([place, outcomeOf(paid, award), free ? 0n : stake, paid]);
    left += award;
    if (!left || free === feature.cap) break;
  }

  table.startShowdown();
  for (const result of results) table.settle(...result);
}

function outcomeOf(paid, award) {
  const spins = award ? `, ${award} free spin${award === 1 ? "" : "s"}` : "";
  return `${paid ? "win" : "no win"}${spins}`;
}

/** What the lines or the ways pay. `shown` holds each reel's symbols, from the top. */
function runPay(shown, { lines, wild, wild_multiplier: wildMultiplier, scatter }, amounts) {
  const symbols = [...amounts.keys()].filter((symbol) => symbol !== scatter);
  const runOf = (symbol, columns) => {
    const end = columns.findIndex((column) => !countIn(column, [symbol, wild]));
    return end < 0 ? columns : columns.slice(0, end);
  };
  const payFor = (symbol, run) => amounts.get(symbol)[run.length - 1] ?? 0n;

  const waysPay = (symbol) => {
    const run = runOf(symbol, shown);
    const ways = run.reduce((product, column) => product * countIn(column, [symbol, wild]), 1);
    return payFor(symbol, run) * BigInt(ways);
  };
  const linePay = (line) => {
    const columns = line.map((row, reel) => [shown[reel][row]]);
    const offers = symbols.map((symbol) => {
      const run = runOf(symbol, columns);
      const standsIn = symbol !== wild && run.flat().includes(wild);
      return payFor(symbol, run) * BigInt(standsIn ? wildMultiplier : 1);
    });
    return offers.reduce((best, offer) => (offer > best ? offer : best), 0n);
  };
  return sumOf(lines ? lines.map(linePay) : symbols.map(waysPay));
}

registerFamily("slot", 1, { tables, optionalTables, requireValid, stakeOf, betText, play });
