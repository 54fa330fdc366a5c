import { counted, duration } from '../page.js';
import type { Outcome } from './script.js';
import { mayWrite, type Step, writesRows } from './steps.js';

function statementCount(steps: readonly Step[]): number {
  return steps.reduce((count, { verbs }) => count + verbs.length, 0);
}

/** One line on a script that ran to its end. */
export function summaryOf({ steps, changes, result }: Outcome, milliseconds: number): string {
  const parts = [];
  if (changes > 0 || steps.some(writesRows)) parts.push(`${counted(changes, 'row')} changed`);
  if (result) parts.push(counted(result.rows.rowCount, 'row') + (parts.length > 0 ? ' returned' : ''));
  return `${parts.join(', ') || 'Done'} in ${duration(milliseconds)}`;
}

/** What a script that stopped has left behind, if anything. */
export function warningOf({ steps, finished, changes }: Outcome): string | undefined {
  const done = steps.slice(0, finished);
  if (!done.some(mayWrite)) return undefined;
  const ran = `${statementCount(done)} of ${counted(statementCount(steps), 'statement')} had run`;
  const changed = changes > 0 ? ` (${counted(changes, 'row')} changed)` : '';
  return `${ran}, and those writes stand${changed}. Running the whole script again would repeat them.`;
}
