import type { Database } from 'morseldb';
import { Grid } from '../grid.js';
import { counted, element } from '../page.js';
import { explain } from './activity.js';
import { closingButton, createDialog, showDialog } from './dialogs.js';
import { fileQuery, type OptionValue, optionsNamedBy, type ReadOptions } from './read-options.js';
import { Result } from './result.js';

const PREVIEW_ROWS = 100;

function labelOf(value: OptionValue): string {
  return { '': 'none', '\t': 'tab' }[`${value}`] ?? `${value}`;
}

/** Asks how to read a file that failed. Each error adds the options that it names, and each choice gets a preview. */
export class OptionsDialog {
  private readonly chosen = new Map<string, OptionValue>();
  private readonly offered = new Set<string>();
  private readonly fields = element('div', { className: 'fields' });
  private readonly note = element('p', { role: 'status' });
  private readonly viewport = element('div', { id: 'preview', ariaLabel: 'Preview' });
  private readonly grid = new Grid(this.viewport);
  private readonly load = closingButton('Load', 'load', 'primary');
  private preview?: Result;
  private reading = new AbortController();
  private queue = Promise.resolve();

  constructor(
    private readonly db: Database,
    private readonly file: string,
    private readonly likelyEncoding: string,
  ) {}

  /** Resolves to the options, or to nothing if the user gives up. It may be asked again, and remembers the choices. */
  async ask(error: unknown): Promise<ReadOptions | undefined> {
    const content = [element('p', { className: 'detail' }, explain(error)), this.fields, this.note, this.viewport];
    const dialog = createDialog(
      `How should ${this.file} be read?`,
      content,
      closingButton('Skip this file'),
      this.load,
    );
    this.offer(error);
    this.refresh();
    const answer = await showDialog(dialog);
    this.reading.abort();
    await this.queue;
    this.clearPreview();
    return answer === 'load' ? new Map(this.chosen) : undefined;
  }

  /** Gives whether it made a choice. It tries an encoding, since a wrong one shows. The rest could change values unseen. */
  private offer(error: unknown): boolean {
    const fresh = [...optionsNamedBy(error)].filter(([name]) => !this.offered.has(name));
    for (const [name, values] of fresh) {
      this.offered.add(name);
      if (name === 'encoding') this.chosen.set(name, this.likelyEncoding);
      this.fields.append(this.drawField(name, values));
    }
    return fresh.some(([name]) => this.chosen.has(name));
  }

  private drawField(name: string, values: readonly OptionValue[]): HTMLElement {
    const choices = values.map((value) =>
      element('option', { selected: value === this.chosen.get(name) }, labelOf(value)),
    );
    const select = element('select', { ariaLabel: name }, element('option', {}, 'not set'), ...choices);
    select.onchange = () => {
      if (select.selectedIndex === 0) this.chosen.delete(name);
      else this.chosen.set(name, values[select.selectedIndex - 1]);
      this.refresh();
    };
    return element('label', {}, name, select);
  }

  private clearPreview(): void {
    this.grid.show();
    this.preview?.close();
    this.preview = undefined;
  }

  private refresh(): void {
    this.reading.abort();
    this.reading = new AbortController();
    const { signal } = this.reading;
    this.load.disabled = true;
    Object.assign(this.note, { className: '', textContent: 'Reading…' });
    this.queue = this.queue.then(() => this.showPreview(signal));
  }

  private async showPreview(signal: AbortSignal): Promise<void> {
    this.clearPreview();
    if (this.chosen.size === 0) return this.note.replaceChildren('Make a choice to see a preview.');
    try {
      const { sql, parameters } = fileQuery(this.file, this.chosen);
      this.preview = await Result.ofQuery(this.db, `${sql} LIMIT ${PREVIEW_ROWS}`, parameters, { signal });
      const loss = this.chosen.has('ignore_errors') ? await this.describeLoss(signal) : '';
      await this.grid.show(this.preview.rows);
      signal.throwIfAborted();
      const { rowCount } = this.preview.rows;
      this.note.textContent = `${rowCount < PREVIEW_ROWS ? 'It has' : 'The first'} ${counted(rowCount, 'row')}.${loss}`;
      this.load.disabled = false;
    } catch (error) {
      if (signal.aborted) return;
      Object.assign(this.note, { className: 'problem', textContent: explain(error) });
      if (this.offer(error)) this.refresh();
    }
  }

  private async describeLoss(signal: AbortSignal): Promise<string> {
    const { sql, parameters } = fileQuery(this.file, new Map([...this.chosen, ['rejects', true]]));
    const [{ count }] = await this.db.rows<{ count: number }>(`SELECT count(*) AS count ${sql}`, parameters, {
      signal,
    });
    return ` That leaves out ${counted(count, 'line')} of the file.`;
  }
}
