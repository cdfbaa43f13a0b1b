// Video poker: one deal and one hold, drawn to on each hand, under the paytable.

import { byId, card, cardInWords, element, FACE_DOWN, inWords, labelled } from "./drawing.js";
import { Shelf } from "./storage.js";

const POSITIONS = [1, 2, 3, 4, 5];
const BACKS = POSITIONS.map(() => FACE_DOWN);
const TOO_LARGE = "This bet could win a larger amount than the log can record. Choose a smaller bet.";
const MARKS_KEPT = "Your round is where it stood, with the cards that you marked Held in this browser.";
const NO_MARKS = "Your round is where it stood. This browser has no Held marks for it, so mark any cards to keep.";

const optionsOf = (id) => [...byId(id).querySelectorAll("input")];
const listed = (cards) => cards.map(cardInWords).join(", ");
const holdAction = (held) => `hold:${POSITIONS.filter((it) => held.has(it)).join("") || "none"}`;

export function setUp(table, earlierBet) {
  const { money, terms } = table;
  const { min_hold: fewest, max_hold: most } = terms.rules.rules;
  const slots = [...document.querySelectorAll(".slot")];
  // By round. The server learns of the marks only with Draw, so until then the browser keeps them.
  const marks = new Shelf("localStorage", "held", terms.player);
  let held = new Set();
  let heldIn = null; // the round that the marks belong to

  if (earlierBet) showBet(earlierBet, money);
  for (const position of POSITIONS) {
    slots[position - 1].onclick = () => {
      if (!held.delete(position)) held.add(position);
      marks.put(heldIn, [...held]);
      table.redraw();
    };
  }
  // The last round's wins would be misread against another column of the paytable.
  document.querySelector(".settings").onchange = () => table.sweep();
  byId("deal").onclick = () => table.deal(chosenBet());
  byId("draw").onclick = () => table.act(holdAction(held));

  function drawVerdict(line, round, number) {
    const settled = round?.settlement(`hand ${number}`);
    line.className = settled ? `verdict ${settled.paid ? "won" : "lost"}` : "verdict";
    line.textContent = settled ? verdict(settled) : "";
    return line;
  }

  function verdict({ outcome, paid }) {
    const line = byId("paytable").querySelector(`[data-line="${CSS.escape(outcome)}"]`);
    return inWords(line?.dataset.words ?? outcome) + (paid ? `,\n${money(paid)}` : "");
  }

  function drawFirstHand(round) {
    const cards = round?.hands[0]?.cards ?? BACKS;
    for (const position of POSITIONS) {
      const slot = slots[position - 1];
      slot.querySelector(".slot-card").replaceChildren(card(cards[position - 1]));
      slot.setAttribute("aria-label", `Hold card ${position}, ${cardInWords(cards[position - 1])}`);
      slot.setAttribute("aria-pressed", held.has(position));
      slot.disabled = table.phase !== "playing" || (held.size >= most && !held.has(position));
    }
    drawVerdict(byId("first-hand").querySelector(".verdict"), round, 1);
  }

  function drawOtherHand(round, number) {
    const kept = POSITIONS.map((it) => (held.has(it) ? round.hands[0].cards[it - 1] : FACE_DOWN));
    const cards = round?.hands[number - 1]?.cards ?? kept;
    const row = element("div", "cards", ...cards.map(card));
    return labelled(element("div", "", row, drawVerdict(element("p"), round, number)), "group", `Hand ${number}`);
  }

  function narrate(round) {
    if (round.turn) {
      const kept = round.turn.cards.filter((_, at) => held.has(at + 1));
      return kept.length ? `Held: ${listed(kept)}.` : `${listed(round.turn.cards)}.`;
    }
    const sentences = round.hands.map(({ place, cards }, at) => {
      const settled = round.settlement(place);
      return at && !settled.paid ? "" : `${inWords(place)}: ${listed(cards)}. ${verdict(settled)}. `;
    });
    return sentences.join("");
  }

  function question(round) {
    const { reading } = round.hands[0];
    const dealt = reading === "nothing" ? "" : `Dealt ${reading}. `;
    const count = fewest === most ? most : `${fewest} to ${most}`;
    return `${dealt}Hold ${count} cards, then draw.`;
  }

  /** The dealer refuses a bet whose top pay the log could not record. */
  function isRecordable({ coin, coins, hands }) {
    const topPay = Math.max(...Object.values(terms.rules.pays).map((line) => line[coins - 1]));
    return Number.isSafeInteger(coin * hands * topPay);
  }

  return (round) => {
    if (round) showBet(round.bet, money);
    if (round?.isOver) {
      held = loggedHold(round);
      marks.remove(round.id);
    } else if (round?.id !== heldIn) {
      held = new Set(round && marks.get(round.id));
    }
    heldIn = round?.id;
    const bet = chosenBet();
    const others = Array.from({ length: bet.hands - 1 }, (_, at) => drawOtherHand(round, at + 2));
    byId("other-hands").replaceChildren(...others);
    drawFirstHand(round);
    markPaytable(bet.coins, round);
    for (const id of ["coin", "coins", "hands"]) byId(id).disabled = !["betting", "over"].includes(table.phase);
    byId("deal").disabled = !isRecordable(bet);
    byId("draw").disabled = !round?.turn?.actions.includes(holdAction(held));
    const resumed = held.size ? MARKS_KEPT : NO_MARKS;
    if (round?.turn) return { prompt: question(round), detail: narrate(round), bet, inTurn: byId("first-hand"), resumed };
    if (round) return { detail: narrate(round), bet };
    return {
      prompt: isRecordable(bet) ? "Set your bet, then deal." : TOO_LARGE,
      detail: `Bet level ${bet.coins}, on ${bet.hands} ${bet.hands === 1 ? "hand" : "hands"}.`,
      bet,
      stake: BigInt(bet.coin) * BigInt(bet.coins * bet.hands),
    };
  };
}

function chosenBet() {
  const chosen = (id) => Number(optionsOf(id).find((input) => input.checked).value);
  return { coin: Number(byId("coin").value), coins: chosen("coins"), hands: chosen("hands") };
}

function showBet(bet, money) {
  const coin = byId("coin");
  if (![...coin.options].some((it) => Number(it.value) === bet.coin)) coin.add(new Option(money(bet.coin), bet.coin));
  coin.value = bet.coin;
  for (const id of ["coins", "hands"]) optionsOf(id).find((it) => Number(it.value) === bet[id]).checked = true;
}

/** From the log, since another tab or the timeout policy may have made the hold. */
function loggedHold(round) {
  const action = round.records.find((record) => record.type === "action")?.action ?? "";
  return new Set(POSITIONS.filter((position) => action.includes(position)));
}

function markPaytable(level, round) {
  const paytable = byId("paytable");
  for (const cell of paytable.querySelectorAll("[data-level]")) {
    cell.classList.toggle("is-level", Number(cell.dataset.level) === level);
  }
  const wins = round?.events("settled").filter((event) => event.paid) ?? [];
  for (const row of paytable.querySelectorAll("[data-line]")) {
    const times = wins.filter((event) => event.outcome === row.dataset.line).length;
    row.classList.toggle("is-won", times > 0);
    row.querySelector(".times").textContent = times ? `×${times}` : "";
  }
  const column = paytable.querySelector(".is-level");
  paytable.scrollLeft = column.offsetLeft + column.offsetWidth - paytable.clientWidth;
}
