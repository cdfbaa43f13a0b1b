// Requests to the server. Each is safe to repeat, so one that gets no answer is sent again.

const WORTH_REPEATING = [429, 500, 502, 503, 504];
const PAUSES_MS = [100, 300, 1000, 2000, 4000];
const PATIENCE_MS = 10_000;

/** The server said no, and changed nothing. */
export class Refusal extends Error {
  constructor({ error, message }) {
    super(message);
    this.code = error;
  }
}

/** The step may or may not have been taken. */
export class NoAnswer extends Error {}

export function get(path) {
  return getJson(`/v1${path}`);
}

/** For an address outside /v1. */
export function getJson(address) {
  return request(address, {});
}

export function post(path, body = {}) {
  const headers = {
    "Content-Type": "application/json",
    "X-CSRF-Token": document.querySelector("meta[name=csrf-token]").content,
  };
  return request(`/v1${path}`, { method: "POST", headers, body: JSON.stringify(body) });
}

async function request(path, options) {
  let answer = await attempt(path, options);
  for (const pause of PAUSES_MS) {
    if (isFinal(answer)) break;
    await new Promise((resolve) => setTimeout(resolve, pause));
    answer = await attempt(path, options);
  }
  if (!isFinal(answer)) throw new NoAnswer(answer?.body.message ?? "The server is not answering.");
  if (answer.status !== 200) throw new Refusal(answer.body);
  return answer.body;
}

async function attempt(path, options) {
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(path, { ...options, signal });
    return { status: response.status, body: await response.json() };
  } catch {
    return null;
  }
}

function isFinal(answer) {
  return answer !== null && !WORTH_REPEATING.includes(answer.status);
}
