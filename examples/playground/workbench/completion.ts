import {
  acceptCompletion,
  autocompletion,
  completeFromList,
  ifNotIn,
  moveCompletionSelection,
  selectedCompletion,
} from '@codemirror/autocomplete';
import { PostgreSQL, sql } from '@codemirror/lang-sql';
import { type Extension, Prec } from '@codemirror/state';
import { type EditorView, keymap } from '@codemirror/view';
import { quoted } from './sql-text.js';
import type { Table } from './tables.js';

function acceptChosenOrFirst(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

/** The list opens with nothing chosen, so Enter starts a line unless an arrow key has chosen something. Tab accepts. */
export const COMPLETION_KEYS: Extension = [
  autocompletion({ selectOnOpen: false }),
  Prec.highest(keymap.of([{ key: 'Tab', run: acceptChosenOrFirst }])),
];

/** The language, with completion of these tables and their columns. */
export function sqlFor(tables: readonly Table[]): Extension {
  const paths = tables.flatMap(({ schema, name, columns }) =>
    [`${schema}.${name}`, name].map((path) => [path, columns.map((column) => column.name)]),
  );
  const names = new Set(tables.flatMap(({ columns }) => columns.map(({ name }) => name)));
  const options = [...names].map((label) => ({
    label,
    apply: /^[a-z_]\w*$/i.test(label) ? label : quoted(label),
    type: 'property',
    boost: 1,
  }));
  const quiet = ['String', 'QuotedIdentifier', 'LineComment', 'BlockComment', 'CompositeIdentifier'];
  return [
    // Of two tables with one name the first wins, as that of `main` does in SQL.
    sql({ dialect: PostgreSQL, schema: Object.fromEntries(paths.reverse()), upperCaseKeywords: true }),
    PostgreSQL.language.data.of({ autocomplete: ifNotIn(quiet, completeFromList(options)) }),
  ];
}
