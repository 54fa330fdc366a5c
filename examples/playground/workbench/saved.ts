/** The editor's text and the history, in web storage. A browser may refuse that, or have it full. */
const DRAFT = 'morseldb-playground-draft';
const HISTORY = 'morseldb-playground-history';
const MAX_ENTRIES = 100;

export interface Entry {
  readonly sql: string;
  readonly time: number;
  readonly outcome: string;
}

function attempt<Value>(access: () => Value): Value | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}

/** A tab gets its own text back, and a new tab the latest. */
export function loadDraft(): string | undefined {
  return attempt(() => sessionStorage.getItem(DRAFT) ?? localStorage.getItem(DRAFT)) ?? undefined;
}

/** Gives whether it is kept. */
export function saveDraft(text: string): boolean {
  const save = (): boolean => {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(DRAFT, text);
    return true;
  };
  return attempt(save) ?? false;
}

/** The newest comes first. It is read each time, since all tabs add to it. */
export function loadHistory(): Entry[] {
  return attempt(() => [...JSON.parse(localStorage.getItem(HISTORY) ?? '[]')]) ?? [];
}

export function addToHistory(sql: string, outcome: string): void {
  const entries = [{ sql, time: Date.now(), outcome }, ...loadHistory().filter((entry) => entry.sql !== sql)];
  // It leaves most of the storage to the draft. One huge script must not push all the others out.
  let room = 1_000_000;
  const fitting = entries.slice(0, MAX_ENTRIES).filter((entry) => {
    if (entry.sql.length > room) return false;
    room -= entry.sql.length;
    return true;
  });
  attempt(() => localStorage.setItem(HISTORY, JSON.stringify(fitting)));
}

export function forgetAll(): void {
  attempt(() => {
    sessionStorage.removeItem(DRAFT);
    for (const key of [DRAFT, HISTORY]) localStorage.removeItem(key);
  });
}
