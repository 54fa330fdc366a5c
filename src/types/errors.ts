export type ErrorCode =
  | 'SYNTAX'
  | 'BINDER'
  | 'CONVERSION'
  | 'CONSTRAINT'
  | 'TRANSACTION'
  | 'IO'
  | 'LOCKED'
  | 'CORRUPT'
  | 'DENIED'
  | 'LIMIT'
  | 'OUT_OF_MEMORY'
  | 'UNSUPPORTED'
  | 'CLOSED'
  | 'INTERNAL';

export interface ErrorDetails {
  /** Counted from 1, in the SQL text or in the file that the message names. */
  line?: number;
  column?: number;
  cause?: unknown;
}

/** Every failure of morseldb. `code` is stable; the wording of `message` is not. */
export class MorselError extends Error {
  override readonly name: string = 'MorselError';
  readonly code: ErrorCode;
  readonly line?: number;
  readonly column?: number;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message, 'cause' in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.line = details.line;
    this.column = details.column;
  }
}

/** The kind of `BINDER` error that says that nothing has a name. */
export class UnknownName extends MorselError {
  constructor(message: string, details?: ErrorDetails) {
    super('BINDER', message, details);
  }
}

/** An error of the same kind, with another message. */
export function reworded(error: MorselError, message: string, details?: ErrorDetails): MorselError {
  return error instanceof UnknownName
    ? new UnknownName(message, details)
    : new MorselError(error.code, message, details);
}

/** Anything that the engine did not raise on purpose is a fault of the engine. */
export function toMorselError(error: unknown): MorselError {
  if (error instanceof MorselError) return error;
  return new MorselError('INTERNAL', `Internal error: ${error instanceof Error ? error.message : error}`, {
    cause: error,
  });
}

const VALUE_ERRORS: readonly ErrorCode[] = ['CONVERSION', 'LIMIT', 'UNSUPPORTED', 'BINDER'];

/**
 * Runs an evaluation that comes ahead of the rows, as for an estimate or a dictionary. It gives nothing if a value makes
 * it fail, since that error is for a row to raise, and no row may have that value.
 */
export function aheadOfRows<Result>(evaluate: () => Result): Result | undefined {
  try {
    return evaluate();
  } catch (error) {
    if (error instanceof MorselError && VALUE_ERRORS.includes(error.code)) return undefined;
    throw error;
  }
}

export function denied(message: string): MorselError {
  return new MorselError('DENIED', message);
}

/** The error of a view that hides rows from its reader. Its message could hold their values, or the names of their tables. */
export function withoutDetails(error: unknown, view: string): unknown {
  // A shortage must stay one, so that the statement is tried again.
  if (!(error instanceof MorselError) || error.code === 'OUT_OF_MEMORY') return error;
  return new MorselError(error.code, `View "${view}" failed. Only its owner is told why`);
}

/** No call waits for work that the engine starts by itself, so its failure goes to the console. */
export function reportFailure(message: string, cause: unknown): void {
  console.error(new MorselError('INTERNAL', message, { cause }));
}
