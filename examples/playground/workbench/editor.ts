import { PostgreSQL, sql } from '@codemirror/lang-sql';
import { ensureSyntaxTree, HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { Compartment, type Extension, Prec } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { basicSetup } from 'codemirror';
import type { MorselError } from 'morseldb';

const COLORS = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--third)' },
  { tag: tags.string, color: 'var(--second)' },
  { tag: [tags.number, tags.bool, tags.null, tags.typeName], color: 'var(--accent)' },
  { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
]);

const THEME = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none', boxShadow: 'inset 2px 0 var(--third)' },
  '.cm-scroller': { font: '13px/1.6 var(--mono)', fontVariantLigatures: 'none' },
  '.cm-content': { padding: '12px 0', outline: 'none' },
  '.cm-gutters': { paddingLeft: '8px', border: 'none', color: 'var(--muted)', background: 'none' },
  '.cm-activeLine, .cm-activeLineGutter': { background: 'none' },
  '.cm-cursor': { borderColor: 'var(--text)' },
  '.cm-selectionLayer .cm-selectionBackground': { background: 'var(--accent-soft) !important' },
  '.cm-tooltip, .cm-panels': { border: '1px solid var(--line)', color: 'inherit', background: 'var(--panel)' },
});

function language(schema: Record<string, string[]>): Extension {
  return sql({ dialect: PostgreSQL, schema, upperCaseKeywords: true });
}

/** The SQL editor. Tab leaves it, as it does any other field. */
export class Editor {
  private readonly view: EditorView;
  private readonly language = new Compartment();

  constructor(parent: HTMLElement) {
    const extensions = [
      basicSetup,
      THEME,
      syntaxHighlighting(COLORS),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'SQL' }),
      this.language.of(language({})),
      // The page runs the query on this key, so it must not also add a line.
      Prec.highest(
        keymap.of([
          { key: 'Ctrl-Enter', run: () => true },
          { key: 'Meta-Enter', run: () => true },
        ]),
      ),
    ];
    this.view = new EditorView({ parent, extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Undo brings the earlier text back. */
  set text(insert: string) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  get lastStatement(): string {
    const { state } = this.view;
    const last = ensureSyntaxTree(state, state.doc.length)?.topNode.getChildren('Statement').at(-1);
    return state.sliceDoc(last?.from, last?.to);
  }

  /** The columns of each table, for completion. */
  set schema(schema: Record<string, string[]>) {
    this.view.dispatch({ effects: this.language.reconfigure(language(schema)) });
  }

  /** Marks the word at the error's position, or clears the mark. */
  mark(error?: MorselError): void {
    const { state } = this.view;
    // Only an error in the SQL ends with an excerpt of it. The line of any other is a file's.
    if (!error?.line || !error.column || !error.message.endsWith('^')) {
      this.view.dispatch(setDiagnostics(state, []));
      return;
    }
    const line = state.doc.line(error.line);
    const from = line.from + [...line.text].slice(0, error.column - 1).join('').length;
    const to = Math.max(state.wordAt(from)?.to ?? 0, Math.min(from + 1, line.to));
    const message = error.message.split('\n')[0];
    this.view.dispatch(setDiagnostics(state, [{ from, to, severity: 'error', message }]));
  }
}
