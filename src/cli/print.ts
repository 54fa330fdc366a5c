import type { Writable } from 'node:stream';
import { MorselError } from '../types/errors.js';
import { escapeLines } from './terminal-text.js';

/** A stream also emits each failed write as an event, which ends the process if nothing listens. */
function ignore(): void {}

/** Resolves once the piece is written, so a slow reader holds the command back. */
export function write(stream: Writable, piece: string | Uint8Array): Promise<void> {
  if (!stream.listeners('error').includes(ignore)) stream.on('error', ignore);
  return new Promise((resolve, reject) => stream.write(piece, (error) => (error ? reject(error) : resolve())));
}

/** Whether a write failed because its reader has left, as `head` does. */
export function isClosedPipe(error: unknown): boolean {
  return error instanceof Error && 'code' in error && (error.code === 'EPIPE' || error.code === 'ECONNRESET');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export async function report(error: unknown): Promise<void> {
  const message = error instanceof MorselError ? `${error.code}: ${error.message}` : messageOf(error);
  // If standard error cannot be written either, the status is all that is left.
  await write(process.stderr, `morseldb: ${escapeLines(message)}\n`).catch(ignore);
}
