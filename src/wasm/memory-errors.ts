import { MorselError } from '../types/errors.js';

const UNATTRIBUTED = 'Out of memory:';
const SHORTAGE = 'more bytes are needed';
/** An operator's title may hold a list of thousands of items. */
const MAX_ASKER_LENGTH = 80;

export function outOfMemory(problem: string): MorselError {
  return new MorselError('OUT_OF_MEMORY', `${UNATTRIBUTED} ${problem}`);
}

export function shortage(bytes: number, taken: string, limit: number): MorselError {
  return outOfMemory(`${bytes} ${SHORTAGE}, with ${taken} and a memoryLimit of ${limit}`);
}

/** Whether more free memory would have helped. An error from a worker has kept only its code and its message. */
export function isShortage(error: unknown): boolean {
  return error instanceof MorselError && error.code === 'OUT_OF_MEMORY' && error.message.includes(SHORTAGE);
}

/** Names what asked for the memory, unless something nearer has been named. Other errors pass as they are. */
export function attributeTo(asker: string, error: unknown): unknown {
  if (!(error instanceof MorselError && error.message.startsWith(UNATTRIBUTED))) return error;
  const name = asker.length > MAX_ASKER_LENGTH ? `${asker.slice(0, MAX_ASKER_LENGTH)}...` : asker;
  return new MorselError(error.code, `Out of memory in ${name}:${error.message.slice(UNATTRIBUTED.length)}`);
}

export function damagedMemory(cause?: unknown): MorselError {
  const message = "A fault may have damaged the database's memory, so it can no longer be used. Open a new one";
  return new MorselError('INTERNAL', message, { cause });
}
