import type { CallOptions } from 'morseldb';
import { byId, element, showEngine } from '../page.js';
import { CANNOT_WRITE, cancel, explain, perform, revealOutput, setStatus } from './activity.js';
import { confirmLoss } from './dialogs.js';
import { download } from './download.js';
import { acceptFiles } from './file-input.js';
import { chooseFromHistory } from './history-dialog.js';
import { type Loaded, loadFiles } from './load-files.js';
import { loadSample } from './load-sample.js';
import { addShortcuts, ignoreRepeatedPresses } from './presses.js';
import { QueryPane } from './query-pane.js';
import { reportFiles } from './reports.js';
import { SAMPLES, type Sample } from './samples.js';
import { forgetAll, loadDraft } from './saved.js';
import { isDatabaseFile, PATH } from './stored-file.js';
import { drawTable, listTables, selectAll, type Table } from './tables.js';
import { Workspace } from './workspace.js';

type Work = (options: CallOptions) => Promise<void>;

/** The page: what each of its controls does. */
export class Workbench {
  private readonly pane = new QueryPane();
  private readonly workspace = new Workspace({
    onNotice: (text) => Object.assign(byId('notice'), { textContent: text, hidden: !text, className: '' }),
    onTurn: () => this.perform(() => this.takeOver()),
  });
  private listed = '';

  async start(): Promise<void> {
    await this.workspace.open();
    this.connectControls();
    if (!this.workspace.isReadOnly) this.pane.warnIfInterrupted();
    // The saved query is not run, since it may be a write.
    if (loadDraft() !== undefined || this.workspace.isReadOnly) await this.perform(async () => setStatus('Ready'));
    else await this.perform((options) => this.openSample(SAMPLES[0], options));
  }

  private connectControls(): void {
    ignoreRepeatedPresses();
    addShortcuts({ run: () => this.runEditor(), cancel, hasPopup: () => this.pane.editor.hasPopup });
    acceptFiles((files) => this.perform((options) => this.openFiles(files, options)));
    byId('run').onclick = () => this.runEditor();
    byId('cancel').onclick = cancel;
    byId('history').onclick = () => this.showHistory();
    byId('save').onclick = () =>
      perform(async ({ signal }) => download(PATH, await this.workspace.db.save({ signal })));
    byId('clear').onclick = () => this.clearEverything();
    for (const sample of SAMPLES) {
      const button = element('button', {}, element('b', {}, sample.title), sample.note);
      button.onclick = () => this.perform((options) => this.openSample(sample, options));
      byId('samples').append(element('li', {}, button));
    }
    byId('main').inert = false;
  }

  /** Whether the work succeeds or not, it may have changed the tables. */
  private perform(work: Work): Promise<void> {
    return perform((options) => work(options).finally(() => this.showTables()));
  }

  private async showTables(): Promise<void> {
    const { db, isReadOnly } = this.workspace;
    const tables = await listTables(db);
    byId<HTMLButtonElement>('clear').disabled = isReadOnly;
    await showEngine(db);
    // To draw the same list again would lose the focus, and open what the user has folded.
    if (JSON.stringify(tables) === this.listed) return;
    this.listed = JSON.stringify(tables);
    const show = (table: Table): void => void this.perform((options) => this.writeAndRun(selectAll(table), options));
    byId('tables').replaceChildren(...tables.map((table) => drawTable(table, show)));
    this.pane.editor.tables = tables;
  }

  /** A press that comes before the last one has been answered does nothing. */
  private async runEditor(): Promise<void> {
    const button = byId('run');
    if (button.ariaDisabled === 'true') return;
    button.ariaDisabled = 'true';
    reportFiles([]);
    const { text } = this.pane.editor;
    await this.perform((options) => this.pane.run(this.workspace.db, text, options));
    button.ariaDisabled = 'false';
  }

  private writeAndRun(sql: string, options: CallOptions): Promise<void> {
    this.pane.write(sql);
    return this.pane.run(this.workspace.db, sql, options);
  }

  private async showHistory(): Promise<void> {
    const sql = await chooseFromHistory();
    if (sql === undefined) return;
    this.pane.write(sql);
    this.pane.editor.focus();
  }

  private async openSample(sample: Sample, options: CallOptions): Promise<void> {
    setStatus(`Loading ${sample.title}…`);
    reportFiles([]);
    revealOutput();
    await this.writeAndRun(await loadSample(this.workspace.db, sample, options), options);
  }

  private async openFiles(files: readonly File[], options: CallOptions): Promise<void> {
    revealOutput();
    const all: Loaded[] = [];
    const others: File[] = [];
    // A database comes first, or it would replace the tables of the files beside it.
    for (const file of files) {
      if (await isDatabaseFile(file)) all.push(await this.openDatabase(file, options));
      else others.push(file);
    }
    all.push(...(await loadFiles(this.workspace.db, others, options)));
    reportFiles(all);
    options.signal?.throwIfAborted();
    const last = all.findLast(({ table }) => table)?.table;
    const table = (await listTables(this.workspace.db)).find(({ schema, name }) => schema === 'main' && name === last);
    if (table) await this.writeAndRun(selectAll(table), options);
    else setStatus(all.some(({ error }) => error) ? 'Failed' : 'Ready');
  }

  private async openDatabase(file: File, { signal }: CallOptions): Promise<Loaded> {
    try {
      if (this.workspace.isReadOnly) throw new Error(CANNOT_WRITE);
      const text = `Every table here gives way to those of ${file.name}. The query and the history stay.`;
      if (!(await confirmLoss('Replace the database?', text, 'Replace'))) return { file, text: 'Not opened' };
      setStatus(`Opening ${file.name}…`);
      this.pane.clearOutput();
      await this.workspace.replace(file, signal);
      return { file, text: 'Opened as the database' };
    } catch (error) {
      return { file, error, text: `Not opened: ${signal?.aborted ? 'cancelled' : explain(error)}` };
    }
  }

  private async takeOver(): Promise<void> {
    this.pane.clearOutput();
    await this.workspace.takeOver();
    setStatus('This tab can now write');
  }

  private async clearEverything(): Promise<void> {
    const text = 'This removes every table, the query and the history from this browser. It cannot be undone.';
    if (!(await confirmLoss('Clear everything?', text, 'Clear everything'))) return;
    cancel();
    await this.perform(async () => {
      this.pane.clearOutput();
      reportFiles([]);
      await this.workspace.clear();
      this.pane.editor.text = '';
      forgetAll();
      setStatus('Everything is cleared');
    });
  }
}
