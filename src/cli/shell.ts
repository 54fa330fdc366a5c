import { once } from 'node:events';
import { createInterface, type Interface } from 'node:readline';
import type { Database } from '../api/database.js';
import { Script } from '../engine/script.js';
import { addToHistory, HISTORY_ENTRIES, readHistory } from './history.js';
import { isClosedPipe, report, write } from './print.js';
import { isOutputFormat, type OutputStyle } from './result-printer.js';
import { runScript } from './run-script.js';
import { asOneLine, isComplete } from './typed-sql.js';

const PROMPT = 'morseldb> ';
const CONTINUATION = '     ...> ';

const HELP = `End SQL with a semicolon. SHOW TABLES; lists the tables, and DESCRIBE name; the columns of one.
.format table|csv|json  how results are printed
.quit or Ctrl-D         leave
Ctrl-C                  cancel the query, or drop what is typed
`;

/** Reads statements from a terminal and runs them, until the user leaves. Only results go to standard output. */
class Shell {
  /** The lines of the statement that is being typed. */
  private lines: string[] = [];
  /** What is typed or pasted during a query waits for its turn. */
  private queue: Promise<void> = Promise.resolve();
  private queued = 0;
  private interruption = new AbortController();
  private isOpen = true;

  /** `history` is the terminal's, with the latest first. */
  constructor(
    private readonly database: Database,
    private style: OutputStyle,
    private readonly terminal: Interface,
    private readonly history: string[],
  ) {}

  async run(): Promise<void> {
    const interrupt = (): void => this.interrupt();
    process.on('SIGINT', interrupt);
    this.terminal.on('SIGINT', interrupt).on('line', (line) => this.accept(line));
    this.prompt();
    await once(this.terminal, 'close');
    this.isOpen = false;
    await this.queue;
    process.off('SIGINT', interrupt);
    await write(process.stderr, '\n');
  }

  private prompt(): void {
    if (!this.isOpen) return;
    this.terminal.setPrompt(this.queued > 0 ? '' : this.lines.length > 0 ? CONTINUATION : PROMPT);
    if (this.queued === 0) this.terminal.prompt(true);
  }

  /** Stops the statement that runs, and drops the input that waits. */
  private interrupt(): void {
    this.interruption.abort();
    this.interruption = new AbortController();
    this.lines = [];
    if (!this.isOpen) return;
    this.terminal.write(null, { ctrl: true, name: 'e' });
    this.terminal.write(null, { ctrl: true, name: 'u' });
    if (this.queued === 0) process.stderr.write('^C\n');
    this.prompt();
  }

  private accept(line: string): void {
    const lines = [...this.lines, line];
    const text = lines.join('\n').trim();
    if (text.startsWith('.')) this.enqueue(() => this.obey(text.replace(/;$/, '')));
    else if (!isComplete(text)) this.lines = lines;
    else if (text) {
      const entries = this.remember(lines);
      this.lines = [];
      this.enqueue(async (signal) => {
        await addToHistory(entries);
        await runScript(this.database, new Script(text), this.style, signal);
      });
    }
    this.prompt();
  }

  private enqueue(task: (signal: AbortSignal) => Promise<void>): void {
    const { signal } = this.interruption;
    this.queued++;
    this.queue = this.queue.then(async () => {
      try {
        if (!signal.aborted) await task(signal);
      } catch (error) {
        if (isClosedPipe(error)) this.leave();
        else await report(signal.aborted ? 'Cancelled' : error);
      }
      this.queued--;
      this.prompt();
    });
  }

  /** The terminal has put each line in the history. Where it can, the whole statement takes their place. */
  private remember(lines: readonly string[]): readonly string[] {
    const whole = asOneLine(lines);
    if (!whole) return lines;
    for (const line of lines.toReversed()) if (this.history[0] === line) this.history.shift();
    if (this.history[0] !== whole) this.history.unshift(whole);
    return [whole];
  }

  private async obey(command: string): Promise<void> {
    const format = /^\.(?:format|mode)\s+(\S+)$/.exec(command)?.[1] ?? '';
    if (isOutputFormat(format)) this.style = { ...this.style, format };
    else if (command === '.quit' || command === '.exit') this.leave();
    else if (command === '.help') await write(process.stderr, HELP);
    else await report(`Unknown command "${command}". Try .help`);
  }

  private leave(): void {
    this.isOpen = false;
    this.interruption.abort();
    this.terminal.close();
  }
}

export async function runShell(database: Database, style: OutputStyle): Promise<void> {
  const { stdin: input, stderr: output } = process;
  const history = await readHistory();
  await write(output, 'End SQL with a semicolon. Type .help for more.\n');
  const terminal = createInterface({ input, output, history, historySize: HISTORY_ENTRIES });
  await new Shell(database, style, terminal, history).run();
}
