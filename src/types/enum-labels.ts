// An ENUM's value is the position of its label. What is derived from the labels is kept, since there may be many.

import { MorselError } from './errors.js';
import type { TypeArguments } from './type-traits.js';

export const MAX_ENUM_LABELS: number = 2 ** 20;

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

export function checkLabelCount(count: number): void {
  if (count > MAX_ENUM_LABELS) throw new MorselError('LIMIT', `An ENUM can have at most ${MAX_ENUM_LABELS} labels`);
}

export function enumOf(labels: Labels): { readonly name: 'ENUM'; readonly labels: Labels } {
  checkLabelCount(labels.length);
  const type = { name: 'ENUM', labels } as const;
  const repeated = labels.find((label, code) => codeOf(label, type) !== code);
  if (repeated === undefined) return type;
  throw new MorselError('BINDER', `The labels of an ENUM must differ, but '${repeated}' is there twice`);
}
