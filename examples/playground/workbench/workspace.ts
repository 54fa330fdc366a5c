import { type Database, type OpenOptions, open } from 'morseldb';
import { messageOf } from '../page.js';
import { addSamplesToPath } from './load-sample.js';
import { canStore, PATH, removeStoredFile, replaceStoredFile } from './stored-file.js';
import { askForCopy, offerCopies, tryToOwn, waitToOwn } from './tabs.js';

const OTHER_TAB = 'Another tab has the database open, and only one can write. Close that tab, and this one takes over.';
const NOT_KEPT = 'Tables will be gone after a reload, so download the database to keep them.';

export interface WorkspaceEvents {
  /** Says why work is not being kept. It is empty when all is well. */
  onNotice(text: string): void;
  /** The other tab has gone. Call `takeOver` once nothing is running. */
  onTurn(): void;
}

async function saveAsBlob(db: Database, signal?: AbortSignal): Promise<Blob> {
  return new Blob([(await db.save({ signal })) as Uint8Array<ArrayBuffer>]);
}

/** The page's database: the one in OPFS, a read-only copy of it in a second tab, or one in memory if neither can be had. */
export class Workspace {
  /** It is another one after `takeOver`, `replace` and `clear`. */
  db!: Database;
  isReadOnly = false;
  private hasStorage = false;

  constructor(private readonly events: WorkspaceEvents) {}

  async open(): Promise<void> {
    this.hasStorage = await canStore();
    if (!this.hasStorage) return this.openInMemory();
    if (await tryToOwn()) return this.openAsOwner();
    this.events.onNotice(OTHER_TAB);
    const turn = waitToOwn();
    const answer = await Promise.race([turn, askForCopy().then((copy) => ({ copy }))]);
    if (!answer) return this.openAsOwner();
    const shown = answer.copy
      ? 'Until then it reads a copy, as of when it was loaded.'
      : 'Its tables could not be copied.';
    await this.use({ from: answer.copy, readOnly: true }, `${OTHER_TAB} ${shown}`);
    turn.then(() => this.events.onTurn());
  }

  async takeOver(): Promise<void> {
    await this.db.close();
    await this.openAsOwner();
  }

  /** Puts a saved database in place of this one. To save it again reads every column, so a damaged one replaces nothing. */
  async replace(file: Blob, signal?: AbortSignal): Promise<void> {
    const given = await open({ from: file, threads: 1 });
    await this.reopen(await saveAsBlob(given, signal).finally(() => given.close()));
  }

  clear(): Promise<void> {
    return this.reopen();
  }

  private async reopen(content?: Blob): Promise<void> {
    await this.db.close();
    if (!this.hasStorage) return this.openInMemory(content);
    await (content ? replaceStoredFile(content) : removeStoredFile()).finally(() => this.openStored());
  }

  private openAsOwner(): Promise<void> {
    const opening = this.openStored();
    offerCopies(() => opening.then(() => saveAsBlob(this.db)));
    return opening;
  }

  /** If it is the engine that fails, and not the file, the second try fails too. */
  private async openStored(): Promise<void> {
    try {
      // A tab that has just been closed may hold the file a moment longer.
      await this.use({ path: PATH, wait: true }, '');
    } catch (error) {
      const reason = messageOf(error);
      await this.use(
        {},
        `The stored database could not be opened (${reason}). It is untouched, and Clear everything removes it. ${NOT_KEPT}`,
      );
    }
  }

  private openInMemory(from?: Blob): Promise<void> {
    return this.use({ from }, `This window cannot store files. ${NOT_KEPT}`);
  }

  private async use(options: OpenOptions, notice: string): Promise<void> {
    this.db = await open(options);
    await addSamplesToPath(this.db);
    this.isReadOnly = options.readOnly ?? false;
    this.events.onNotice(notice);
  }
}
