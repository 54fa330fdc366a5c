import { BUILT_INS, type FunctionEntry } from '../../../functions/catalog.js';
import type { Expression, Query } from '../../../sql/ast.js';
import { MAIN_SCHEMA } from '../../../storage/names.js';
import { type SqlType, typeText } from '../../../types/sql-type.js';
import type { PlanContext } from '../../plan-context.js';
import { rare } from '../../rare.js';
import { showsTextOf } from './disclosure.js';
import type { ListedRow } from './listing.js';
import { definitionsOf, oidOf, placeIn, SYSTEM_DATABASE } from './objects.js';
import { expressionText, queryText } from './query-text.js';

interface Signature {
  readonly types: readonly string[];
  readonly names?: readonly string[];
  /** The result's type is not known where it follows from the arguments. */
  readonly result?: SqlType | ((...args: never[]) => unknown);
  readonly isVariadic?: boolean;
}

function signaturesOf(entry: FunctionEntry): Signature[] {
  switch (entry.kind) {
    case 'scalar':
      return entry.overloads.map(({ parameters, result, returns, isVariadic }) => ({
        types: parameters,
        result: returns ?? result,
        isVariadic,
      }));
    case 'aggregate':
      return entry.overloads.map(({ parameters, returns, finish }) => ({
        types: parameters.map(({ text }) => text),
        result: finish ?? returns,
      }));
    case 'window': {
      const parameters = entry.listed?.split(', ').map((parameter) => parameter.split(' ')) ?? [];
      const [names, types] = [0, 1].map((part) => parameters.map((parameter) => parameter[part]));
      return [{ names, types, result: entry.overloads[0].type }];
    }
    default:
      return entry.signatures.map((signature) => ({ types: signature ? signature.split(/, (?![^(]*\))/) : [] }));
  }
}

function builtInRows(context: PlanContext): ListedRow[] {
  const place = placeIn(context, SYSTEM_DATABASE, MAIN_SCHEMA);
  // A name with a space is one that only the planner calls. An aggregate is listed as that, though it has a window form.
  const { functions } = context.request;
  const callable = [
    ...functions.entries().filter(([, { kind }]) => kind !== 'table'),
    ...context.tableFunctions.entries().filter(([, { kind }]) => kind === 'table'),
  ].filter(([name, { kind }]) => !name.includes(' ') && !(kind === 'window' && functions.find('aggregate', name)));
  return callable.flatMap(([name, entry]) => {
    const { kind, names, doc } = entry;
    const isVolatile = kind === 'scalar' && entry.isVolatile === true;
    const stability = { has_side_effects: isVolatile, stability: isVolatile ? 'VOLATILE' : 'CONSISTENT' };
    return signaturesOf(entry).map(({ types, names: given, result, isVariadic }) => ({
      ...place,
      ...(kind === 'table' ? {} : stability),
      function_name: name,
      function_oid: oidOf(context, `${kind} function ${name}`),
      function_type: kind === 'step' ? 'scalar' : kind,
      alias_of: name === names[0] ? undefined : names[0],
      description: doc?.summary,
      examples: doc ? [doc.example] : [],
      return_type: typeof result === 'object' ? typeText(result) : kind === 'table' ? undefined : 'ANY',
      parameters: given ?? types.map((_, position) => `col${position}`),
      parameter_types: types,
      varargs: isVariadic ? (types.at(-1) ?? 'ANY') : undefined,
      internal: BUILT_INS.find(kind, name) === entry,
    }));
  });
}

function macroRows(context: PlanContext): ListedRow[] {
  return definitionsOf(context, 'macro', 'table macro').flatMap(({ place, name, oid, comment, definition }) =>
    definition.overloads.map(({ parameters, body, text }) => ({
      ...place,
      function_name: name,
      function_oid: oid,
      function_type: definition.kind.replace(' ', '_'),
      comment,
      examples: [],
      parameters: parameters.map((parameter) => parameter.name.text),
      parameter_types: parameters.map(({ type }) => type && typeText(type)),
      macro_definition: showsTextOf(context, definition)
        ? ((definition.kind === 'macro' ? expressionText(body as Expression) : queryText(body as Query)) ?? text)
        : undefined,
    })),
  );
}

/** A row for each overload under each name. */
export function functionRows(context: PlanContext): ListedRow[] {
  // Many functions join the catalog only when their part loads.
  if (!rare(context)) return [];
  return [...builtInRows(context), ...macroRows(context)].map((row) => ({ ...row, categories: [] }));
}
