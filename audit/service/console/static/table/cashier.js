// The demo balance, and the list of finished rounds.
//
// The page adds up no stakes or wins. The server states their sum over the tester's rounds, so
// no reload, repeated request or second tab can count one twice. The browser keeps only the refills.

import { getJson } from "./api.js";
import { byId, element } from "./drawing.js";
import { Shelf } from "./storage.js";

export class Cashier {
  #address;
  #money;
  #full;
  #refills;
  #net = null; // everything paid less everything staked, or null if the server has not said
  #asked = 0;

  constructor({ player, rules, fullBalance }, money) {
    const { currency } = rules.table;
    this.#address = `/table/${rules.game}/statement?${new URLSearchParams({ currency })}`;
    this.#money = money;
    this.#full = BigInt(fullBalance);
    this.#refills = new Shelf("localStorage", "refills", player, currency);
    byId("refill").onclick = () => this.#refill();
    // The tester may have played or refilled in another tab.
    addEventListener("focus", () => this.refresh());
    addEventListener("storage", () => this.#draw());
  }

  /** Play does not wait for this. Of several answers on their way, only the newest is used. */
  async refresh() {
    const number = ++this.#asked;
    byId("balance").setAttribute("aria-busy", true);
    const statement = await getJson(this.#address).catch(() => null);
    if (number !== this.#asked) return;
    this.#net = statement && BigInt(statement.net);
    if (statement) byId("history").replaceChildren(...statement.rounds.map(historyRow));
    this.#draw();
    byId("balance").setAttribute("aria-busy", false);
  }

  get #balance() {
    return this.#full + BigInt(this.#refills.get("added") ?? 0) + this.#net;
  }

  async #refill() {
    await this.refresh();
    if (this.#net === null || this.#balance >= this.#full) return;
    this.#refills.put("added", String(-this.#net));
    this.#draw();
  }

  #draw() {
    const isKnown = this.#net !== null;
    byId("balance").textContent = isKnown ? this.#money(this.#balance) : "Unknown";
    byId("refill").disabled = isKnown && this.#balance >= this.#full;
  }
}

function historyRow({ id, bet, result }) {
  const link = element("a", "", element("code", "", id.slice(0, 12)));
  link.href = `/rounds/${id}`;
  return element("tr", "", element("td", "", link), element("td", "number", bet), element("td", "number", result));
}
