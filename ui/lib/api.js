// Requests to the server that sent this page. Each failure is an Error whose message is fit to show.

/** A slow answer is told from a silent server by asking, at this interval, whether the server is still there. */
const PULSE_EVERY_MS = 1500;
const PULSE_PATIENCE_MS = 4000;

/** The server is gone or silent, so the same request may work later. */
export class NoAnswer extends Error {}

/** @type {Promise<boolean> | undefined} All the requests that wait share one check. */
let pulse;

function hasPulse() {
  pulse ??= fetch("/health", { signal: AbortSignal.timeout(PULSE_PATIENCE_MS) })
    .then(
      () => true,
      () => false,
    )
    .finally(() => (pulse = undefined));
  return pulse;
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function send(path, options = {}) {
  const silence = new AbortController();
  const signal = AbortSignal.any(options.signal ? [options.signal, silence.signal] : [silence.signal]);
  /** @type {Response | undefined} */
  let response;
  const watch = setInterval(async () => {
    if (!(await hasPulse()) && !response) silence.abort();
  }, PULSE_EVERY_MS);
  try {
    response = await fetch(path, { ...options, signal });
  } catch (error) {
    if (options.signal?.aborted) throw error;
    if (silence.signal.aborted) throw new NoAnswer("winnow is not answering. Has `winnow serve` been suspended?");
    throw new NoAnswer("winnow is not answering. Is `winnow serve` still running?");
  } finally {
    clearInterval(watch);
  }
  if (response.ok) return response;
  const reply = await response.json().catch(() => ({}));
  throw new Error(reply.error ?? `The server replied with status ${response.status}.`, { cause: response.status });
}

/**
 * Whether a request failed because what it asked for is not there, rather than broken.
 * @param {unknown} error
 */
export function isMissing(error) {
  return error instanceof Error && error.cause === 404;
}

/**
 * @param {unknown} body
 * @param {string} accept
 */
function posting(body, accept) {
  return {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json", Accept: accept },
  };
}

/**
 * A GET, or with `body` a POST.
 * @param {string} path
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function request(path, body, signal) {
  const options = body === undefined ? {} : posting(body, "application/json");
  return (await send(path, { ...options, signal })).json();
}

/**
 * For what an answer can do without: a request that the server refuses gives undefined.
 * @template Reply
 * @param {Promise<Reply>} reply
 */
export function unlessRefused(reply) {
  return reply.catch((error) => {
    if (typeof error.cause !== "number") throw error;
    return undefined;
  });
}

/**
 * Posts, and yields each update and then the reply. Aborting the signal cancels the work on the server.
 * @param {string} path
 * @param {unknown} body
 * @param {AbortSignal} signal
 * @param {Parameters<typeof JSON.parse>[1]} [revive]
 * @returns {AsyncGenerator<any>}
 */
export async function* stream(path, body, signal, revive) {
  const response = await send(path, { ...posting(body, "application/x-ndjson"), signal });
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (;;) {
    const { done, value } = await reader.read().catch(() => ({ done: true, value: undefined }));
    signal.throwIfAborted();
    if (done || value === undefined) throw new NoAnswer("The connection to winnow broke before the work was done.");
    const lines = value.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? "";
    for (const line of lines) {
      const message = JSON.parse(line, revive);
      yield message;
      if (!message.partial) return;
    }
  }
}

/**
 * A function that reads `path` again, and calls back only if the answer differs from the last one shown, so that a
 * refresh disturbs neither the focus nor a selection.
 * @param {string | (() => string)} path
 * @param {(reply: any) => void} onReply
 * @param {(error: unknown) => void} onError
 */
export function watcher(path, onReply, onError) {
  let shown = "";
  let reads = 0;
  return async () => {
    const read = ++reads;
    try {
      const text = await (await send(typeof path === "string" ? path : path())).text();
      if (read !== reads || text === shown) return;
      shown = text;
      onReply(JSON.parse(text));
    } catch (error) {
      if (read !== reads) return;
      shown = "";
      onError(error);
    }
  };
}

/**
 * A function that posts, for a control that changes faster than the server answers. One request is under way at a time,
 * only the newest waits, and a reply like the last is not shown again. With no arguments it drops what is under way.
 * @param {(reply: any) => void} onReply
 * @param {(error: unknown) => void} onError
 * @returns {(path?: string, body?: unknown) => Promise<void>}
 */
export function latest(onReply, onError) {
  let shown = "";
  let calls = 0;
  let queue = Promise.resolve();
  return (path, body) => {
    const call = ++calls;
    if (!path) {
      shown = "";
      return Promise.resolve();
    }
    queue = queue.then(async () => {
      try {
        const text = call === calls && (await (await send(path, posting(body, "application/json"))).text());
        if (!text || call !== calls || text === shown) return;
        shown = text;
        onReply(JSON.parse(text));
      } catch (error) {
        shown = "";
        if (call === calls) onError(error);
      }
    });
    return queue;
  };
}
