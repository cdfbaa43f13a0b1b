// The chips on a blackjack table's spots, before they are bet. Each seat has a spot for each wager.

export const SEATS = [0, 1, 2];
export const MAIN = "main";

const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);

/** A chip goes on only if it leaves a legal bet, and the last one on comes off first. */
export class Layout {
  #stacks; // by wager, then by seat
  #earlier = [];

  /** `wagers` gives each wager's unit and limits, by its name. `stacks` may come from an earlier page. */
  constructor(wagers, maxSeats, stacks) {
    this.wagers = wagers;
    this.maxSeats = maxSeats;
    this.#stacks = stacks ?? this.#everySpot(() => []);
  }

  get stacks() {
    return this.#stacks;
  }

  stack(wager, seat) {
    return this.#stacks[wager][seat];
  }

  amount(wager, seat) {
    return sum(this.stack(wager, seat));
  }

  get total() {
    return sum(Object.values(this.#stacks).flat(2));
  }

  /** As the dealer takes it. */
  get bet() {
    const { [MAIN]: seats, ...others } = this.#everySpot((wager, seat) => this.amount(wager, seat));
    const placed = Object.entries(others).filter(([, amounts]) => sum(amounts));
    return placed.length ? { seats, side_bets: Object.fromEntries(placed) } : { seats };
  }

  get canUndo() {
    return this.#earlier.length > 0;
  }

  /** A side bet needs a bet on its seat. */
  isOpen(wager, seat) {
    const taken = SEATS.filter((each) => this.amount(MAIN, each));
    return taken.includes(seat) || (wager === MAIN && taken.length < this.maxSeats);
  }

  add(wager, seat, chip) {
    this.#change(this.#with(wager, seat, [...this.stack(wager, seat), chip]));
  }

  /** A seat's side bets go with its last chip. */
  remove(wager, seat) {
    const stack = this.stack(wager, seat);
    if (wager === MAIN && stack.length === 1) {
      this.#change(this.#everySpot((each, at) => (at === seat ? [] : this.stack(each, at))));
    } else if (stack.length) {
      this.#change(this.#with(wager, seat, stack.slice(0, -1)));
    }
  }

  clear() {
    this.#change(this.#everySpot(() => []));
  }

  undo() {
    this.#stacks = this.#earlier.pop();
  }

  /** The log holds amounts and not chips, so a bet that was made elsewhere is one chip. */
  match(bet) {
    const amounts = { ...bet.side_bets, [MAIN]: bet.seats };
    this.#stacks = this.#everySpot((wager, seat) => {
      const amount = amounts[wager]?.[seat] ?? 0;
      return amount === this.amount(wager, seat) ? this.stack(wager, seat) : [amount].filter(Boolean);
    });
    this.#earlier = [this.#everySpot(() => [])];
  }

  reset() {
    this.clear();
    this.#earlier = [];
  }

  #everySpot(valueAt) {
    const row = (wager) => [wager, SEATS.map((seat) => valueAt(wager, seat))];
    return Object.fromEntries(Object.keys(this.wagers).map(row));
  }

  #with(wager, seat, stack) {
    return { ...this.#stacks, [wager]: this.#stacks[wager].with(seat, stack) };
  }

  #change(stacks) {
    this.#earlier.push(this.#stacks);
    this.#stacks = stacks;
  }
}
