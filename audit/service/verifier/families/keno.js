// Keno.

const listOfPays = (picks) => [`pick_${picks}`, Form.list(PAY, picks + 1, picks + 1)];
const tables = {
  rules: Form.fields({ balls: Form.integer(2, 100), drawn: Form.integer(1, 99) }),
  pays: Form.someOf(Object.fromEntries(numbersFrom(1, 40).map(listOfPays))),
};

function requireValid({ rules, pays }) {
  if (rules.drawn >= rules.balls) throw new Malformed("every ball would be drawn");
  if (Object.values(pays).some((list) => list.length - 1 > rules.balls)) {
    throw new Malformed("a ticket would have more numbers than there are balls");
  }
}

function paysOf({ pays }) {
  const byOutcome = (list) => Object.fromEntries(list.map((pay, catches) => [`catch_${catches}`, pay]));
  return new Map(Object.entries(mapValues(pays, byOutcome)));
}

function choiceOf(wager, words, { rules }) {
  const ticket = numbersFrom(1, rules.balls).filter((ball) => words.includes(String(ball)));
  return ticket.length === words.length && wager === `pick_${ticket.length}` ? ticket : undefined;
}

async function draw({ rules }, table) {
  const balls = await new Shoe(table.stream, numbersFrom(1, rules.balls)).deal(rules.drawn);
  table.drew("balls", balls);
  return ({ choice }) => `catch_${choice.filter((number) => balls.includes(number)).length}`;
}

registerFamily("keno", 1, fixedOddsFamily({ tables, requireValid, paysOf, choiceOf, draw }));
