// Decides whether a press of a button counts.
//
// A press counts only if the tester had had time to see the cards and the question that it answers.
// One that is made while the dealer is still answering waits its turn, and is then judged by the
// time at which it was made. So Stand, Stand, Stand plays three seats, because standing shows
// nothing new, but a second Deal or Hit does not act on new cards. A press that does not count is
// always reported.

import { byId } from "./drawing.js";

export const TIME_TO_LOOK_MS = 500;
// After a longer silence, another press may only mean "did you hear me?", and not the next hand.
const LONGEST_GAP_MS = 1500;
const TIME_TO_READ_MS = 1000;

export const isUsable = (control) => !control.matches(":disabled") && control.getClientRects().length > 0;
export const labelOf = (button) => button.firstChild.data;

export class Presses {
  #isBusy;
  #news = { what: "", seenAt: -Infinity };
  #lastAt = -Infinity; // of the latest press that was played or kept waiting
  #playing = "";
  #waiting = [];
  #ignored = new Map(); // the names of the presses, by the reason
  #ignoredAt = -Infinity;

  constructor(isBusy) {
    this.#isBusy = isBusy;
  }

  /** The table now shows something, such as "the new cards", that earlier presses cannot have meant. */
  allowTimeToSee(what) {
    this.#news = { what, seenAt: performance.now() + TIME_TO_LOOK_MS };
  }

  /** `begunAt` is earlier than `at` for the later clicks of a double or triple click. */
  take(button, at, begunAt = at) {
    const press = { button, name: labelOf(button), begunAt };
    if (this.#isBusy() && at - this.#lastAt > LONGEST_GAP_MS) return this.ignoreWhileBusy(press.name);
    this.#lastAt = at;
    this.forgetIgnored();
    this.#waiting.push(press);
    this.playWaiting();
  }

  /** Plays the presses in order, until one of them sends a request to the dealer. */
  playWaiting() {
    while (this.#waiting.length && !this.#isBusy()) this.#play(this.#waiting.shift());
    this.#showWaiting();
  }

  /** `why` ends the sentence "Ignored a press, ...". */
  ignore(name, why) {
    this.forgetIgnored();
    this.#ignored.set(why, [...(this.#ignored.get(why) ?? []), name]);
    this.#ignoredAt = performance.now();
    byId("ignored").textContent = [...this.#ignored].map(ignoredInWords).join(" ");
  }

  ignoreWhileBusy(name) {
    this.ignore(name, "made while the table was waiting for the dealer");
  }

  /** Takes the report down, unless it has only just gone up. */
  forgetIgnored() {
    if (performance.now() - this.#ignoredAt < TIME_TO_READ_MS) return;
    this.#ignored.clear();
    byId("ignored").textContent = "";
  }

  /** A press that does not count stops those close behind it, which were meant for later hands. */
  #play({ button, name, begunAt }) {
    if (begunAt < this.#news.seenAt) {
      this.ignore(name, `made before you could see ${this.#news.what}`);
      this.allowTimeToSee(this.#news.what);
    } else if (!isUsable(button)) {
      this.ignore(name, "because that is not possible now");
      this.allowTimeToSee("that an earlier press was ignored");
    } else {
      this.#playing = name;
      button.onclick();
    }
  }

  #showWaiting() {
    if (!this.#isBusy()) this.#playing = "";
    const names = [this.#playing, ...this.#waiting.map((press) => press.name)].filter(Boolean);
    byId("sending").textContent = names.length ? `Sending ${names.join(", then ")}…` : "";
  }
}

function ignoredInWords([why, names]) {
  const presses = names.length > 1 ? `${names.length} presses` : "a press";
  return `Ignored ${presses} (${[...new Set(names)].join(", ")}), ${why}.`;
}
