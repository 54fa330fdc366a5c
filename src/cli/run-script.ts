import type { Database } from '../api/database.js';
import type { Script } from '../api/script.js';
import { ProgressBar } from './progress-bar.js';
import { type OutputFormat, ResultPrinter } from './result-printer.js';

/** The command shows the result of every statement, where the library's calls give only the last. */
export async function runScript(
  database: Database,
  script: Script,
  format: OutputFormat,
  signal: AbortSignal,
): Promise<void> {
  const bar = new ProgressBar();
  const printer = new ResultPrinter(format, signal, () => bar.makeWayForOutput());
  for (const part of script.split()) {
    bar.start();
    const options = { signal: printer.signal, onProgress: bar.update };
    await printer.print(database.runner.run({ source: () => part, options }, printer).finally(() => bar.stop()));
  }
}
