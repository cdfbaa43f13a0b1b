// Roulette. A placement is checked by its shape on the layout, and a pocket by what each bet asks of it.

const WITH_ZEROS = {
  1: ["0", "0 1", "0 2", "0 3", "0 1 2", "0 2 3", "0 1 2 3"],
  2: ["0", "00", "0 00", "0 1", "0 2", "00 2", "00 3", "0 1 2", "0 00 2", "00 2 3", "0 00 1 2 3"],
};
const SIZES = { straight: 1, split: 2, street: 3, corner: 4, five_numbers: 5, six_line: 6 };

const isRed = (number) => number % 2 === (number <= 10 || (19 <= number && number <= 28) ? 1 : 0);
const eachThird = (thirdOf) =>
  Object.fromEntries([1, 2, 3].map((third) => [third, (number) => thirdOf(number) === third]));
const OUTSIDE = {
  dozen: eachThird((number) => Math.ceil(number / 12)),
  column: eachThird((number) => number % 3 || 3),
  even_money: {
    red: isRed,
    black: (number) => !isRed(number),
    odd: (number) => number % 2 === 1,
    even: (number) => number % 2 === 0,
    low: (number) => number <= 18,
    high: (number) => number > 18,
  },
};

/** Whether different numbers fill a rectangle of the layout that is at most two rows high. */
function isBlock(numbers) {
  const span = (values) => Math.max(...values) - Math.min(...values) + 1;
  const rows = span(numbers.map((number) => Math.ceil(number / 3)));
  return rows <= 2 && rows * span(numbers.map((number) => (number - 1) % 3)) === numbers.length;
}

function choiceOf(wager, words, { rules }) {
  if (wager in OUTSIDE) return Object.hasOwn(OUTSIDE[wager], words.join(" ")) ? words : undefined;
  if (words.length !== SIZES[wager] || new Set(words).size < words.length) return undefined;
  const rising = [...words].sort((one, other) => one - other || one.length - other.length);
  const areNumbers = words.every((word) => /^[1-9]\d?$/.test(word) && word <= 36);
  const fits = areNumbers ? isBlock(words.map(Number)) : WITH_ZEROS[rules.zeros].includes(rising.join(" "));
  return fits ? rising : undefined;
}

function paysOf({ rules, pays }) {
  const halfBack = (wager) => (rules.la_partage && wager === "even_money" ? { half_back: "1/2" } : {});
  return new Map(Object.entries(pays).map(([wager, win]) => [wager, { win, ...halfBack(wager) }]));
}

async function draw({ rules }, table) {
  const pocket = await table.stream.below(36 + rules.zeros);
  table.drew("pocket", [pocket]);
  return ({ wager, choice }) => {
    if (wager in SIZES) return choice.includes(pocket === 37 ? "00" : String(pocket)) ? "win" : "lose";
    if (pocket === 0 || pocket === 37) return rules.la_partage && wager === "even_money" ? "half_back" : "lose";
    return OUTSIDE[wager][choice[0]](pocket) ? "win" : "lose";
  };
}

const tables = {
  rules: Form.fields({ zeros: Form.oneOf(1, 2), la_partage: BOOLEAN }),
  pays: Form.someOf(mapValues({ ...SIZES, ...OUTSIDE }, () => PAY)),
};

function requireValid({ rules, pays }) {
  if ("five_numbers" in pays && rules.zeros === 1) throw new Malformed("five_numbers needs two zeros");
}

registerFamily("roulette", 1, fixedOddsFamily({ tables, requireValid, paysOf, choiceOf, draw }));
