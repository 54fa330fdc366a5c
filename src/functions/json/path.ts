// The three ways to write a path: JSONPath after a `$`, a JSON pointer after a `/`, and a bare key or index.

import { NO_INDEX } from '../../bindings/generated.js';
import { describeValue } from '../../expr/describe.js';
import { type ErrorCode, MorselError } from '../../types/errors.js';
import { VARCHAR } from '../../types/sql-type.js';
import type { PathStep } from '../../wasm/json-values.js';
import type { WrittenPath } from './stored-paths.js';

/** `members` is `.*` and `elements` is `[*]`. `tree` is a value with all that is below it, and `below` only that. */
export type Wildcard = 'members' | 'elements' | 'tree' | 'below';

export interface Step extends PathStep {
  /** Whether it names the place after an array's last element, where one can be added. */
  readonly isEnd?: boolean;
}

/** In `..key` the second point belongs to the key. */
const STEP = new RegExp(
  [
    /(?<below>\.\.\*|\.\*\*$)/,
    /(?<tree>\.\*\*|\.(?=\.[^.[])|\.\.(?=\[))/,
    /(?<members>\.\*)/,
    /(?<elements>\[\*\])/,
    /\."(?<quoted>(?:[^"\\]|\\.)*)"/,
    /\.(?<key>[^."[][^.[]*)/,
    /\[(?:#|#?-(?<back>\d+)|(?<index>\d+))\]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'sy',
);
const WILDCARDS: readonly Wildcard[] = ['below', 'tree', 'members', 'elements'];

function stepOf(groups: Partial<Record<string, string>>): Step | Wildcard {
  const { quoted, key = quoted?.replace(/\\(["\\])/g, '$1'), back, index } = groups;
  const wildcard = WILDCARDS.find((name) => groups[name]);
  if (wildcard || key !== undefined) return wildcard ?? { key };
  if (index) return { index: Number(index) };
  // DuckDB reads the first element at `[#-0]`, but adds one at the end.
  return Number(back) > 0 ? { index: -Number(back) } : { index: back ? 0 : NO_INDEX, isEnd: true };
}

function pointerStep(token: string): Step {
  if (/~(?![01])/.test(token)) return {};
  const key = token.replaceAll('~1', '/').replaceAll('~0', '~');
  return { key, index: /^(0|[1-9]\d*)$/.test(key) ? Number(key) : undefined, isEnd: key === '-' };
}

export function parsePath(path: WrittenPath, code: ErrorCode): (Step | Wildcard)[] {
  if (typeof path !== 'string') return [{ index: Number(path) }];
  if (path[0] === '/') return path.split('/').slice(1).map(pointerStep);
  // DuckDB reads a bare path with a quote in it as a pointer.
  if (path[0] !== '$' && path.includes('"')) return path.split('/').map(pointerStep);
  if (path[0] !== '$') return path ? [{ key: path }] : [];
  const steps: (Step | Wildcard)[] = [];
  for (let at = 1; at < path.length; at = STEP.lastIndex) {
    STEP.lastIndex = at;
    const groups = STEP.exec(path)?.groups;
    if (!groups) {
      const [whole, rest] = [path, path.slice(at)].map((text) => describeValue(VARCHAR, text));
      throw new MorselError(code, `The JSON path ${whole} is malformed at ${rest}`);
    }
    steps.push(stepOf(groups));
  }
  return steps;
}

export function isWildcard(step: Step | Wildcard): step is Wildcard {
  return typeof step === 'string';
}

/** The steps to one value. */
export function plainSteps(path: WrittenPath, code: ErrorCode = 'CONVERSION'): Step[] {
  const steps = parsePath(path, code);
  if (!steps.some(isWildcard)) return steps as Step[];
  const problem = 'has a wildcard, which only a function that extracts takes, and only in one literal path';
  throw new MorselError(code, `The JSON path ${describeValue(VARCHAR, String(path))} ${problem}`);
}

/** A key as a step of a JSONPath. */
export function keyStep(key: string): string {
  return `."${key.replace(/["\\]/g, '\\$&')}"`;
}
