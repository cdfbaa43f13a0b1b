// Blackjack: chips on the seats, then each seat's hands against the dealer's.

import { Layout, SEATS } from "./chips.js";
import { byId, card, cardInWords, element, inWords, labelled } from "./drawing.js";

const CHIPS_DRAWN = 5;
const TONES = { win: "won", blackjack: "won", charlie: "won", push: "even" };

const isAt = (seat) => (hand) => hand.place.startsWith(`seat ${seat + 1}`);
const isInsurance = (hand) => hand.place.endsWith("insurance");

export function setUp(table) {
  const { money, terms } = table;
  const layout = new Layout(terms.rules.table.max_bet, terms.maxHands);
  const seats = [...document.querySelectorAll(".seat")];
  const rack = [...byId("chip").querySelectorAll("input")];
  const chosenChip = () => Number(rack.find((input) => input.checked)?.value);
  let objection = "";

  function onClick(control, change) {
    control.onclick = (event) => {
      objection = "";
      change(event);
      table.sweep();
    };
  }

  function place(seat) {
    if (layout.fits(seat, chosenChip())) layout.add(seat, chosenChip());
    else objection = `That chip would take seat ${seat + 1} over the limit of ${money(layout.maxBet)}.`;
  }

  for (const seat of SEATS) {
    onClick(seats[seat].querySelector(".spot"), (event) => (event.shiftKey ? layout.remove(seat) : place(seat)));
    onClick(seats[seat].querySelector(".take"), () => layout.remove(seat));
  }
  onClick(byId("undo"), () => layout.undo());
  onClick(byId("clear"), () => layout.clear());
  onClick(byId("new-game"), () => layout.reset());
  onClick(byId("rebet"), () => {}); // the chips still lie as they did for the last round
  byId("deal").onclick = () => table.deal({ seats: layout.amounts });

  function drawChip(value) {
    const at = rack.findIndex((input) => Number(input.value) === value);
    return element("span", `chip colour-${at + 1}`, rack[at]?.labels[0].textContent ?? "");
  }

  function drawBet(seat, isBetting) {
    const [spot, take, stake] = [".spot", ".take", ".seat-stake"].map((it) => seats[seat].querySelector(it));
    const amount = layout.amounts[seat];
    const chips = layout.stacks[seat].slice(-CHIPS_DRAWN).map(drawChip);
    spot.replaceChildren(...(amount ? chips : [`Seat ${seat + 1}`]));
    spot.setAttribute("aria-label", `Bet on seat ${seat + 1}${amount ? `, which has ${money(amount)}` : ""}`);
    spot.disabled = !(isBetting && rack.length && layout.isOpen(seat));
    take.hidden = !(isBetting && amount);
    stake.textContent = amount ? money(amount) : "";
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
    const hands = here.filter((hand) => !isInsurance(hand));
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
    if (!rack.length) return "The table's limits leave no bet that these rules can pay without rounding.";
    const most = terms.maxHands < SEATS.length ? `up to ${terms.maxHands} seats` : "any of the seats";
    return objection || (layout.total ? "Add chips, or deal." : `Pick a chip, and put it on ${most}.`);
  }

  return (round) => {
    const isBetting = table.phase === "betting";
    if (round) layout.match(round.bet.seats);
    const dealer = round?.hands.find((hand) => hand.place === "dealer");
    byId("dealer").replaceChildren(...(dealer ? [drawHand(round, dealer)] : []));
    for (const seat of SEATS) {
      drawSeat(round, seat);
      drawBet(seat, isBetting);
    }
    const stake = layout.total;
    byId("chip").disabled = !isBetting;
    byId("deal").disabled = byId("clear").disabled = !stake;
    byId("undo").disabled = !layout.canUndo;
    const isInsuring = round?.turn?.actions.includes("insure") ?? true;
    document.querySelector('[data-action="decline"]').firstChild.data = isInsuring ? "No Insurance" : "Play On";
    const inTurn = document.querySelector(".hand[aria-current]");
    if (round) return { prompt: round.turn && question(round), detail: narrate(round), inTurn };
    const bets = layout.amounts.map((amount, seat) => (amount ? `Seat ${seat + 1}: ${money(amount)}. ` : ""));
    return { prompt: bettingPrompt(), detail: bets.join(""), stake };
  };
}

function question(round) {
  const hand = round.hands.find((it) => it.place === round.turn.place);
  const title = inWords(hand.place);
  if (round.turn.actions.includes("insure")) return `${title}: insurance, for half the bet?`;
  if (round.turn.actions.includes("decline")) return `${title} has ${hand.reading}. Surrender, before the dealer checks for blackjack?`;
  const peek = round.events("peeked").length ? "The dealer has no blackjack. " : "";
  return `${peek}${title} has ${hand.reading}. Your move.`;
}
