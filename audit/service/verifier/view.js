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

// ISO 4217 currencies whose minor unit is not a hundredth. Intl's digits differ from these.
const NO_DECIMALS = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF".split(" ");
const THREE_DECIMALS = "BHD IQD JOD KWD LYD OMR TND".split(" ");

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

function moneyText(amount, currency) {
  const decimals = NO_DECIMALS.includes(currency) ? 0 : THREE_DECIMALS.includes(currency) ? 3 : 2;
  const unit = 10n ** BigInt(decimals);
  const fraction = decimals ? `.${String(BigInt(amount) % unit).padStart(decimals, "0")}` : "";
  return `${(BigInt(amount) / unit).toLocaleString("en")}${fraction} ${currency}`;
}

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

function verdictView({ verdict, checks, known }) {
  const reason =
    verdict === PASS
      ? passText(known.steps)
      : checks.find(({ result }) => result === verdict).reason;
  return element(
    "div",
    { class: `banner verdict ${toneOf(verdict)}` },
    element("h2", {}, capitalised(verdict)),
    element("p", {}, reason),
    verdict === PASS && witnessedText(known) && element("p", {}, witnessedText(known)),
    known.steps && element("p", { class: "note" }, "Round ", codeOf(known.steps[0].round)),
  );
}

function passText(steps) {
  return statusOf(steps) === "void"
    ? "The round was voided at or after its deadline, never dealt, and logged as refunded in full."
    : "The records are signed under your root key, and the cards follow from the committed " +
        "seeds. Whether the round was played and paid by the rules is not checked here.";
}

function detailViews(report) {
  const { steps, game, pairs } = report.known;
  return [
    pairs.length > 0 && cardsView(pairs),
    steps && roundView(report),
    checksView(report.checks),
    steps && stepsView(steps),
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
  const money = (amount) => moneyText(amount, opened.currency);
  return sectionOf(
    "round",
    "The round",
    verdict !== PASS && noteOf("As the bundle has it. Without a pass, this is not established."),
    factsOf([
      ["Game", game?.game],
      ["Status", capitalised(statusOf(steps))],
      ["Opened", timeText(opened.time)],
      ["Player", opened.player],
      ["Channel", opened.channel],
      ["Mode", opened.mode === "real" ? "Real money" : "Demo"],
      ["Bet", "terms" in known ? betText(opened.bet, money) : quoted(opened.bet)],
      ["Staked", ending.type === "close" && money(ending.staked)],
      ["Paid, as logged", "paid" in ending && money(ending.paid)],
      ["Client seed made by", `The ${opened.client_seed_by}, as the dealer declares`],
      ["Client seed", codeOf(deal?.client_seed)],
      ["Server seed", codeOf(ending.server_seed)],
      ["Rules digest", codeOf(opened.rules_digest)],
      ["Log", codeOf(opened.origin)],
      ["Signed tree", checkpoint && `${checkpoint.size.toLocaleString("en")} records`],
      ["Root key you gave", codeOf(rootKey?.text)],
    ]),
  );
}

function betText({ seats, coin, coins, hands }, money) {
  const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  if (!seats) return `${counted(coins, "coin")} of ${money(coin)} on ${counted(hands, "hand")}`;
  return seats.flatMap((bet, at) => (bet ? [`${money(bet)} on seat ${at + 1}`] : [])).join(", ");
}

function cardsView(pairs) {
  const rows = pairs.map(({ step, place, logged, derived, isHole }) => {
    const isSame = logged.join(" ") === derived.join(" ");
    return [
      [isHole ? `${place}, hole card` : place, element("small", {}, step.action ?? step.type)],
      handView(logged, derived),
      handView(derived, logged),
      element("span", { class: toneOf(isSame ? PASS : FAIL) }, isSame ? "Same" : "Differs"),
    ];
  });
  const headings = ["To", "In the log", "From the seeds", "Result"];
  return sectionOf("cards", "Cards", tableOf(headings, rows));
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

function stepsView(steps) {
  const money = (amount) => moneyText(amount, steps[0].currency);
  const rows = steps.map((step) => [
    [
      `${step.seq}. ${step.action ?? step.type}${step.by === "timeout" ? ", by timeout" : ""}`,
      element("small", {}, timeText(step.time)),
    ],
    (step.shown ?? []).map((event) => element("div", {}, eventText(event, money))),
  ]);
  return sectionOf("steps", "Steps, as logged", tableOf(["Step", "Shown"], rows));
}

function eventText(shown, money) {
  const tellers = {
    staked: ({ on, amount }) => `${on} stakes ${money(amount)}`,
    dealt: ({ to, cards }) => `${to} gets ${cards}`,
    "face-down": ({ to }) => `${to} gets a card face down`,
    peeked: ({ blackjack }) => `dealer peeks: ${blackjack ? "blackjack" : "no blackjack"}`,
    split: ({ hand, into }) => `${hand} splits into ${into}`,
    revealed: ({ by, cards }) => `${by} turns up ${cards}`,
    settled: ({ on, outcome, staked, paid }) =>
      `${on}: ${outcome.replaceAll("_", " ")}; staked ${money(staked)}, paid ${money(paid)}`,
  };
  return tellers[shown.event](shown);
}

function rulesView({ rules, table, pays = {} }) {
  const { currency, min_bet, max_bet, ...deadlines } = table;
  const limits = `${moneyText(min_bet, currency)} to ${moneyText(max_bet, currency)}`;
  const payLines = Object.entries(pays).sort(([, one], [, other]) => other.at(-1) - one.at(-1));
  const entries = [...Object.entries({ ...rules, limits, ...deadlines }), ...payLines];
  const facts = entries.map(([key, value]) => [
    capitalised(key.replaceAll("_", " ")),
    typeof value === "boolean" ? (value ? "yes" : "no") : [value].flat().join(", "),
  ]);
  return sectionOf("rules", "Rules, as logged", factsOf(facts));
}
