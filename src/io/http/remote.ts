import { harmless } from '../../sql/source-error.js';
import { type ErrorCode, MorselError } from '../../types/errors.js';
import { parseUrl } from '../../types/url.js';

export interface RemoteOptions {
  /** What messages call the file. By default the URL without its query, which may hold a secret. */
  readonly name?: string;
  /** Stops the requests, now and later. They reject with its reason. */
  readonly signal?: AbortSignal;
  /** Is asked about each URL that a redirect leads to. */
  readonly allows?: (url: URL) => boolean;
  /** How long the server may send nothing. */
  readonly timeoutSeconds?: number;
  /** How often a request is sent again after a failure that may pass. */
  readonly retries?: number;
}

/** A response whose body has not been read. Whoever gets one must close it. */
export interface Answer {
  readonly status: number;
  /** Gives nothing for a header that is missing, or hidden from the page. */
  header(name: string): string | undefined;
  /** Whether the response came from another origin, so that it may have headers which do not show. */
  readonly mayHideHeaders: boolean;
  /** The next bytes of the body, after any `Content-Encoding` is undone. Gives nothing at the end. */
  next(): Promise<Uint8Array | undefined>;
  close(): void;
}

/** A failure that may pass, such as a lost connection. */
export class Setback extends Error {
  constructor(
    problem: string,
    cause?: unknown,
    readonly waitMilliseconds: number = 0,
  ) {
    super(problem, { cause });
  }
}

/** Whether `fetch` is a browser's, which hides headers and the reasons of failures. */
export const IS_IN_BROWSER: boolean = 'origin' in globalThis;

const REDIRECTS = [301, 302, 303, 307, 308];
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];
/** This is the limit of the Fetch standard. */
const MAX_REDIRECTS = 20;
const FIRST_WAIT_MILLISECONDS = 100;
const WAIT_GROWTH = 4;
/** A timer that is set for longer fires at once. */
const MAX_TIMER_MILLISECONDS = 2 ** 31 - 1;

const stopsBySignal = new WeakMap<AbortSignal, Set<() => void>>();

/** Gives the function that takes `stop` off again. A signal gets one listener, since Node warns of more than ten. */
function onAbort(signal: AbortSignal | undefined, stop: () => void): () => void {
  if (!signal) return () => {};
  signal.throwIfAborted();
  const stops = stopsBySignal.get(signal) ?? new Set();
  if (!stopsBySignal.has(signal))
    signal.addEventListener('abort', () => {
      for (const each of stops) each();
    });
  stopsBySignal.set(signal, stops.add(stop));
  return () => stops.delete(stop);
}

/** `Retry-After` is a number of seconds, or a date. */
function waitAskedBy({ headers }: Response): number {
  const text = headers.get('retry-after') ?? '';
  return (/^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now()) || 0;
}

/** Node says only "fetch failed", and keeps the reason in the cause. */
function reasonOf(error: unknown): string {
  const { message, cause } = error as { message?: string; cause?: { message?: string; code?: string } };
  return cause?.message || cause?.code || message || String(error);
}

export function withoutSecrets(url: URL): string {
  return url.host ? url.origin + url.pathname : `a ${url.protocol} URL`;
}

/** One URL, and the way to ask for it: redirects, timeouts, retries and cancelling. It knows nothing of files. */
export class Remote {
  private readonly timeoutMilliseconds: number;

  constructor(
    private readonly url: URL,
    private readonly options: RemoteOptions,
  ) {
    this.timeoutMilliseconds = Math.min((options.timeoutSeconds ?? 30) * 1000, MAX_TIMER_MILLISECONDS);
  }

  error(problem: string, code: ErrorCode = 'IO', cause?: unknown): MorselError {
    const name = this.options.name ?? withoutSecrets(this.url);
    return new MorselError(code, harmless(`Cannot read "${name}": ${problem}`), { cause });
  }

  changed(): MorselError {
    return this.error('it changed while it was being read');
  }

  /**
   * Sends one request, and fails unless the status is one of success, or 416 for a range. A range is written as in the
   * header, such as `0-99`. No other header is sent, since any would cost a page a preflight that servers may refuse.
   */
  async send(range?: string, method: 'GET' | 'HEAD' = 'GET'): Promise<Answer> {
    const controller = new AbortController();
    const release = onAbort(this.options.signal, () => controller.abort());
    const close = (): void => {
      release();
      controller.abort();
    };
    // A browser's cache makes the requests for one URL take turns, and may mix the ranges of two versions.
    const ranged: RequestInit = range ? { headers: { range: `bytes=${range}` }, cache: 'no-store' } : {};
    try {
      const response = await this.follow({ ...ranged, method, signal: controller.signal }, controller);
      const { status, statusText, headers } = response;
      const problem = `the server answered ${status} ${statusText}`.trim();
      if (PASSING_STATUSES.includes(status)) throw new Setback(problem, undefined, waitAskedBy(response));
      if (!(status === 200 || (range ? status === 206 || status === 416 : status === 203 || status === 204)))
        throw this.error(problem);
      const reader = response.body?.getReader();
      return {
        status,
        header: (name) => headers.get(name) ?? undefined,
        mayHideHeaders: response.type === 'cors' && IS_IN_BROWSER,
        next: async () => reader && (await this.waitFor(reader.read(), controller)).value,
        close,
      };
    } catch (error) {
      close();
      throw error;
    }
  }

  /** Runs the attempt until it ends in anything but a `Setback`. */
  async persist<Result>(attempt: () => Promise<Result>): Promise<Result> {
    for (let failures = 0; ; failures++) {
      try {
        return await attempt();
      } catch (error) {
        await this.recoverFrom(error, failures);
      }
    }
  }

  /** Waits until it is time to try again, or throws. `failures` counts those that came before this one. */
  async recoverFrom(error: unknown, failures: number): Promise<void> {
    if (!(error instanceof Setback)) throw error;
    const { signal, retries = 3 } = this.options;
    if (failures >= retries || error.waitMilliseconds > this.timeoutMilliseconds)
      throw this.error(error.message + (failures > 0 ? `, in ${failures + 1} attempts` : ''), 'IO', error.cause);
    const backoff = Math.min(FIRST_WAIT_MILLISECONDS * WAIT_GROWTH ** failures, this.timeoutMilliseconds);
    await new Promise<void>((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        release();
        resolve();
      };
      const release = onAbort(signal, end);
      const timer = setTimeout(end, Math.max(backoff, error.waitMilliseconds));
    });
    signal?.throwIfAborted();
  }

  private async follow(init: RequestInit, controller: AbortController): Promise<Response> {
    const { allows } = this.options;
    const ask = (url: URL, redirect: RequestRedirect): Promise<Response> => {
      // `fetch` refuses it too, but quotes the password.
      if (url.username || url.password) throw this.error('a URL cannot hold a user name or a password');
      return this.waitFor(fetch(url, { ...init, redirect }), controller);
    };
    if (!allows) return ask(this.url, 'follow');
    const allowed = (url: URL): URL => {
      if (allows(url)) return url;
      throw this.error(`it redirects to ${withoutSecrets(url)}, which the option urls does not allow`, 'DENIED');
    };
    for (let url = this.url, count = 0; count <= MAX_REDIRECTS; count++) {
      const response = await ask(url, 'manual');
      if (response.type === 'opaqueredirect') {
        // A browser does not tell where a redirect leads, but only where it has led.
        const followed = await ask(url, 'follow');
        allowed(new URL(followed.url));
        return followed;
      }
      const location = response.headers.get('location');
      if (!REDIRECTS.includes(response.status) || location === null) return response;
      response.body?.cancel().catch(() => {});
      const next = parseUrl(location, url);
      if (!next) throw this.error('it redirects to something that is not a URL');
      url = allowed(next);
    }
    throw this.error(`it redirects more than ${MAX_REDIRECTS} times`);
  }

  /** The clock runs only while the server is waited for, so a slow reader is not taken for a stall. */
  private async waitFor<Result>(step: Promise<Result>, controller: AbortController): Promise<Result> {
    let hasStalled = false;
    const timer = setTimeout(() => {
      hasStalled = true;
      controller.abort();
    }, this.timeoutMilliseconds);
    try {
      return await step;
    } catch (cause) {
      this.options.signal?.throwIfAborted();
      if (hasStalled) throw this.error(`the server sent nothing for ${this.timeoutMilliseconds / 1000} s`);
      // A page is not told whether the network or CORS was the cause.
      const hint = IS_IN_BROWSER ? '. A server of another origin must allow this one by CORS' : '';
      throw new Setback(`the connection failed (${reasonOf(cause)}${hint})`, cause);
    } finally {
      clearTimeout(timer);
    }
  }
}
