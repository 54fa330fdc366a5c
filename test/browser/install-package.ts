import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export function run(folder, command, ...args) {
  // Vitest's NODE_ENV would keep Vite from building for production.
  const env = { ...process.env, NODE_ENV: undefined };
  return execFileSync(command, args, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' });
}

/** A project outside the checkout, with the files of app/, that depends on what `source` gives for its folder. */
export function createProject(source) {
  const folder = mkdtempSync(join(tmpdir(), 'morseldb-app-'));
  cpSync(new URL('app', import.meta.url), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "name": "app", "private": true, "type": "module" }');
  run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', source(folder));
  return folder;
}

/** Gives the path of the packed package, from the folder. */
export function packInto(folder) {
  const printed = run(ROOT, 'npm', 'pack', '--ignore-scripts', '--silent', '--pack-destination', folder);
  return `./${printed.trim().split('\n').at(-1)}`;
}

/** The tests see the package only as its users do: packed and installed. */
export default function setup({ provide }) {
  const project = createProject(packInto);
  provide('project', project);
  return () => rmSync(project, { recursive: true });
}
