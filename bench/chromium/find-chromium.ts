import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export function findChromium(): string {
  const { CHROME_PATH, PATH = '' } = process.env;
  const onPath = PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const path = CHROME_PATH || onPath.find(existsSync);
  if (!path) throw new Error('No Chromium is on the PATH. Install one, or set CHROME_PATH');
  return path;
}
