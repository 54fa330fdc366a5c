import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, inject, onTestFinished } from 'vitest';
import * as morseldb from '../../dist/index.js';
import { ANSWERS } from '../browser/answers.js';
import { ROOT } from '../browser/install-package.js';

export const project = inject('project');
export const installed = createRequire(join(project, 'package.json'));
export const binary = (name) => join(project, 'node_modules/.bin', name);

/** Vitest's NODE_ENV would keep tools from building for production. */
const ENV = { ...process.env, NODE_ENV: undefined };

/** What app/script.js must give. Every entry exports what Node's does. A host without files gives an error's code. */
export function ranOn(threads, file: unknown = { second: 'LOCKED', count: 49_995 }) {
  const exports = Object.keys(morseldb).sort();
  return { exports, answers: ANSWERS, threads, drivers: threads, saved: [49_995, 49_995], file };
}

/** Runs a program to its end, and gives what it printed. One that something keeps alive fails by the timeout. */
export function output(cwd, command, ...args) {
  return new Promise<string>((resolve, reject) =>
    execFile(command, args, { cwd, env: ENV, timeout: 240_000 }, (error, printed) =>
      error ? reject(new Error(`${error.message}\n${printed}`)) : resolve(printed),
    ),
  );
}

/** A folder from which no node_modules can be reached. */
export function emptyFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'morseldb-deployed-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts a server, which ends with the test and takes its children along. It gives the URL once that listens. */
export async function startServer(port, command, args, { cwd = project, env = {} } = {}) {
  const child = spawn(command, args, { cwd, env: { ...ENV, ...env }, detached: true, stdio: ['ignore', 'ignore', 2] });
  await once(child, 'spawn');
  onTestFinished(() => void (child.exitCode ?? process.kill(-child.pid)));
  await expect.poll(() => once(connect(port, '127.0.0.1').end(), 'connect')).toEqual([]);
  return `http://127.0.0.1:${port}/`;
}

export async function post(url, body) {
  const response = await fetch(url, { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

/** The code blocks of a page of the docs that are in that language. */
export function examplesOf(page, language) {
  const text = readFileSync(join(ROOT, 'docs', page), 'utf8');
  return Array.from(text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms')), ([, code]) => code);
}
