// Writes the package's types: one file for each entry, with what that exports and nothing else. It reads what tsc
// declared in build/declarations/, and fails if a public signature names a type that is not exported.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { parseAst } from 'rolldown/parseAst';

const MAIN = 'index';
const ENTRIES = [MAIN, 'connectors/mosaic', 'connectors/kysely'];

const nameOf = (declaration) => (declaration.declarations?.[0] ?? declaration).id?.name;
const isRelative = (specifier) => specifier.startsWith('.');

/** A module's statements, each with its text. That includes the comment before it. */
function read(module) {
  const source = readFileSync(`build/declarations/${module}.d.ts`, 'utf8').replace(/^\/\/\/ .*\n/gm, '');
  const { body } = parseAst(source, { lang: 'dts' });
  return body.map((node, position) => ({ node, source, start: body[position - 1]?.end ?? 0 }));
}

/** Follows a name through imports and exports. It gives nothing for a global or a type parameter. */
function lookUp(module, name, specifier) {
  if (specifier && !isRelative(specifier)) return { name, library: specifier };
  const home = specifier ? posix.join(module, '..', specifier).replace(/\.js$/, '') : module;
  const all = read(home);
  const statements = all.filter(({ node }) => nameOf(node.declaration ?? node) === name);
  if (statements.length > 0) return { name, module: home, statements };
  const { node } =
    all.find(({ node }) => node.source && node.specifiers?.some(({ local }) => local.name === name)) ?? {};
  return node && lookUp(home, name, node.source.value);
}

function exportsOf(entry) {
  const names = read(entry).flatMap(({ node }) => {
    if (node.type !== 'ExportNamedDeclaration') return [];
    if (node.declaration) return [[nameOf(node.declaration), false]];
    return node.specifiers.map(({ local, exportKind }) => [local.name, [node.exportKind, exportKind].includes('type')]);
  });
  return [...new Map(names)].map(([name, isOnlyType]) => ({ ...lookUp(entry, name), isOnlyType }));
}

function isHidden({ key, accessibility, kind, static: isStatic }, isOnlyType) {
  const isPrivate = key?.type === 'PrivateIdentifier' || ['private', 'protected'].includes(accessibility);
  return isPrivate || (isOnlyType && (kind === 'constructor' || isStatic));
}

/** A class that users cannot construct is given as an interface. */
function print({ node, source, start }, isOnlyType) {
  const { declaration = node } = node;
  const comment = source.slice(start, node.start).trimStart();
  if (declaration.type !== 'ClassDeclaration') return `${comment}export ${source.slice(declaration.start, node.end)}`;
  const { id, body } = declaration;
  const members = body.body.flatMap((member, position) =>
    isHidden(member, isOnlyType) ? [] : source.slice(body.body[position - 1]?.end ?? body.start + 1, member.end),
  );
  const head = source.slice(id.start, body.start);
  const opening = isOnlyType ? `interface ${head.replace(/ implements .*/, ' ')}` : `declare class ${head}`;
  return `${comment}export ${opening}{${members.join('').replace(/^( +)abstract /gm, '$1')}\n}`;
}

/** The names of types that the text refers to, each with the module that it says they are in, if it does. */
function referencesIn(text) {
  const references = [];
  JSON.stringify(parseAst(text, { lang: 'dts' }), (_, node) => {
    const isHeritage = node?.type === 'TSInterfaceHeritage' || node?.type === 'TSClassImplements';
    const named = isHeritage
      ? node.expression
      : (node?.typeName ?? node?.exprName ?? node?.superClass ?? node?.qualifier);
    if (named) references.push([(named.left ?? named).name, node.source?.value]);
    return typeof node === 'bigint' ? undefined : node;
  });
  return references;
}

/** Gives the text of an entry's file, and adds to `faults` what it names and users cannot. */
function rollUp(entry, faults) {
  const [own, main] = [exportsOf(entry), exportsOf(MAIN)];
  const imports = new Set();
  const texts = own.map(({ name: user, module, statements, isOnlyType }) => {
    const text = statements.map((statement) => print(statement, isOnlyType)).join('\n');
    for (const found of referencesIn(text).flatMap((reference) => lookUp(module, ...reference) ?? [])) {
      const isSame = (other) => other.name === found.name && other.module === found.module;
      if (own.some(isSame)) continue;
      const from = found.library ?? (main.some(isSame) && `./${MAIN}.js`);
      if (from) imports.add(`import type { ${found.name} } from '${from}';`);
      else
        faults.add(`${user} names ${found.name} of src/${found.module}.ts. Export that, or mark the member @internal`);
    }
    return text.replace(/import\(["']\.[^)]*\)\./g, '');
  });
  return `${['/// <reference lib="esnext.disposable" />', ...[...imports].sort(), ...texts].join('\n')}\n`;
}

const faults = new Set();
mkdirSync('dist/types', { recursive: true });
for (const entry of ENTRIES) writeFileSync(`dist/types/${posix.basename(entry)}.d.ts`, rollUp(entry, faults));
for (const fault of faults) console.error(fault);
process.exitCode = faults.size > 0 ? 1 : 0;
