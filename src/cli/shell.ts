import { createInterface, type Interface } from 'node:readline';
import type { Database } from '../api/database.js';
import { Script } from '../api/script.js';
import { addToHistory, HISTORY_ENTRIES, readHistory } from './history.js';
import { isClosedPipe, report, write } from './print.js';
import { isOutputFormat, type OutputFormat } from './result-printer.js';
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
export class Shell {
  /** Of the statement that is being typed. */
  private lines: string[] = [];
  /** The latest first. */
  private history: string[] = [];
  private running?: AbortController;

  constructor(
    private readonly database: Database,
    private format: OutputFormat,
  ) {}

  async run(): Promise<void> {
    this.history = await readHistory();
    await write(process.stderr, 'End SQL with a semicolon. Type .help for more.\n');
    const { stdin: input, stderr: output } = process;
    const terminal = createInterface({ input, output, history: this.history, historySize: HISTORY_ENTRIES });
    let isOpen = true;
    const interrupt = (): void => this.interrupt(terminal);
    process.on('SIGINT', interrupt);
    terminal.on('SIGINT', interrupt).on('close', () => {
      isOpen = false;
    });
    try {
      this.prompt(terminal);
      for await (const line of terminal) {
        if (this.lines.length === 0 && /^\s*\.(quit|exit)[\s;]*$/.test(line)) return;
        await this.accept(line);
        if (isOpen) this.prompt(terminal);
      }
      await write(output, '\n');
    } finally {
      process.off('SIGINT', interrupt);
      terminal.close();
    }
  }

  private prompt(terminal: Interface): void {
    terminal.setPrompt(this.lines.length > 0 ? CONTINUATION : PROMPT);
    terminal.prompt(true);
  }

  private interrupt(terminal: Interface): void {
    if (this.running) return void this.running.abort();
    this.lines = [];
    terminal.write(null, { ctrl: true, name: 'e' });
    terminal.write(null, { ctrl: true, name: 'u' });
    process.stderr.write('^C\n');
    this.prompt(terminal);
  }

  private async accept(line: string): Promise<void> {
    if (this.lines.length === 0 && /^\s*\./.test(line)) return this.obey(line.trim().replace(/;$/, ''));
    const lines = [...this.lines, line];
    const sql = lines.join('\n');
    this.lines = isComplete(sql) ? [] : lines;
    if (this.lines.length > 0 || !sql.trim()) return;
    this.running = new AbortController();
    const { signal } = this.running;
    try {
      await this.remember(lines);
      await runScript(this.database, new Script(sql), this.format, signal);
    } catch (error) {
      if (isClosedPipe(error)) throw error;
      await report(signal.aborted ? 'Cancelled' : error);
    } finally {
      this.running = undefined;
    }
  }

  /** The terminal has put each line in the history. The whole statement goes on top. */
  private remember(lines: readonly string[]): Promise<void> {
    const whole = asOneLine(lines);
    if (whole && whole !== this.history[0]) this.history.unshift(whole);
    return addToHistory(whole ? [whole] : lines);
  }

  private async obey(command: string): Promise<void> {
    const format = /^\.(?:format|mode)\s+(\S+)$/.exec(command)?.[1] ?? '';
    if (isOutputFormat(format)) this.format = format;
    else if (command === '.help') await write(process.stderr, HELP);
    else await report(`Unknown command "${command}". Try .help`);
  }
}
