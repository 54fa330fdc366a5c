import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';

const script = fileURLToPath(new URL('../../scripts/check-imports.js', import.meta.url));

function check(files) {
  const project = mkdtempSync(join(tmpdir(), 'morseldb-imports-'));
  onTestFinished(() => rmSync(project, { recursive: true }));
  const root = join(project, 'src');
  mkdirSync(root);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const { status, stderr } = spawnSync(process.execPath, [script, root], { encoding: 'utf8' });
  return { status, stderr };
}

test('passes imports that run downward', () => {
  const result = check({
    'index.ts': "import './api/a.js'; import './platform/node.js'; import 'node:fs';",
    'cli/main.ts': "import '../index.js'; import '../platform/node.js'; import 'node:util';",
    'platform/node.ts': "import '../types/a.js'; import 'node:os';",
    'operators/join/a.ts': "import '../scan/a.js'; import '../../pipeline/a.js';",
    'io/a.ts': "import '../expr/a.js'; import 'apache-arrow';",
    'types/a.ts': `// import '../api/a.js'\n/* from '../api/a.js' */ Array.from('../api'); f("from '../api/a.js'");`,
  });
  expect(result).toEqual({ status: 0, stderr: '' });
});

test.each([
  ['storage/a.ts', '../plan/b.js', "import { b } from '%';"],
  ['storage/b.ts', '../plan/b.js', "import type {\n  B,\n} from '%';"],
  ['operators/join/a.ts', '../../api/b.js', "export * from '%';"],
  ['expr/a.ts', '../io/b.js', "await import('%');"],
  ['pipeline/a.ts', '../evaluation/b.js', 'import "%";'],
  ['sql/a.ts', '../wasm/b.js', "import '%';"],
  ['api/a.ts', '../index.js', "import '%';"],
  ['api/b.ts', '../platform/node.js', "import '%';"],
  ['api/c.ts', '../../test/b.js', "import '%';"],
  ['platform/a.ts', '../wasm/b.js', "import '%';"],
  ['io/a.ts', 'node:fs', "import '%';"],
  ['io/b.ts', 'fs/promises', "import '%';"],
  ['index.ts', './misc/b.js', "import '%';"],
])('fails when %s imports %s', (file, specifier, form) => {
  const { status, stderr } = check({ [file]: form.replace('%', specifier) });
  expect(status).toBe(1);
  expect(stderr).toContain(`${file} imports '${specifier}'`);
});

test('fails on an unknown folder, and on an empty tree', () => {
  expect(check({ 'misc/a.ts': '' })).toEqual({ status: 1, stderr: 'misc/a.ts: the folder misc is in no layer\n' });
  expect(check({}).status).toBe(1);
});

test('fails on a cycle between files, even of types', () => {
  const files = {
    'sql/a.ts': "import './b.js';",
    'sql/b.ts': "import './c.js';",
    'sql/c.ts': "import type { A } from './a.js';",
  };
  expect(check(files)).toEqual({ status: 1, stderr: 'a cycle: sql/a.ts -> sql/b.ts -> sql/c.ts -> sql/a.ts\n' });
});

test.each([
  "import { Physical, SegmentLayout } from '../bindings/generated.js';",
  "import {\n  RowRefLayout as Ref,\n} from '../bindings/generated.js';",
  "import { segmentOf } from '../storage/rowset.js';",
])('only storage may have %s', (text) => {
  expect(check({ 'storage/a.ts': text }).status).toBe(0);
  expect(check({ 'operators/a.ts': text }).stderr).toContain('only storage may know how stored data lies');
});

test('only the kernels of storage and of the scan may read a segment', () => {
  const kernelIn = (folder) =>
    check({ 'sql/a.ts': '', [`../assembly/${folder}/a.ts`]: "import { Segment } from '../storage/layout';" });
  expect([kernelIn('storage').status, kernelIn('scan').status]).toEqual([0, 0]);
  expect(kernelIn('aggregate').stderr).toContain("imports a segment's layout");
});

test.each(["type.name === 'TIMESTAMPTZ'", "left.name !== 'MAP'", 'type.name === DATE.name'])(
  'only types may test %s',
  (text) => {
    expect(check({ 'types/a.ts': text }).status).toBe(0);
    expect(check({ 'expr/a.ts': text }).stderr).toContain('ask a predicate');
  },
);
