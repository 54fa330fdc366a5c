import { Grid, type Position } from '../grid.js';
import { byId, counted, element } from '../page.js';
import { perform, showError } from './activity.js';
import { download, FORMATS } from './download.js';
import { drawPipelines } from './pipelines.js';
import { showProfiles } from './profile-view.js';
import type { Result } from './result.js';
import { copyButton, drawText, showValue } from './value-view.js';

/** The result on screen, with its profiles, pipelines and downloads. It closes each result when it is done with it. */
export class ResultView {
  private result?: Result;
  private stopProfiles?: () => void;
  private readonly grid = new Grid(byId('grid'), {
    onOpen: (at) => this.open(at).catch(showError),
    onError: showError,
  });

  constructor() {
    for (const label of Object.keys(FORMATS)) {
      const properties = { ariaLabel: `Download as ${label}`, onclick: () => this.download(label) };
      byId('downloads').append(element('button', properties, label));
    }
  }

  clear(): void {
    this.stopProfiles?.();
    this.grid.show();
    this.result?.close();
    this.result = undefined;
    byId('result').hidden = true;
    byId('pipelines').replaceChildren();
  }

  async show(result: Result): Promise<void> {
    this.clear();
    this.result = result;
    const { rows, pipelines } = result;
    // A lone value of several lines, such as a plan, is shown whole.
    const isLone = rows.rowCount === 1 && rows.columns.length === 1;
    const text = isLone ? (await result.valueAt({ row: 0, column: 0 })).text : null;
    const isText = text?.includes('\n') ?? false;
    byId('text').replaceChildren(...(text && isText ? [drawText(text), copyButton(text)] : []));
    byId('size').textContent = `${counted(rows.rowCount, 'row')}, ${counted(rows.columns.length, 'column')}`;
    byId('grid').hidden = isText;
    byId('result').hidden = false;
    byId('pipelines').replaceChildren(...(pipelines ? drawPipelines(pipelines) : []));
    const drawn = this.grid.show(rows);
    if (rows.rowCount > 1) this.stopProfiles = showProfiles(result, this.grid.headings, byId('grid'));
    await drawn;
  }

  private async open(position: Position): Promise<void> {
    if (this.result) await showValue(await this.result.valueAt(position), position.row);
  }

  private download(label: string): void {
    const { result } = this;
    perform(async ({ signal }) => {
      if (!result || result !== this.result) return;
      const options = FORMATS[label];
      download(`result.${options.format}`, await result.snapshot.export(result.sql, [], { ...options, signal }));
    });
  }
}
