import type { Database } from '../api/database.js';
import type { Script } from '../engine/script.js';
import { MorselError } from '../types/errors.js';
import { isClosedPipe } from './print.js';
import { ProgressBar } from './progress-bar.js';
import { type OutputStyle, ResultPrinter } from './result-printer.js';

function writesFile({ statements }: Script): boolean {
  return statements.some(({ statement }) => statement.kind === 'copyTo');
}

/** The command shows the result of every statement, where the library's calls give only the last. */
export async function runScript(
  database: Database,
  script: Script,
  style: OutputStyle,
  signal: AbortSignal,
): Promise<void> {
  const bar = new ProgressBar();
  const printer = new ResultPrinter(style, signal, () => bar.makeWayForOutput());
  const parts = script.split();
  for (const [index, part] of parts.entries()) {
    bar.start();
    const options = { signal: printer.signal, onProgress: bar.update };
    try {
      const run = async (): Promise<number> => database.runner.run({ source: () => part, options }, printer);
      await printer.print(run().finally(() => bar.stop()));
    } catch (cause) {
      // A reader that leaves early is no failure, unless it costs a file that the script was still to write.
      if (!isClosedPipe(cause) || !parts.slice(index).some(writesFile)) throw cause;
      throw new MorselError('IO', 'The output was closed, so the script ended before its last COPY ... TO', { cause });
    }
  }
}
