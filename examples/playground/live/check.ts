import type { Database } from 'morseldb';
import { counted, duration } from '../page.js';
import type { Panel, Row } from './panel.js';

export interface Verdict {
  readonly isRight: boolean;
  readonly text: string;
}

function differencesOf(panel: Panel, rows: readonly Row[]): string[] {
  const { shown, spec } = panel;
  if (shown.length !== rows.length)
    return [`${spec.title} shows ${counted(shown.length, 'row')}, and the query gives ${rows.length}`];
  return rows.flatMap((row, at) =>
    panel.textsOf(row).flatMap((text, column) => {
      const place = `${spec.title}, row ${at + 1}, “${spec.columns[column].name}”`;
      return text === shown[at][column] ? [] : `${place} shows ${shown[at][column]}, and the query gives ${text}`;
    }),
  );
}

/** Runs each panel's query over the whole tables, and compares it with the text on screen. Nothing may write meanwhile. */
export async function check(db: Database, panels: readonly Panel[]): Promise<Verdict> {
  const began = performance.now();
  const results = await Promise.all(panels.map(({ spec }) => db.rows<Row>(spec.sql)));
  const took = duration(performance.now() - began);
  const differences = panels.flatMap((panel, at) => differencesOf(panel, results[at]));
  if (differences.length > 0)
    return { isRight: false, text: `The check found ${counted(differences.length, 'difference')}. ${differences[0]}.` };
  const figures = panels.flatMap(({ shown }) => shown.flat()).length;
  return {
    isRight: true,
    text: `All ${figures} figures matched fresh queries of the whole tables, which took ${took}.`,
  };
}
