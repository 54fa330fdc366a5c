import type { CharacterSet } from './character-set.js';

export type Assertion = 'textStart' | 'textEnd' | 'lineStart' | 'lineEnd' | 'wordEdge' | 'noWordEdge';

/** The syntax tree of a regular expression. Its flags have been applied. */
export type Pattern =
  | { readonly kind: 'set'; readonly set: CharacterSet }
  | { readonly kind: 'assertion'; readonly assertion: Assertion }
  | { readonly kind: 'sequence' | 'choice'; readonly items: readonly Pattern[] }
  | { readonly kind: 'group'; readonly number: number; readonly item: Pattern }
  | Repetition;

export interface Repetition {
  readonly kind: 'repetition';
  readonly item: Pattern;
  readonly least: number;
  /** The greatest number of repeats, which may be infinite. */
  readonly most: number;
  readonly isGreedy: boolean;
}
