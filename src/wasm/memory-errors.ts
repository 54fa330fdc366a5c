import { MorselError } from '../types/errors.js';

const UNATTRIBUTED = 'Out of memory:';
/** An operator's title may hold a list of thousands of items. */
const MAX_ASKER_LENGTH = 80;

export function outOfMemory(problem: string): MorselError {
  return new MorselError('OUT_OF_MEMORY', `${UNATTRIBUTED} ${problem}`);
}

/** The kind of `OUT_OF_MEMORY` that more free memory would have prevented, so that trying again can help. */
export class Shortage extends MorselError {
  constructor(message: string) {
    super('OUT_OF_MEMORY', message);
  }
}

/** The stored columns that a statement reads would not fit even if it had the memory to itself. */
export class ColumnsTooLarge extends MorselError {
  constructor(columns: string, bytes: number, limit: number) {
    super(
      'OUT_OF_MEMORY',
      `Out of memory in the statement: it reads ${columns}, which take ${bytes} bytes, with a memoryLimit of ${limit}`,
    );
  }
}

export function shortage(bytes: number, taken: string, limit: number): Shortage {
  return new Shortage(`${UNATTRIBUTED} ${bytes} more bytes are needed, with ${taken} and a memoryLimit of ${limit}`);
}

export function overOwnLimit(limit: number): MorselError {
  return outOfMemory(`the connection has a memoryLimit of ${limit}`);
}

/** Names what asked for the memory, unless something nearer has been named. Other errors pass as they are. */
export function attributeTo(asker: string, error: unknown): unknown {
  if (!(error instanceof MorselError && error.message.startsWith(UNATTRIBUTED))) return error;
  const name = asker.length > MAX_ASKER_LENGTH ? `${asker.slice(0, MAX_ASKER_LENGTH)}...` : asker;
  const message = `Out of memory in ${name}:${error.message.slice(UNATTRIBUTED.length)}`;
  return error instanceof Shortage ? new Shortage(message) : new MorselError(error.code, message);
}

export function damagedMemory(cause?: unknown): MorselError {
  const message = "A fault may have damaged the database's memory, so it can no longer be used. Open a new one";
  return new MorselError('INTERNAL', message, { cause });
}
