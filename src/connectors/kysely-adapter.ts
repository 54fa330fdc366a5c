import { DialectAdapterBase } from 'kysely';

/** For each database, when the last migration that has asked for the lock will be done. */
const migrationsDone = new WeakMap<object, Promise<void>>();

/** A database has one owner, so a lock within this process keeps migrations apart. */
export class MorselAdapter extends DialectAdapterBase {
  private unlock?: () => void;

  constructor(private readonly database: object) {
    super();
  }

  override get supportsTransactionalDdl(): boolean {
    return true;
  }

  override get supportsReturning(): boolean {
    return true;
  }

  acquireMigrationLock(): Promise<void> {
    const earlier = migrationsDone.get(this.database) ?? Promise.resolve();
    return new Promise((acquired) => {
      const hold = (unlock: () => void): void => {
        this.unlock = unlock;
        acquired();
      };
      migrationsDone.set(
        this.database,
        earlier.then(() => new Promise(hold)),
      );
    });
  }

  async releaseMigrationLock(): Promise<void> {
    this.unlock?.();
  }
}
