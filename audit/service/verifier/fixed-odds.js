// What roulette, keno, wheels and baccarat share, written from docs/specification/table-games.md.

/**
 * A family whose bet is a list of stakes at fixed pays. It is made from these parts:
 *
 *   tables, requireValid        As in families.js.
 *   paysOf(game)                A Map from each wager to an object of pays, by outcome.
 *   choiceOf(wager, on, game)   The words of `on` in their order as a place, or undefined if the
 *                               wager has no such choice. Without this part, a stake takes no `on`.
 *   draw(game, table)           Draws the round, and returns a function from a stake to its outcome.
 */
function fixedOddsFamily({ tables, requireValid, paysOf, choiceOf, draw }) {
  const gcd = (one, other) => (other ? gcd(other, one % other) : one);
  const listed = (pays) => Object.values(pays).map(payOf);
  const unitOf = (pays) => listed(pays).reduce((unit, { per }) => (unit * per) / gcd(unit, per), 1n);
  const paid = (amount, { times, per }) => (BigInt(amount) * times) / per;

  function stakesOf(bet, game) {
    const wagers = paysOf(game);
    const stake = Form.fields({ wager: Form.oneOf(...wagers.keys()), amount: COUNT }, { on: TEXT });
    Form.fields({ stakes: Form.list(stake, 1, 200) })(bet, "bet");
    return bet.stakes.map(({ wager, on = "", amount }) => {
      const choice = choiceOf ? choiceOf(wager, on.split(" "), game) : on ? undefined : [];
      if (!choice) throw new Malformed(`a stake on ${wager} cannot be on ${quoted(on)}`);
      return { wager, choice, amount, pays: wagers.get(wager), place: [wager, ...choice].join(" ") };
    });
  }

  return {
    tables,
    wagersOf: (game) => [...paysOf(game).keys()],

    requireValid(game) {
      requireValid(game);
      if (!paysOf(game).size) throw new Malformed("the game has no wager");
      for (const [wager, pays] of paysOf(game)) {
        if (!listed(pays).some(({ times }) => times)) throw new Malformed(`${wager} pays nothing`);
        if (unitOf(pays) > 10n ** 12n) throw new Malformed(`every bet on ${wager} needs rounding`);
      }
    },

    stakeOf(bet, game) {
      const stakes = stakesOf(bet, game);
      if (new Set(stakes.map(({ place }) => place)).size < stakes.length) {
        throw new Malformed("it has two stakes on one place");
      }
      const topPays = stakes.map(({ wager, amount, pays, place }) => {
        limitsOf(wager, game.table)(amount, `the stake on ${place}`);
        if (BigInt(amount) % unitOf(pays)) throw new Malformed(`a pay on ${place} would be rounded`);
        return listed(pays).map((pay) => paid(amount, pay)).reduce((one, other) => (one > other ? one : other));
      });
      if (sumOf(topPays) >= 2n ** 53n) throw new Malformed("it could win more than a record can hold");
      return sumOf(stakes.map(({ amount }) => amount));
    },

    betText: ({ stakes }, money) =>
      stakes.map(({ wager, on, amount }) => `${money(amount)} on ${wager}${on ? ` ${on}` : ""}`).join(", "),

    async play(game, bet, table) {
      const stakes = stakesOf(bet, game);
      for (const { place, amount } of stakes) table.stake(place, BigInt(amount));
      const outcomeOf = await draw(game, table);
      table.startShowdown();
      for (const stake of stakes) {
        const outcome = outcomeOf(stake);
        const pay = payOf(stake.pays[outcome] ?? 0);
        table.settle(stake.place, outcome, BigInt(stake.amount), paid(stake.amount, pay));
      }
    },
  };
}

const numbersFrom = (first, count) => Array.from({ length: count }, (_, at) => first + at);
