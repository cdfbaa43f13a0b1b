// Values that outlast the page. Where the browser refuses to store them, they last for the page.

export class Shelf {
  #area;
  #prefix;
  #unstored = new Map();

  /** `area` is "localStorage", which outlasts the tab, or "sessionStorage", which is the tab's own. */
  constructor(area, ...path) {
    this.#area = area;
    this.#prefix = ["cutcard", ...path, ""].join("/");
  }

  /** Even naming the storage can be refused, so every use is inside a `try`. */
  get #storage() {
    return window[this.#area];
  }

  put(key, value) {
    try {
      this.#storage.setItem(this.#prefix + key, JSON.stringify(value));
      this.#unstored.delete(key);
    } catch {
      this.#unstored.set(key, value);
    }
  }

  /** Gives null if there is no such value. */
  get(key) {
    try {
      return this.#unstored.get(key) ?? JSON.parse(this.#storage.getItem(this.#prefix + key));
    } catch {
      return null;
    }
  }

  remove(key) {
    this.#unstored.delete(key);
    try {
      this.#storage.removeItem(this.#prefix + key);
    } catch {
      // Then it was never stored.
    }
  }

  values() {
    try {
      const keys = Object.keys(this.#storage).filter((key) => key.startsWith(this.#prefix));
      return [...keys.map((key) => JSON.parse(this.#storage.getItem(key))), ...this.#unstored.values()];
    } catch {
      return [...this.#unstored.values()];
    }
  }
}
