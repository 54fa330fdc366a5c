import { rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, inject, onTestFinished, test } from 'vitest';
import { ANSWERS, OPTIONS } from './answers.js';
import { createProject, ROOT, run } from './install-package.js';

const PROGRAM = `
  import * as morseldb from 'morseldb';
  import { work } from './scenarios.js';
  console.log(JSON.stringify(await work(morseldb, ${JSON.stringify(OPTIONS)})));`;

function expectToRun(project) {
  const printed = run(project, process.execPath, '--input-type=module', '--eval', PROGRAM);
  expect(JSON.parse(printed)).toEqual({ answers: ANSWERS, threads: 2, drivers: 2 });
  expect(run(project, 'npx', '--no', 'morseldb', 'SELECT 6 * 7 AS answer')).toMatch(/answer[^4]*42/);
}

test('the library and the command run from a packed file', () => expectToRun(inject('project')));

test('the library and the command run from the last commit, installed by its git URL', () => {
  const project = createProject(() => `git+${pathToFileURL(ROOT)}`);
  onTestFinished(() => rmSync(project, { recursive: true }));
  expectToRun(project);
});
