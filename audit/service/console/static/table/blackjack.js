// Blackjack: chips on the seats, then each seat's hands against the dealer's.

import { Layout, MAIN, SEATS } from "./chips.js";
import { byId, card, cardInWords, element, inWords, labelled } from "./drawing.js";

const CHIPS_DRAWN = 5;
const FIRST_SIDE_BET_KEY = 4;
const TONES = { win: "won", blackjack: "won", charlie: "won", push: "even" };

const isAt = (seat) => (hand) => hand.place.startsWith(`seat ${seat + 1}`);
const isInsurance = (hand) => hand.place.endsWith("insurance");
const handInTurn = () => document.querySelector(".hand[aria-current]");

export function setUp(table, earlierBet) {
  const { money, terms } = table;
  const layout = new Layout(terms.wagers, terms.maxHands, earlierBet?.stacks);
  const seats = [...document.querySelectorAll(".seat")];
  const rack = [...byId("chip").querySelectorAll("input")];
  const chosenChip = () => Number(rack.find((input) => input.checked)?.value);
  const sideBets = SEATS.flatMap((seat) =>
    [...seats[seat].querySelectorAll(".side-bet")].map((row, at) => ({ ...row.dataset, seat, row, at })),
  );
  for (const input of rack) input.checked ||= Number(input.value) === earlierBet?.chip;
  let objection = "";
  let lastSeat = 0; // whose side bets the keys work

  function onClick(control, change) {
    control.onclick = (event) => {
      objection = "";
      change(event);
      table.sweep();
    };
  }

  function place(wager, seat, name) {
    const { unit, least, most } = terms.wagers[wager];
    const amount = layout.amount(wager, seat) + chosenChip();
    if (amount > most) objection = `That chip would take ${name} over the limit of ${money(most)}.`;
    else if (amount < least) objection = `The smallest bet on ${name} is ${money(least)}.`;
    else if (amount % unit) objection = `A bet on ${name} must be a multiple of ${money(unit)}.`;
    else layout.add(wager, seat, chosenChip());
  }

  function takeChips(wager, seat, name, [spot, take]) {
    onClick(spot, (event) => {
      lastSeat = seat;
      if (event.shiftKey) layout.remove(wager, seat);
      else place(wager, seat, name);
    });
    onClick(take, () => layout.remove(wager, seat));
  }

  for (const seat of SEATS) takeChips(MAIN, seat, `seat ${seat + 1}`, seats[seat].querySelector(".seat-bet").children);
  for (const { wager, seat, place: name, row } of sideBets) takeChips(wager, seat, name, row.children);
  onClick(byId("undo"), () => layout.undo());
  onClick(byId("clear"), () => layout.clear());
  onClick(byId("new-game"), () => layout.reset());
  onClick(byId("rebet"), () => {}); // the chips still lie as they did for the last round
  byId("chip").onchange = () => table.redraw(); // so that the choice is remembered
  byId("deal").onclick = () => table.deal(layout.bet);

  // A notice on the rail takes its room from the seats.
  new ResizeObserver(() => handInTurn()?.scrollIntoView({ block: "nearest" })).observe(seats[0].parentElement);

  function drawChip(value) {
    const at = rack.findIndex((input) => Number(input.value) === value);
    return element("span", `chip colour-${at + 1}`, rack[at]?.labels[0].textContent ?? "");
  }

  function drawBet(seat, isBetting) {
    const [spot, take, stake] = [".spot", ".take", ".seat-stake"].map((it) => seats[seat].querySelector(it));
    const amount = layout.amount(MAIN, seat);
    const chips = layout.stack(MAIN, seat).slice(-CHIPS_DRAWN).map(drawChip);
    spot.replaceChildren(...(amount ? chips : [`Seat ${seat + 1}`]));
    spot.setAttribute("aria-label", `Bet on seat ${seat + 1}${amount ? `, which has ${money(amount)}` : ""}`);
    spot.disabled = !(isBetting && rack.length && layout.isOpen(MAIN, seat));
    take.hidden = !(isBetting && amount);
    stake.textContent = amount ? money(amount) : "";
  }

  function drawSideBet({ wager, seat, place, row, at }, round, isBetting) {
    const [spot, take] = row.children;
    const amount = layout.amount(wager, seat);
    const settled = round?.settlement(place);
    row.hidden = Boolean(round) && !amount;
    row.dataset.tone = !settled ? "" : settled.paid > amount ? "won" : settled.paid === amount ? "even" : "lost";
    spot.querySelector(".side-stake").textContent = amount ? money(amount) : "";
    spot.querySelector(".side-result").textContent = settled ? verdict(settled) : "";
    spot.setAttribute("aria-label", `Side bet on ${place}${amount ? `, which has ${money(amount)}` : ""}`);
    spot.disabled = !(isBetting && layout.isOpen(wager, seat));
    take.hidden = !(isBetting && amount);

    const keyedSeat = [lastSeat, ...SEATS].find((each) => layout.amount(MAIN, each));
    const key = seat === keyedSeat ? FIRST_SIDE_BET_KEY + at : "";
    spot.setAttribute("aria-keyshortcuts", key);
    take.setAttribute("aria-keyshortcuts", key && `Shift+${key}`);
  }

  function drawHand(round, hand) {
    const title = inWords(hand.place); // the log's own name, so that the replay reads the same
    const settled = round.settlement(hand.place);
    const drawn = element(
      "div",
      "hand",
      element("p", "hand-head", element("span", "hand-title", title), element("span", "count", inWords(hand.reading))),
      element("div", "fan", ...hand.cards.map(card)),
    );
    if (settled) drawn.append(element("p", `verdict ${TONES[settled.outcome] ?? "lost"}`, verdict(settled)));
    if (hand.stake) drawn.append(element("p", "hand-stake", `Bet ${money(hand.stake)}`));
    if (hand.place === round.turn?.place) drawn.setAttribute("aria-current", "true");
    drawn.dataset.place = hand.place;
    return labelled(drawn, "group", title);
  }

  function drawSeat(round, seat) {
    const here = round?.hands.filter(isAt(seat)) ?? [];
    const hands = here.filter((hand) => hand.cards.length);
    seats[seat].querySelector(".seat-hands").replaceChildren(...hands.map((hand) => drawHand(round, hand)));
    seats[seat].classList.toggle("is-split", hands.length > 1);
    const insurance = here.find(isInsurance);
    const line = seats[seat].querySelector(".seat-insurance");
    line.hidden = !insurance;
    line.textContent = insurance ? insuranceInWords(round, insurance) : "";
  }

  function verdict({ outcome, paid }) {
    return inWords(outcome) + (paid ? `, paid ${money(paid)}` : "");
  }

  function insuranceInWords(round, { place, stake }) {
    const settled = round.settlement(place);
    return `Insurance ${money(stake)}${settled ? `\n${verdict(settled)}` : ""}`;
  }

  function narrate(round) {
    const sentences = round.hands.map((hand) => {
      const settled = round.settlement(hand.place);
      const parts = [...hand.cards.map(cardInWords), hand.reading || money(hand.stake)];
      if (settled) parts.push(verdict(settled));
      return `${inWords(hand.place)}: ${parts.join(", ")}.`;
    });
    return sentences.join(" ");
  }

  function bettingPrompt() {
    if (!rack.length) return "No bet is possible: every amount within the table's limits could need a payout to be rounded.";
    const most = terms.maxHands < SEATS.length ? `up to ${terms.maxHands} seats` : "a seat";
    return objection || (layout.total ? "Add chips, or deal." : `Pick a chip, then put it on ${most}.`);
  }

  return (round) => {
    const isBetting = table.phase === "betting";
    if (round) layout.match(round.bet);
    const dealer = round?.hands.find((hand) => hand.place === "dealer");
    byId("dealer").replaceChildren(...(dealer ? [drawHand(round, dealer)] : []));
    for (const seat of SEATS) {
      drawSeat(round, seat);
      drawBet(seat, isBetting);
    }
    for (const sideBet of sideBets) drawSideBet(sideBet, round, isBetting);
    const stake = layout.total;
    byId("chip").disabled = !isBetting;
    byId("deal").disabled = byId("clear").disabled = !stake;
    byId("undo").disabled = !layout.canUndo;
    const isInsuring = round?.turn?.actions.includes("insure") ?? true;
    document.querySelector('[data-action="decline"]').firstChild.data = isInsuring ? "No Insurance" : "Play On";
    const inTurn = handInTurn();
    const bet = { stacks: layout.stacks, chip: chosenChip() };
    if (round?.turn) return { prompt: question(round), topic: topicOf(round.turn), detail: narrate(round), bet, inTurn };
    if (round) return { detail: narrate(round), bet };
    const spots = [...SEATS.map((seat) => ({ wager: MAIN, seat, place: `seat ${seat + 1}` })), ...sideBets];
    const bets = spots.map(({ wager, seat, place }) => {
      const amount = layout.amount(wager, seat);
      return amount ? `${inWords(place)}: ${money(amount)}. ` : "";
    });
    return { prompt: bettingPrompt(), detail: bets.join(""), bet, stake };
  };
}

function topicOf({ actions }) {
  if (actions.includes("insure")) return "insurance";
  return actions.includes("decline") ? "early surrender" : "play";
}

function question(round) {
  const hand = round.hands.find((it) => it.place === round.turn.place);
  const title = inWords(hand.place);
  const topic = topicOf(round.turn);
  if (topic === "insurance") return `${title}: take insurance? It costs half the bet.`;
  if (topic === "early surrender") return `${title} has ${hand.reading}. Surrender before the dealer checks for blackjack?`;
  const peek = round.events("peeked").length ? "The dealer has no blackjack. " : "";
  return `${peek}${title} has ${hand.reading}. Your move.`;
}
