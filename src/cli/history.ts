import { appendFile, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const HISTORY_ENTRIES = 1000;

function historyPath(): string {
  return process.env.MORSELDB_HISTORY ?? join(homedir(), '.morseldb_history');
}

/** The latest first. The shell works without a history, so neither this nor `addToHistory` fails. */
export async function readHistory(): Promise<string[]> {
  const text = await readFile(historyPath(), 'utf8').catch(() => '');
  return text.split('\n').filter(Boolean).slice(-HISTORY_ENTRIES).reverse();
}

/** It appends, so that several shells can share the file. Queries may hold secrets, so only the user can read it. */
export async function addToHistory(lines: readonly string[]): Promise<void> {
  await appendFile(historyPath(), `${lines.join('\n')}\n`, { mode: 0o600 }).catch(() => {});
}
