import { isReusable, Script } from './script.js';

const MAX_SCRIPTS = 256;
/** A syntax tree and a plan grow with their text, so this bounds what the cache takes of the JavaScript heap. */
const MAX_CHARACTERS = 2 ** 18;
/** A longer text is mostly data, and seldom comes again. */
const MAX_SCRIPT_CHARACTERS = MAX_CHARACTERS / 16;

interface Entry {
  readonly script: Script;
  wasReused: boolean;
}

/** The scripts of the texts that were run lately, and so their plans. A script itself knows when those are out of date. */
export class ScriptCache {
  /** The oldest comes first. */
  private readonly entries = new Map<string, Entry>();
  private characters = 0;

  scriptOf(sql: string): Script {
    const entry = this.entries.get(sql);
    if (entry) {
      entry.wasReused = true;
      return entry.script;
    }
    const script = new Script(sql);
    if (sql.length <= MAX_SCRIPT_CHARACTERS && script.statements.some(isReusable)) this.add(script);
    return script;
  }

  /** A script that has been reused gets a second chance, so texts that come once do not push it out. */
  private add(script: Script): void {
    const { entries } = this;
    this.characters += script.sql.length;
    for (const [sql, { script: old, wasReused }] of entries) {
      if (entries.size < MAX_SCRIPTS && this.characters <= MAX_CHARACTERS) break;
      entries.delete(sql);
      if (wasReused) entries.set(sql, { script: old, wasReused: false });
      else this.characters -= sql.length;
    }
    entries.set(script.sql, { script, wasReused: false });
  }
}
