// The report as elements. Text only ever becomes text nodes; the policy forbids parsing it as HTML.

const TONES = { [PASS]: "good", [FAIL]: "bad", [CANNOT_TELL]: "doubt" };
const SUITS = {
  c: { name: "clubs", sign: "\u2663" },
  d: { name: "diamonds", sign: "\u2666" },
  h: { name: "hearts", sign: "\u2665" },
  s: { name: "spades", sign: "\u2660" },
};
const RANK_NAMES = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
const JOKER_SIGN = "\u2605";
const AS_TEXT = "\ufe0e"; // or a phone draws the suit as an emoji
const MOST_CARDS_DRAWN = 10;

/** Control and invisible characters are spelt out, so none can hide or reorder what is shown. */
function printable(text) {
  const spell = (char) => `\\u{${char.codePointAt(0).toString(16)}}`;
  return text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, spell);
}

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children.flat().filter(Boolean)) {
    made.append(typeof child === "string" ? printable(child) : child);
  }
  return made;
}

const codeOf = (text) => text && element("code", {}, text);
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const toneOf = (result) => `tone-${TONES[result] ?? "faint"}`;
const timeText = (time) => `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC`;

function sectionOf(id, title, ...content) {
  return element("section", { id, class: "section" }, element("h2", {}, title), ...content);
}

function tableOf(headings, rows) {
  const head = element("tr", {}, headings.map((text) => element("th", { scope: "col" }, text)));
  const body = rows.map((cells) => element("tr", {}, cells.map((cell) => element("td", {}, cell))));
  const parts = [element("thead", {}, head), element("tbody", {}, body)];
  return element("table", { class: "table" }, parts);
}

/** Facts with no value are left out. */
function factsOf(facts) {
  const pairs = facts
    .filter(([, value]) => value)
    .flatMap(([label, value]) => [element("dt", {}, label), element("dd", {}, value)]);
  return element("dl", { class: "facts" }, pairs);
}

const noteOf = (text) => element("p", { class: "note tone-faint" }, text);

function verdictView(report) {
  const { verdict, known } = report;
  const { sentences, detail } = { [PASS]: passText, [FAIL]: failText, [CANNOT_TELL]: doubtText }[verdict](report);
  return element(
    "div",
    { class: `banner verdict ${toneOf(verdict)}` },
    element("h2", {}, capitalised(verdict)),
    sentences.filter(Boolean).map((sentence) => element("p", {}, sentence)),
    detail && element("p", { class: "note detail" }, `In detail: ${detail}`),
    known.steps && element("p", { class: "note" }, "Round ", codeOf(known.steps[0].round)),
  );
}

function passText({ known }) {
  const [money, { staked, paid }] = [moneyOf(known.steps), known.steps.at(-1)];
  const found =
    statusOf(known.steps) === "void"
      ? "The round was never dealt. It was cancelled once its deadline had come, and the log shows a full refund."
      : `The player staked ${money(staked)} and was paid ${money(paid)}, as the rules require. ` +
        "What was drawn follows from the seeds that were fixed before the deal, each choice was " +
        "allowed, and the dealer signed the records under your root key.";
  const bothSeeds =
    statusOf(known.steps) !== "void" && known.steps[0].client_seed_by === "operator"
      ? " The operator made both seeds, so this does not rule out that the operator chose the outcome."
      : "";
  return { sentences: [found + bothSeeds, witnessedText(known)] };
}

function doubtText({ checks }) {
  return { sentences: [checks.find(({ result }) => result === CANNOT_TELL).reason] };
}

// A file that is not the dealer's own says nothing about play, so these failures are told first.
const ABOUT_THE_FILE = ["register", "origin", "receipts", "steps", "game", "chain", "checkpoint", "inclusion"];

/** Anyone can edit a bundle, so a failure is the dealer's only if the dealer signed it. */
function failText({ checks, known }) {
  const failures = new Map(checks.filter(({ result }) => result === FAIL).map((each) => [each.key, each]));
  const fileFault = ABOUT_THE_FILE.map((key) => failures.get(key)).find(Boolean);
  const { lead, reason } = fileFault ?? [...failures.values()][0];
  const detail = reason !== lead && reason;
  if (["origin", "receipts", "chain", "inclusion"].every((check) => check in known)) {
    return { sentences: [lead, "The dealer signed these records under your root key."], detail };
  }
  const hedged = `According to this file, ${lead.charAt(0).toLowerCase()}${lead.slice(1)}`;
  const caution = known.rootKey
    ? "This page cannot confirm that the dealer signed the round as this file has it. " +
      ("register" in known ? "" : "Check that you have the right root key. ") +
      "Ask the operator for the round's bundle again."
    : "No signature was checked, so anyone could have written this file. Give the root key to " +
      "learn whether the dealer signed it.";
  return { sentences: [fileFault ? lead : hedged, caution], detail };
}

function detailViews(report) {
  const { steps, game, played } = report.known;
  return [
    "choices" in report.known && paysView(played.at(-1), moneyOf(steps)),
    cardsView(played),
    numbersView(played),
    steps && roundView(report),
    checksView(report.checks),
    steps && stepsView(steps, played),
    game && rulesView(game),
  ].filter(Boolean);
}

function checksView(checks) {
  const rows = checks.map(({ title, result, reason }) => [
    title,
    element("span", { class: toneOf(result) }, capitalised(result)),
    reason,
  ]);
  return sectionOf("checks", "Checks", tableOf(["Check", "Result", "Reason"], rows));
}

function roundView({ verdict, known }) {
  const { steps, game, checkpoint, rootKey } = known;
  const [opened, deal] = steps;
  const ending = steps.at(-1);
  const money = moneyOf(steps);
  return sectionOf(
    "round",
    "The round",
    verdict !== PASS && noteOf("This is what the file says. It did not pass, so do not rely on these facts."),
    factsOf([
      ["Game", game?.game],
      ["Status", capitalised(statusOf(steps))],
      ["Opened", timeText(opened.time)],
      ["Player", opened.player],
      ["Channel", opened.channel],
      ["Mode", opened.mode === "real" ? "Real money" : "Demo"],
      ["Bet", "terms" in known && familyOf(game).betText(opened.bet, money)],
      ["Bet, in minor units (such as cents)", !("terms" in known) && quoted(opened.bet)],
      ["Staked", ending.type === "close" && money(ending.staked)],
      ["Paid, as logged", "paid" in ending && money(ending.paid)],
      ["Client seed made by", `The ${opened.client_seed_by}, as the dealer declares`],
      ["Client seed", codeOf(deal?.client_seed)],
      ["Server seed", codeOf(ending.server_seed)],
      ["Rules digest", codeOf(opened.rules_digest)],
      ["Log", codeOf(opened.origin)],
      ["Size of the signed log", checkpoint && `${checkpoint.size.toLocaleString("en")} records`],
      ["Root key you gave", codeOf(rootKey?.text)],
    ]),
  );
}

const COMPARED = ["In the log", "Played again", "Result"];

function resultView(isSame) {
  return element("span", { class: toneOf(isSame ? PASS : FAIL) }, isSame ? "Same" : "Differs");
}

function paysView(showdown, money) {
  const settlementView = (event) => {
    if (!event) return "none";
    const { outcome, staked, paid } = event;
    const detail = `${outcome.replaceAll("_", " ")}, on a stake of ${money(staked)}`;
    return [`Paid ${money(paid)}`, element("small", {}, detail)];
  };
  const settlements = [showdown.step, showdown].map((moment) => eventsOf(moment, "settled"));
  const rows = sideBySide(...settlements).map(([logged, derived]) => [
    (derived ?? logged).on,
    settlementView(logged),
    settlementView(derived),
    resultView(isSameEvent(logged, derived)),
  ]);
  const [paid, due] = [BigInt(showdown.step.paid), sumIn([showdown], "settled", "paid")];
  rows.push(["In all", `Paid ${money(paid)}`, `Paid ${money(due)}`, resultView(paid === due)]);
  return sectionOf("pays", "Pays", tableOf(["To", ...COMPARED], rows));
}

function cardsView(played) {
  const withCards = ({ shown }) => shown.filter((event) => "cards" in event);
  const namesIn = (event) => event?.cards.split(" ") ?? [];
  const rows = played.flatMap((moment) =>
    sideBySide(withCards(moment.step), withCards(moment)).map(([logged, derived]) => {
      const { to, by } = derived ?? logged;
      return [
        [to ?? `${by}, turned up`, element("small", {}, stepText(moment.step, moment.allowed))],
        handView(namesIn(logged), namesIn(derived)),
        handView(namesIn(derived), namesIn(logged)),
        resultView(isSameEvent(logged, derived)),
      ];
    }),
  );
  return rows.length > 0 && sectionOf("cards", "Cards", tableOf(["To", ...COMPARED], rows));
}

function numbersView(played) {
  const rows = played.flatMap((moment) =>
    sideBySide(eventsOf(moment.step, "drew"), eventsOf(moment, "drew")).map(([logged, derived]) => [
      (derived ?? logged).what,
      logged?.numbers ?? "none",
      derived?.numbers ?? "none",
      resultView(isSameEvent(logged, derived)),
    ]),
  );
  const table = tableOf(["Drawn", ...COMPARED], rows);
  return rows.length > 0 && sectionOf("numbers", "Numbers drawn", table);
}

function handView(names, others) {
  const cards = names.slice(0, MOST_CARDS_DRAWN).map((name, at) => {
    const card = cardView(name);
    card.classList.toggle("differs", name !== others[at]);
    return card;
  });
  const rest = names.length > cards.length && "and more";
  return element("span", { class: "hand" }, cards.length ? cards : "none", rest);
}

function cardView(name) {
  if (!CARD_NAMES.includes(name)) return codeOf(quoted(name));
  const [rank, suit] = name;
  const isJoker = name === "Jk";
  const label = isJoker ? "joker" : `${RANK_NAMES[rank] ?? rank} of ${SUITS[suit].name}`;
  return element(
    "span",
    { class: `card suit-${suit}`, role: "img", "aria-label": label },
    element("b", {}, isJoker ? name : rank.replace("T", "10")),
    element("span", {}, isJoker ? JOKER_SIGN : SUITS[suit].sign + AS_TEXT),
  );
}

function stepsView(steps, played) {
  const money = moneyOf(steps);
  const rows = steps.map((step) => [
    [
      `${step.seq}. ${capitalised(stepText(step, played[step.seq - 1]?.allowed))}`,
      step.by === "timeout" && ", chosen by the dealer after a timeout",
      element("small", {}, timeText(step.time)),
    ],
    (step.shown ?? []).map((event) => element("div", {}, eventText(event, money))),
  ]);
  return sectionOf("steps", "Steps, as logged", tableOf(["Step", "Shown"], rows));
}

// A key of a rules document is ASCII, so any other character in it is written as \u{c9}.
const ESCAPED = /\\u\{([0-9a-f]{1,5})\}/g;
const unescaped = (_, code) => String.fromCodePoint(parseInt(code, 16));

/** Each value of a rules document, under the keys that lead to it. */
function entriesOf(value, keys = []) {
  const isPlain = (each) => typeof each !== "object";
  if (isPlain(value) || (Array.isArray(value) && value.every(isPlain))) return [[keys, value]];
  const inner = Array.isArray(value) ? value.map((it, at) => [at + 1, it]) : Object.entries(value);
  return inner.flatMap(([key, each]) => entriesOf(each, [...keys, key]));
}

function rulesView({ game, family, semantics, rules = {}, table, pays = {}, ...others }) {
  const { currency, min_bet, max_bet, limits: ownLimits = {}, ...deadlines } = table;
  const range = (its) => `${moneyText(its.min_bet, currency)} to ${moneyText(its.max_bet, currency)}`;
  const topPay = ([, pay]) => Number([pay].flat().at(-1)) || 0;
  const entries = [
    ...entriesOf({ ...rules, limits: range(table), ...deadlines }),
    ...Object.entries(ownLimits).map(([wager, its]) => [[wager, "limits"], range(its)]),
    ...entriesOf(pays).sort((one, other) => topPay(other) - topPay(one)),
    ...Object.values(others).flatMap((each) => entriesOf(each)),
  ];
  const facts = entries.map(([keys, value]) => [
    capitalised(keys.join(": ").replaceAll("_", " ").replace(ESCAPED, unescaped)),
    typeof value === "boolean" ? (value ? "yes" : "no") : [value].flat().join(", "),
  ]);
  return sectionOf("rules", "Rules, as logged", factsOf(facts));
}
