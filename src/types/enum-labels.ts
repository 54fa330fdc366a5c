// An ENUM's value is the position of its label. What is derived from the labels is kept, since there may be many.

import { MorselError } from './errors.js';
import type { TypeArguments } from './type-traits.js';

/** Labels are part of the type, so they lie outside the counted memory, and go to the workers with each query. */
const MAX_LABELS = 2 ** 20;
const MAX_TOTAL_LENGTH = 2 ** 24;

type Labels = readonly string[];

/** Computes once for each type. */
export function fromLabels<Result>(compute: (labels: Labels) => Result): (type: TypeArguments) => Result {
  const results = new WeakMap<Labels, Result>();
  return ({ labels = [] }) => {
    if (!results.has(labels)) results.set(labels, compute(labels));
    return results.get(labels) as Result;
  };
}

export const enumText: (type: TypeArguments) => string = fromLabels(
  (labels) => `ENUM(${labels.map((label) => `'${label.replaceAll("'", "''")}'`).join(', ')})`,
);

const codesOf = fromLabels((labels) => new Map(labels.map((label, code) => [label, code])));

export function codeOf(label: string, type: TypeArguments): number | undefined {
  return codesOf(type).get(label);
}

/** `length` is that of all the labels together. */
export function checkLabelSizes(count: number, length: number): void {
  if (count <= MAX_LABELS && length <= MAX_TOTAL_LENGTH) return;
  throw new MorselError(
    'LIMIT',
    `An ENUM can have at most ${MAX_LABELS} labels, of ${MAX_TOTAL_LENGTH} characters in all`,
  );
}

export function enumOf(labels: Labels): { readonly name: 'ENUM'; readonly labels: Labels } {
  checkLabelSizes(
    labels.length,
    labels.reduce((sum, label) => sum + label.length, 0),
  );
  const type = { name: 'ENUM', labels } as const;
  const repeated = labels.find((label, code) => codeOf(label, type) !== code);
  if (repeated === undefined) return type;
  throw new MorselError('BINDER', `The labels of an ENUM must differ, but '${repeated}' is there twice`);
}
