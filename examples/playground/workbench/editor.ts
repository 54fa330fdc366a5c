import { closeCompletion } from '@codemirror/autocomplete';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { Compartment } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { basicSetup } from 'codemirror';
import { COMPLETION_KEYS, sqlFor } from './completion.js';
import type { Table } from './tables.js';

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

/** The SQL editor. Tab leaves it, as it does any other field, unless a list of completions is open. */
export class Editor {
  private readonly view: EditorView;
  private readonly language = new Compartment();

  constructor(parent: HTMLElement, doc: string, onChange: (text: string) => void) {
    const extensions = [
      COMPLETION_KEYS,
      basicSetup,
      THEME,
      syntaxHighlighting(COLORS),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'SQL' }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onChange(this.text)),
      this.language.of(sqlFor([])),
    ];
    this.view = new EditorView({ parent, doc, extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Undo brings the earlier text back. */
  set text(insert: string) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  set tables(tables: readonly Table[]) {
    this.view.dispatch({ effects: this.language.reconfigure(sqlFor(tables)) });
  }

  /** Whether it shows a list of completions or its search panel. */
  get hasPopup(): boolean {
    return this.view.hasFocus
      ? this.view.dom.querySelector('.cm-tooltip-autocomplete, .cm-panel') !== null
      : this.view.dom.contains(document.activeElement);
  }

  focus(): void {
    this.view.focus();
  }

  /** Closes the list of completions, and takes away the mark of an error. */
  tidy(): void {
    closeCompletion(this.view);
    this.view.dispatch(setDiagnostics(this.view.state, []));
  }

  /** Marks the word at an offset as wrong. */
  mark(from: number, message: string): void {
    const { state } = this.view;
    const to = Math.max(state.wordAt(from)?.to ?? 0, Math.min(from + 1, state.doc.lineAt(from).to));
    const diagnostics = setDiagnostics(state, [{ from, to, severity: 'error', message }]);
    this.view.dispatch(diagnostics, { effects: EditorView.scrollIntoView(from) });
  }
}
