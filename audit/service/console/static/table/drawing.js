// Elements, cards and words. Text only ever enters the page as text.

const RANKS = { T: "ten", J: "jack", Q: "queen", K: "king", A: "ace" };
const SUITS = { c: ["clubs", "♣"], d: ["diamonds", "♦"], h: ["hearts", "♥"], s: ["spades", "♠"] };
const JOKER = "Jk";
export const FACE_DOWN = "??";

export const byId = (id) => document.getElementById(id);

export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  made.append(...children);
  return made;
}

export function labelled(made, role, label) {
  made.setAttribute("role", role);
  made.setAttribute("aria-label", label);
  return made;
}

export function card(name) {
  const face = (classes, rank, pip) =>
    element("span", `card ${classes}`, element("span", "rank", rank), element("span", "pip", pip));
  const [rank, suit] = name;
  const drawn =
    name === FACE_DOWN ? element("span", "card back")
    : name === JOKER ? face("joker", "Joker", "★")
    : face(`suit-${suit}`, rank.replace("T", "10"), SUITS[suit][1]);
  return labelled(drawn, "img", cardInWords(name));
}

export function cardInWords(name) {
  if (name === FACE_DOWN) return "face-down card";
  if (name === JOKER) return "joker";
  return `${RANKS[name[0]] ?? name[0]} of ${SUITS[name[1]][0]}`;
}

/** "two_pair" is "Two pair". */
export function inWords(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** By moving digits, since dividing a large amount would round it. */
export function formatMoney(amount, currency, decimals) {
  const digits = String(amount).replace("-", "").padStart(decimals + 1, "0");
  const point = digits.length - decimals;
  const major = BigInt(digits.slice(0, point)).toLocaleString("en-US");
  return `${amount < 0 ? "-" : ""}${major}${decimals ? "." : ""}${digits.slice(point)} ${currency}`;
}
