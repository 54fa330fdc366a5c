import { castTo } from '../../../expr/coercion.js';
import { coalesce } from '../../../expr/conditions.js';
import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import { BOOLEAN, VARCHAR } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { failingOnHost, onHost, refuse } from '../on-host.js';
import { LENIENT, type ScalarFunction, type ScalarOverload, scalar } from '../scalar-function.js';

const FALSE = constantExpr(0, BOOLEAN);
const BOTH = constantExpr('both_slash', VARCHAR);
/** What no `..` can leave: a scheme with its host, or a first slash. */
const ROOT = /^(?:[a-z][\w+.-]*:\/\/[^/]*\/?|(?:file:)?\/)/i;

function partsOf(path: string, separator: string): string[] {
  return path.split(
    separator === 'backslash' ? '\\' : separator === 'system' || separator === 'forward_slash' ? '/' : /[/\\]/,
  );
}

function topDirectory(path: string, separator: string): string {
  const parts = partsOf(path, separator);
  return parts.length > 1 ? parts[0] || path[0] : '';
}

function directory(path: string, separator: string): string {
  const parts = partsOf(path, separator);
  return parts.length > 1 ? path.slice(0, path.length === 1 ? 1 : -1 - parts[parts.length - 1].length) : '';
}

function fileName(path: string, dropsExtension: number, separator: string): string {
  const name = partsOf(path, separator).pop() as string;
  return dropsExtension && name.includes('.') ? name.slice(0, name.lastIndexOf('.')) : name;
}

function normalized(path: string): string {
  const [root = ''] = ROOT.exec(path) ?? [];
  const kept: string[] = [];
  for (const part of path.slice(root.length).split('/')) {
    if (part === '' || part === '.') continue;
    if (part === '..' && kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (part !== '..' || !root) kept.push(part);
  }
  return (root && !root.endsWith('/') ? `${root}/` : root) + kept.join('/') || '.';
}

function joinTwo(base: string, next: string): string {
  const prefix = base.endsWith('/') ? base : `${base}/`;
  if (!ROOT.test(next)) return normalized(prefix + next);
  return `${normalized(next)}/`.startsWith(prefix)
    ? normalized(next)
    : refuse('an absolute path lies outside the one before it');
}

/** An option that is left out or NULL takes its default. */
function withOptions<Args extends unknown[]>(
  defaults: readonly Expr[],
  compute: (...args: Args) => string,
): ScalarOverload[] {
  const bind = ([path, ...given]: readonly Expr[], name: string): Expr => {
    const options = defaults.map((fallback) =>
      coalesce([...given.filter(({ type }) => type.name === fallback.type.name), fallback]),
    );
    return callExpr(name, VARCHAR, [path, ...options]);
  };
  const all = defaults.map(({ type }) => type.name);
  const fewer = all.length > 1 ? [[], ...[...all, 'NULL' as const].map((option) => [option])] : [[]];
  return [
    ...fewer.map((options): ScalarOverload => ({ parameters: ['VARCHAR', ...options], result: bind })),
    onHost(['VARCHAR', ...all], bind, compute),
  ];
}

export const PATHS: readonly ScalarFunction[] = [
  scalar(
    'parse_dirname',
    doc(
      'The top directory of a path. A last argument names the separator, as for `parse_path`.',
      "parse_dirname('data/2024/a.csv')",
    ),
    withOptions([BOTH], topDirectory),
    LENIENT,
  ),
  scalar(
    'parse_dirpath',
    doc('A path without its last part.', "parse_dirpath('data/2024/a.csv')"),
    withOptions([BOTH], directory),
    LENIENT,
  ),
  scalar(
    'parse_filename',
    doc('The last part of a path, and with `true` without its extension.', "parse_filename('data/2024/a.csv', true)"),
    withOptions([FALSE, BOTH], fileName),
    LENIENT,
  ),
  scalar(
    'path_join',
    doc('Joins paths with `/`, and resolves `.` and `..`.', "path_join('data/2024', '../2025', 'a.csv')"),
    [
      {
        ...failingOnHost(
          ['VARCHAR'],
          (args, name) =>
            callExpr(
              name,
              VARCHAR,
              args.map((arg) => castTo(arg, VARCHAR)),
            ),
          (first: string, ...others: string[]) => others.reduce(joinTwo, normalized(first)),
        ),
        isVariadic: true,
      },
    ],
  ),
];
