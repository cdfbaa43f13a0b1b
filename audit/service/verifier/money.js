// Amounts, which are whole minor units, and how they are told.

// ISO 4217 currencies whose minor unit is not a hundredth. Intl's digits differ from these.
const NO_DECIMALS = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF".split(" ");
const THREE_DECIMALS = "BHD IQD JOD KWD LYD OMR TND".split(" ");

const sumOf = (amounts) => amounts.reduce((sum, amount) => sum + BigInt(amount), 0n);

function moneyText(amount, currency) {
  const decimals = NO_DECIMALS.includes(currency) ? 0 : THREE_DECIMALS.includes(currency) ? 3 : 2;
  const unit = 10n ** BigInt(decimals);
  const fraction = decimals ? `.${String(BigInt(amount) % unit).padStart(decimals, "0")}` : "";
  return `${(BigInt(amount) / unit).toLocaleString("en")}${fraction} ${currency}`;
}

/** The function that tells an amount in a round's currency. */
const moneyOf = (steps) => (amount) => moneyText(amount, steps[0].currency);

/** `start` begins a sentence, such as "The player was paid". */
function demandAmount(start, logged, due, money) {
  const excess = BigInt(logged) - due;
  const gap = excess < 0n ? `${money(-excess)} too little` : `${money(excess)} too much`;
  const sentence = `${start} ${money(logged)}, which is ${gap}: the rules give ${money(due)}.`;
  demand(excess === 0n, sentence, sentence);
}
