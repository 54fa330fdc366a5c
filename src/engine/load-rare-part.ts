import { loadLibrary } from '../functions/built-ins.js';
import { installRarePart } from '../plan/rare.js';

export async function loadRarePart(): Promise<void> {
  const [part] = await Promise.all([import('../plan/rare/index.js'), loadLibrary()]);
  installRarePart(part);
}
