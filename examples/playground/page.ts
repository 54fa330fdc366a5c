import type { Database } from 'morseldb';

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

/** Strings become text nodes, so data never turns into markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)} s`;
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}

export async function showEngine(db: Database): Promise<void> {
  await db.ready;
  byId('engine').textContent = `${counted(db.threads, 'thread')} · ${Math.ceil(db.memory().used / 1e6)} MB in use`;
}

export async function fetchSample(file: string, signal?: AbortSignal): Promise<Blob> {
  const response = await fetch(`data/${file}`, { signal });
  if (!response.ok) throw new Error(`${file} could not be fetched (status ${response.status})`);
  return response.blob();
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
