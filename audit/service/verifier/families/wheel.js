// A wheel of weighted prizes.

const MOST_PRIZES = 250000;
const WEIGHT = Form.that(
  (weight) =>
    typeof weight === "string"
      ? /^[1-9]\d{0,29}$/.test(weight) && BigInt(weight) >= 2n ** 53n
      : Number.isSafeInteger(weight) && weight > 0,
  "a whole number above 0, as text if it is 2^53 or more",
);
const tables = {
  prizes: Form.fields({ weights: Form.list(WEIGHT, 1, MOST_PRIZES), pays: Form.list(PAY, 1, MOST_PRIZES) }),
};

function requireValid({ prizes }) {
  if (prizes.weights.length !== prizes.pays.length) throw new Malformed("each prize needs a weight and a pay");
}

const paysOf = ({ prizes }) =>
  new Map([["main", Object.fromEntries(prizes.pays.map((pay, at) => [`prize_${at + 1}`, pay]))]]);

async function draw({ prizes }, table) {
  const ticket = await table.stream.below(sumOf(prizes.weights));
  table.drew("ticket", [ticket]);
  let runningTotal = 0n;
  const won = prizes.weights.findIndex((weight) => (runningTotal += BigInt(weight)) > ticket);
  return () => `prize_${won + 1}`;
}

registerFamily("wheel", 1, fixedOddsFamily({ tables, requireValid, paysOf, draw }));
