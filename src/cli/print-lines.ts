import type { Writable } from 'node:stream';

/** About what a pipe holds. */
const WRITE_UNITS = 65_536;

/** A stream also emits each failed write as an event, which ends the process if nothing listens. */
function ignore(): void {}

function write(stream: Writable, text: string): Promise<void> {
  if (!stream.listeners('error').includes(ignore)) stream.on('error', ignore);
  return new Promise((resolve, reject) => stream.write(text, (error) => (error ? reject(error) : resolve())));
}

/** Resolves once the lines are written, so a slow reader holds the command back. */
export async function printLines(stream: Writable, lines: Iterable<string>): Promise<void> {
  let text = '';
  for (const line of lines) {
    text += `${line}\n`;
    if (text.length < WRITE_UNITS) continue;
    await write(stream, text);
    text = '';
  }
  if (text) await write(stream, text);
}

/** Whether a write failed because its reader has left, as `head` does. */
export function isClosedPipe(error: unknown): boolean {
  return error instanceof Error && 'code' in error && error.code === 'EPIPE';
}
