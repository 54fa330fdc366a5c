/** The database's file in OPFS. It may be changed only while the database is closed. */
export const PATH = 'playground.morseldb';

/** A file starts with these letters and the number of its format, in four bytes. No text has the zeros. */
export async function isDatabaseFile(file: Blob): Promise<boolean> {
  const start = await file
    .slice(0, 12)
    .text()
    .catch(() => '');
  return start.startsWith('morseldb') && start.endsWith('\0\0');
}

/** A private window or an insecure page may have no OPFS. */
export async function canStore(): Promise<boolean> {
  return Boolean(navigator.locks && (await navigator.storage?.getDirectory?.().catch(() => undefined)));
}

/** The browser puts the new bytes in place only once they are whole. */
export async function replaceStoredFile(content: Blob): Promise<void> {
  const folder = await navigator.storage.getDirectory();
  const file = await folder.getFileHandle(PATH, { create: true });
  await content.stream().pipeTo(await file.createWritable());
}

export async function removeStoredFile(): Promise<void> {
  const folder = await navigator.storage.getDirectory();
  await folder.removeEntry(PATH).catch((error: DOMException) => {
    if (error.name !== 'NotFoundError') throw error;
  });
}
