import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packInto, run } from '../browser/install-package.js';

/**
 * A project outside the checkout, with the packed package and the hosts that app/package.json names. They take a
 * gigabyte, so a folder in HOSTS_PROJECT is kept for the next run.
 */
export default function setup({ provide }) {
  const kept = process.env.HOSTS_PROJECT;
  const project = kept ?? mkdtempSync(join(tmpdir(), 'morseldb-hosts-'));
  cpSync(new URL('app', import.meta.url), project, { recursive: true });
  cpSync(new URL('../browser/app/scenarios.js', import.meta.url), join(project, 'scenarios.js'));
  // npm and webpack take a package of the same version to be unchanged.
  for (const stale of ['node_modules/morseldb', 'site/.next'])
    rmSync(join(project, stale), { recursive: true, force: true });
  run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', packInto(project));
  provide('project', project);
  return () => kept ?? rmSync(project, { recursive: true });
}
