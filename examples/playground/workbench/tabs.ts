/**
 * One tab owns the database. The engine locks the file by itself, and says `LOCKED` to the others. The page has a lock of
 * its own too, so that it stays the owner while it closes the file to clear or replace it.
 */
const NAME = 'morseldb-playground';

type Message = { kind: 'ask' } | { kind: 'copy'; copy?: Blob };

/** Resolves to whether it got the lock, which it then holds until the tab is closed. */
function lock(options: LockOptions): Promise<boolean> {
  return new Promise((resolve) => {
    const hold = (granted: Lock | null): Promise<never> | undefined => {
      resolve(granted !== null);
      return granted ? new Promise(() => {}) : undefined;
    };
    navigator.locks.request(NAME, options, hold).catch(() => resolve(false));
  });
}

export function tryToOwn(): Promise<boolean> {
  return lock({ ifAvailable: true });
}

/** A hidden tab does not wait, or it would take the database from the one in front as that reloads. */
export async function waitToOwn(): Promise<void> {
  for (;;) {
    const changed = new AbortController();
    document.addEventListener('visibilitychange', () => changed.abort(), { once: true });
    if (document.hidden) await new Promise((resolve) => changed.signal.addEventListener('abort', resolve));
    else if (await lock({ signal: changed.signal })) return;
  }
}

/** The owner answers each tab that asks. */
export function offerCopies(save: () => Promise<Blob>): void {
  const channel = new BroadcastChannel(NAME);
  channel.onmessage = async ({ data }: MessageEvent<Message>) => {
    if (data.kind !== 'ask') return;
    channel.postMessage({ kind: 'copy', copy: await save().catch(() => undefined) } satisfies Message);
  };
}

/** Gives the owner's database, or nothing if the owner could not save it. */
export function askForCopy(): Promise<Blob | undefined> {
  const channel = new BroadcastChannel(NAME);
  channel.postMessage({ kind: 'ask' } satisfies Message);
  return new Promise((resolve) => {
    channel.onmessage = ({ data }: MessageEvent<Message>) => {
      if (data.kind !== 'copy') return;
      channel.close();
      resolve(data.copy);
    };
  });
}
