// Turns clicks, taps and keys into presses. presses.js decides whether each one counts.

import { byId } from "./drawing.js";
import { isUsable, labelOf, TIME_TO_LOOK_MS } from "./presses.js";

const RAIL_BUTTON = "#buttons > button";
const FINGER_WIDTH_PX = 30;
const SHARE_IN_VIEW = 0.9;

/** A key works the control whose aria-keyshortcuts names it. */
export function useShortcuts(root, presses, isBusy) {
  document.addEventListener("keydown", (event) => {
    const isOn = byId("shortcuts").checked;
    const isTyping = event.target.matches("input:not([type=radio], [type=checkbox]), textarea");
    if (!isOn || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = keyName(event);
    const controls = [...root.querySelectorAll("[aria-keyshortcuts]")];
    const control = controls.find((it) => it.getAttribute("aria-keyshortcuts") === key);
    if (!control) return;
    event.preventDefault();
    if (!requireFeltInView(root, presses, key)) return;
    if (control.matches(RAIL_BUTTON)) presses.take(control, event.timeStamp);
    else if (isBusy()) presses.ignoreWhileBusy(key);
    else if (isUsable(control)) (control.matches("fieldset") ? nextOption(control) : control)?.click();
  });
}

/** The rail's buttons work only through `presses`, and the bet cannot change while it is being sent. */
export function guardClicks(root, presses, isBusy) {
  let last = null; // the latest click or tap on one of the rail's buttons

  function press(button, event) {
    const { timeStamp: at, clientX: x, clientY: y } = event;
    const isByKey = !event.detail; // Enter or Space
    if (isByKey) return requireFeltInView(root, presses, labelOf(button)) && presses.take(button, at);
    // Some phones count no double taps, so these are also told by their time and place.
    const isClose = last && at - last.at < TIME_TO_LOOK_MS && Math.hypot(x - last.x, y - last.y) < FINGER_WIDTH_PX;
    const first = last && (event.detail > 1 || isClose) ? last.first : { button, at };
    last = { first, at, x, y };
    if (button === first.button) presses.take(button, at, first.at);
    else presses.ignore(labelOf(button), `taken for a double click on ${labelOf(first.button)}`);
  }

  const onClick = (event) => {
    const button = event.target.closest(RAIL_BUTTON);
    if (button) {
      swallow(event);
      press(button, event);
    } else if (isBusy() && event.target.closest(".felt :is(button, input)")) {
      swallow(event);
      presses.ignoreWhileBusy("on the table");
    }
  };
  root.addEventListener("click", onClick, { capture: true });
}

/**
 * Gives a function for after each redraw. When the focused button goes, it moves the focus to the
 * prompt, from where Tab reaches the buttons. On another button, a second Enter would play a move.
 */
export function guardFocus(root, presses) {
  const prompt = byId("status");
  let lastFocused = null;
  root.addEventListener("focusin", (event) => (lastFocused = event.target));
  root.addEventListener("keydown", (event) => {
    const name = { Enter: "Enter", " ": "Space" }[event.key];
    if (!name || !(event.repeat || event.target === prompt)) return;
    swallow(event);
    if (!event.repeat) presses.ignore(name, "because no button is selected. Tab selects one");
  });
  return () => {
    const hasMovedOn = ![document.body, lastFocused].includes(document.activeElement);
    if (lastFocused && !isUsable(lastFocused) && !hasMovedOn) prompt.focus({ preventScroll: true });
  };
}

/** Keys work wherever the page is scrolled to. If the cards are out of view, a key only brings them back. */
function requireFeltInView(root, presses, name) {
  const felt = root.querySelector(".felt");
  const { top, bottom, height } = felt.getBoundingClientRect();
  const inView = Math.min(bottom, innerHeight) - Math.max(top, 0);
  if (inView >= SHARE_IN_VIEW * Math.min(height, innerHeight)) return true;
  felt.scrollIntoView({ block: "start" });
  presses.ignore(name, "made while the table was scrolled out of view");
  presses.allowTimeToSee("the table");
  return false;
}

function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

/** A digit goes by its place on the keyboard, since Shift changes what it types. */
function keyName(event) {
  const digit = /^Digit(\d)$/.exec(event.code)?.[1];
  if (digit) return event.shiftKey ? `Shift+${digit}` : digit;
  return event.key.toUpperCase();
}

function nextOption(fieldset) {
  const options = [...fieldset.querySelectorAll("input:enabled")];
  return options[(options.findIndex((it) => it.checked) + 1) % options.length];
}
