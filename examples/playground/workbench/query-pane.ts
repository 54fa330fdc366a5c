import type { CallOptions, Database } from 'morseldb';
import { byId } from '../page.js';
import { explain, revealOutput, setStatus } from './activity.js';
import { Editor } from './editor.js';
import { summaryOf, warningOf } from './outcome-text.js';
import { reportWrites } from './reports.js';
import { ResultView } from './result-view.js';
import { addToHistory, loadDraft, loadHistory, saveDraft } from './saved.js';
import { type Failure, type Outcome, runScript } from './script.js';
import { mayWrite, splitScript } from './steps.js';

/** A script has this outcome in the history while it runs, and keeps it if the page is closed meanwhile. */
const UNFINISHED = 'Did not finish';

/** The editor and what its SQL gave. */
export class QueryPane {
  readonly editor = new Editor(byId('editor'), loadDraft() ?? '', (text) => {
    byId('unsaved').hidden = saveDraft(text);
  });
  private readonly view = new ResultView();

  /** Puts SQL in the editor. What was typed there and never run goes into the history. */
  write(sql: string): void {
    const { text } = this.editor;
    if (text.trim() && text !== sql && !loadHistory().some((entry) => entry.sql === text))
      addToHistory(text, 'Not run');
    this.editor.text = sql;
  }

  warnIfInterrupted(): void {
    const [last] = loadHistory();
    if (last?.outcome === UNFINISHED && splitScript(last.sql).some(mayWrite))
      reportWrites('The page was closed while the last script ran. Some or all of its writes may stand.');
  }

  /** A result holds on to its version of the database, so this comes before that is closed. */
  clearOutput(): void {
    this.view.clear();
    this.editor.tidy();
    reportWrites();
  }

  async run(db: Database, script: string, options: CallOptions): Promise<void> {
    this.clearOutput();
    if (!script.trim()) return setStatus('There is nothing to run');
    addToHistory(script, UNFINISHED);
    setStatus('Running…');
    revealOutput();
    const start = performance.now();
    const outcome = await runScript(db, script, options);
    if (outcome.failure) {
      addToHistory(script, options.signal?.aborted ? 'Cancelled' : 'Failed');
      this.showStop(script, outcome, outcome.failure);
      throw outcome.failure.error;
    }
    const summary = summaryOf(outcome, performance.now() - start);
    addToHistory(script, summary);
    setStatus(summary);
    if (outcome.result) await this.view.show(outcome.result);
  }

  private showStop(script: string, outcome: Outcome, { error, at }: Failure): void {
    if (at !== undefined && this.editor.text === script) this.editor.mark(at, explain(error).split('\n')[0]);
    const ran = script.slice(0, outcome.steps[outcome.finished - 1]?.to);
    reportWrites(warningOf(outcome), () => this.commentOut(ran));
  }

  private commentOut(ran: string): void {
    const { text } = this.editor;
    if (!text.startsWith(ran)) {
      reportWrites('The statements that ran have been edited, so take them out by hand.');
      return;
    }
    this.editor.text = `${ran.replace(/^/gm, '-- ')}\n${text.slice(ran.length).trimStart()}`;
    reportWrites();
    this.editor.focus();
  }
}
