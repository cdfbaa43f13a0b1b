// What every game's table does: takes steps one at a time, and shows the round as it stands.
//
// The module named after the game's family exports `setUp(table, earlierBet)`. That gives a function
// which draws a round, or null while bets are being placed, and returns:
//   prompt   what to do next
//   topic    the kind of question that the prompt asks, if the game has several
//   detail   the felt in words, for a screen reader
//   bet      the state of the bet's controls, which comes back as `earlierBet` after a reload or Back
//   stake    the total of the bet being made
//   inTurn   the element of the hand whose turn it is
//   resumed  what to say on returning to this round, if the usual sentence would not be the whole truth

import { NoAnswer, Refusal } from "./api.js";
import { Cashier } from "./cashier.js";
import { byId, element, formatMoney } from "./drawing.js";
import { guardClicks, guardFocus, useShortcuts } from "./input.js";
import { Presses } from "./presses.js";
import { Player, WrongOpening } from "./protocol.js";
import { Shelf } from "./storage.js";

const root = byId("table");
const terms = JSON.parse(root.dataset.terms);
const player = new Player(terms);
const money = (amount) => formatMoney(amount, terms.rules.table.currency, terms.decimals);
const cashier = new Cashier(terms, money);
const presses = new Presses(() => isBusy);
const keepFocus = guardFocus(root, presses);
const onShow = new Shelf("sessionStorage", "on-show", terms.player, terms.digest); // for a reload, or Back

let round = null;
let isBusy = true;
let isStalled = false; // the page cannot tell where the round stands
let lastShown = {}; // the cards and the topic, by which to tell what is new

const table = {
  terms,
  money,
  redraw,
  get phase() {
    if (isStalled) return "stalled";
    if (round && !round.isOver) return "playing";
    if (!terms.isOffered) return "retired";
    return round ? "over" : "betting";
  },
  deal: (bet) => takeStep(() => deal(bet)),
  act: (action) => takeStep(() => act(action)),
  sweep() {
    round = null;
    notify("");
    presses.forgetIgnored();
    redraw();
  },
};

async function recover() {
  const found = (await unfinished()) ?? (await player.endedUnseen());
  const shownBefore = onShow.get("round");
  await adopt(found ?? (shownBefore && (await player.recall(shownBefore))));
  if (!round && !terms.isOffered) return leaveFor(byId("way-out").href);
  if (found?.isOver) notify("This round ended while you were away.");
  else if (found) notify(redraw().resumed ?? "Your round is where it stood.");
}

async function deal(bet) {
  const earlier = await unfinished();
  await adopt(earlier ?? (await player.start(bet)));
  if (earlier) notify("You have an unfinished round, so the new bet was not placed. Finish this round first.");
}

async function act(action) {
  const answer = await player.act(round, action);
  await adopt(answer.round);
  if (answer.wasTaken) return;
  presses.allowTimeToSee("how the round stands");
  notify("Your move was not played, because another tab or the time limit had already moved the round on.");
}

async function unfinished() {
  const found = await player.unfinished();
  byId("lost").replaceChildren(...found.seedless.map(explainLostSeed));
  return found.round;
}

/** The page holds one set of rules, so a round under another needs another page. */
async function adopt(found) {
  if (found && found.digest !== terms.digest) return leaveFor(`?rules=${found.digest}`);
  round = found;
  isStalled = false;
  if (round) player.hasSeen(round);
}

async function takeStep(step) {
  setBusy(true);
  notify("");
  try {
    await step();
  } catch (error) {
    await explain(error);
  }
  present(redraw());
  cashier.refresh();
  setBusy(false);
  presses.playWaiting();
}

/** Brings the hand in turn into view, and gives the tester time to see whatever is new. */
function present({ topic, inTurn }) {
  const wasOutOfView = inTurn && bringIntoView(inTurn);
  if (!round || isStalled) return;
  const cards = JSON.stringify([round.id, round.hands.flatMap((hand) => hand.cards)]);
  if (round.isOver) presses.allowTimeToSee("how the round ended");
  else if (cards !== lastShown.cards) presses.allowTimeToSee("the new cards");
  else if (topic !== lastShown.topic) presses.allowTimeToSee("the new question");
  else if (wasOutOfView) presses.allowTimeToSee("the next hand");
  lastShown = { cards, topic };
}

/** Gives whether most of it had been out of view. */
function bringIntoView(hand) {
  const before = hand.getBoundingClientRect();
  hand.scrollIntoView({ block: "nearest" });
  return Math.abs(hand.getBoundingClientRect().top - before.top) > before.height / 2;
}

async function explain(error) {
  if (error.code === "unauthenticated") {
    return leaveFor(`/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`);
  }
  // A refused bet leaves the table as it was. After anything else, only the server knows.
  isStalled = !(error instanceof Refusal && ["betting", "over"].includes(table.phase));
  if (error.code === "forbidden") {
    // The cookie has changed, and the CSRF token with it, which only a new page can bring.
    isStalled = true;
    byId("retry").onclick = () => location.reload();
  }
  const advice = error instanceof NoAnswer ? " It is safe to try again: no bet or move is ever made twice." : "";
  notify(error.message + advice, true);
  if (![Refusal, NoAnswer, WrongOpening].some((kind) => error instanceof kind)) console.error(error);
}

/** Gives what the game's own drawing function returned. */
function redraw() {
  const drawn = drawGame(round);
  const { prompt, detail, bet, stake } = drawn;
  onShow.put("bet", bet);
  if (!isStalled) onShow.put("round", round?.isOver ? round.id : null);
  root.dataset.phase = table.phase;
  for (const control of root.querySelectorAll("[data-when]")) {
    control.hidden = !control.dataset.when.split(" ").includes(table.phase);
  }
  for (const button of root.querySelectorAll("[data-action]")) {
    button.hidden = !(table.phase === "playing" && round.turn.actions.includes(button.dataset.action));
  }
  byId("total-bet").textContent = money(round ? round.staked : stake);
  byId("total-win").textContent = round?.status === "closed" ? money(round.paid) : "–";
  byId("prompt").textContent = isStalled ? "Play is paused." : round?.isOver ? ending(round) : prompt;
  byId("detail").textContent = isStalled ? "" : detail;
  byId("replay").hidden = !round?.isOver;
  if (round) byId("replay").href = `/rounds/${round.id}`;
  keepFocus();
  return drawn;
}

function ending({ status, timedOut, staked, paid }) {
  if (status === "void") return `This round was not dealt in time, so it was voided: ${money(paid)} refunded.`;
  if (status === "frozen") {
    return `This round cannot be finished, because the log was restored from a backup. Its bet of ${money(staked)} is not settled.`;
  }
  const cause = timedOut ? "Time ran out, so the server made your remaining moves" : "Round over";
  return `${cause}: ${money(staked)} bet, ${paid ? `${money(paid)} paid` : "nothing paid"}.`;
}

function explainLostSeed({ id, opening }) {
  const deadline = new Date(opening.deadline).toLocaleString([], { dateStyle: "medium", timeStyle: "long" });
  return element(
    "p",
    "table-notice",
    "Round ",
    element("code", "", id.slice(0, 12)),
    " was started but not dealt, and this browser does not have its client seed. To deal it, open this table in the ",
    `browser that started it. Otherwise it will be voided and refunded on ${deadline}. You can play other rounds now.`,
  );
}

function notify(text, isTrouble = false) {
  byId("notice").textContent = text;
  byId("notice").classList.toggle("trouble", isTrouble);
}

function setBusy(value) {
  isBusy = value;
  root.setAttribute("aria-busy", value);
}

/** Never settles, so the table stays busy until the next page has come. */
function leaveFor(address) {
  location.replace(address);
  return new Promise(() => {});
}

// Before the wait below, so that a press made meanwhile is reported too.
guardClicks(root, presses, () => isBusy);
useShortcuts(root, presses, () => isBusy);

const family = await import(`./${terms.rules.family}.js`);
const drawGame = family.setUp(table, onShow.get("bet"));

byId("retry").onclick = () => takeStep(recover);
for (const button of root.querySelectorAll("[data-action]")) {
  button.onclick = () => table.act(button.dataset.action);
}

if (crypto.subtle) {
  await takeStep(recover);
} else {
  byId("prompt").textContent = "The table is closed.";
  notify("Open this page over HTTPS or on localhost. Anywhere else, browsers withhold the hash function that the table needs.", true);
  setBusy(false);
}
