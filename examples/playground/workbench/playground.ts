import { type CallOptions, MorselError, open } from 'morseldb';
import { Grid } from '../grid.js';
import { byId, counted, duration, element, fetchSample, showEngine } from '../page.js';
import { cancel, perform, setStatus } from './activity.js';
import { Editor } from './editor.js';
import { drawPipelines } from './pipelines.js';
import { SAMPLES, type Sample } from './samples.js';
import { describeTables, drawTable, freeTableName, hasTable, loadTable, quoted } from './tables.js';

const editor = new Editor(byId('editor'));
const grid = new Grid(byId('grid'));
const db = await open();

async function showTables(): Promise<void> {
  const tables = await describeTables(db);
  byId('tables').replaceChildren(...tables.map(drawTable));
  editor.schema = Object.fromEntries(tables.map(([name, columns]) => [name, columns.map(([column]) => column)]));
  await showEngine(db);
}

/** A snapshot refuses writes, so nothing is ever written a second time. */
async function showPipelines(statement: string, options: CallOptions): Promise<void> {
  const snapshot = db.snapshot();
  try {
    const [{ plan }] = await snapshot.rows<{ plan: string }>(
      `EXPLAIN (ANALYZE, FORMAT JSON) ${statement}`,
      [],
      options,
    );
    byId('pipelines').replaceChildren(...drawPipelines(JSON.parse(plan).pipelines));
  } catch {
    const reason = options.signal?.aborted ? 'The timed run was cancelled.' : 'Only queries are run a second time.';
    byId('pipelines').replaceChildren(element('p', {}, reason));
  } finally {
    snapshot.close();
  }
}

async function runQuery(options: CallOptions): Promise<void> {
  const { text, lastStatement } = editor;
  editor.mark();
  grid.show();
  byId('pipelines').replaceChildren();
  setStatus('Running…');
  try {
    const start = performance.now();
    const { columns, rows } = await db.run<unknown[]>(text, [], {
      ...options,
      rowMode: 'array',
      timestamps: 'string',
      decimals: 'string',
    });
    const outcome = columns.length > 0 ? counted(rows.length, 'row') : 'Done';
    setStatus(`${outcome} in ${duration(performance.now() - start)}`);
    await grid.show({
      columns,
      rowCount: rows.length,
      read: async (start, count) =>
        rows.slice(start, start + count).map((row) => row.map((value) => (value === null ? null : String(value)))),
    });
    await showPipelines(lastStatement, options);
  } catch (error) {
    if (error instanceof MorselError && editor.text === text) editor.mark(error);
    throw error;
  } finally {
    await showTables();
  }
}

function openSample({ tables, sql }: Sample): Promise<void> {
  return perform(async (options) => {
    editor.text = sql;
    for (const [table, name] of Object.entries(tables)) {
      if (await hasTable(db, table)) continue;
      setStatus(`Loading ${name}…`);
      await loadTable(db, table, new File([await fetchSample(name, options.signal)], name), options);
    }
    await runQuery(options);
  });
}

function openFiles(files: readonly File[]): Promise<void> {
  return perform(async (options) => {
    for (const file of files) {
      setStatus(`Loading ${file.name}…`);
      const table = await freeTableName(db, file.name);
      await loadTable(db, table, file, options);
      editor.text = `SELECT *\nFROM ${quoted(table)}`;
      await showTables();
    }
    await runQuery(options);
  });
}

for (const sample of SAMPLES) {
  const button = element('button', { onclick: () => openSample(sample) }, element('b', {}, sample.title), sample.note);
  byId('samples').append(element('li', {}, button));
}

const picker = byId<HTMLInputElement>('file');
byId('choose').onclick = () => picker.click();
picker.onchange = () => {
  if (picker.files?.length) openFiles([...picker.files]);
  picker.value = '';
};
byId('run').onclick = () => perform(runQuery);
byId('cancel').onclick = cancel;
document.onkeydown = ({ key, ctrlKey, metaKey }) => {
  if (key === 'Enter' && (ctrlKey || metaKey)) perform(runQuery);
  if (key === 'Escape') cancel();
};

// Caught on the way down, or the editor would paste the file's text.
for (const type of ['dragover', 'dragleave', 'drop'] as const) {
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle('dragging', type === 'dragover');
    if (type === 'drop') openFiles([...event.dataTransfer.files]);
  };
  document.addEventListener(type, onDrag, { capture: true });
}

await openSample(SAMPLES[0]);
