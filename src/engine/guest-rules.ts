// What only the statements of `db.connect` need. It loads before the first of them is planned.

import type { ResultConsumer } from '../pipeline/caller.js';
import { Catalog } from '../plan/catalog.js';
import type { Permissions, Variables } from '../plan/permissions.js';
import type { PlanContext } from '../plan/plan-context.js';
import { definitionKey } from '../storage/definition.js';
import type { CatalogEdit, Manifest } from '../storage/manifest.js';
import { isTemporary } from '../storage/names.js';
import { bytesOf, entriesOf } from '../storage/rowset.js';
import type { TableSchema } from '../storage/schema.js';
import { TableVersion } from '../storage/table-version.js';
import { denied, MorselError } from '../types/errors.js';
import type { Steps } from '../types/steps.js';
import type { Value } from '../types/value.js';
import type { Heap } from '../wasm/heap.js';
import { MemoryAccount } from '../wasm/memory-account.js';
import { overOwnLimit, Shortage } from '../wasm/memory-errors.js';

/** A constant of this size takes about as much as the nodes of a plan do. */
const NEGLIGIBLE_BYTES = 1024;

/** Gives the schema to commit, which notes a confined connection that may have written its defaults or checks. */
export function admitTable({ rights }: Permissions, manifest: Manifest, schema: TableSchema): TableSchema {
  const { id, name, columns, checks, foreignKeys = [] } = schema;
  const isToPermanent = foreignKeys.some(({ table }) => !isTemporary(manifest.tableWithId(table)?.schema.name ?? name));
  // A foreign key to a permanent table would forbid others to delete its rows.
  if (isTemporary(name) && isToPermanent)
    throw denied('A temporary table of a connection cannot refer to a permanent one');
  const before = manifest.tableWithId(id)?.schema;
  const isSame = before?.columns === columns && before.checks === checks;
  return rights?.schema && !isSame ? { ...schema, madeBy: rights } : schema;
}

/** Gives the edit to commit. */
export function admitEdit(permissions: Permissions, manifest: Manifest, edit: CatalogEdit): CatalogEdit {
  const { tables = [], views = [], definitions = [] } = edit;
  const macros = definitions.map(([key]) => manifest.findDefinition(key)).filter((old) => old && 'overloads' in old);
  // Other views of the owner may be built on the views and macros that this edit replaces.
  for (const old of permissions.rights?.schema ? [...views.map(([name]) => manifest.findView(name)), ...macros] : [])
    if (old && !('madeBy' in old && old.madeBy?.schema)) throw denied(`Only its owner can change "${old.name}"`);
  return {
    ...edit,
    tables: tables.map(([name, table]) => {
      const schema = table && admitTable(permissions, manifest, table.schema);
      return [name, schema && schema !== table.schema ? new TableVersion(schema, table.tablets) : table];
    }),
  };
}

/** About what it takes of JavaScript's memory. */
function bytesOfValue(value: Value): number {
  if (typeof value === 'string') return value.length;
  return Array.isArray(value) ? value.reduce((bytes, part) => bytes + bytesOfValue(part), 16) : 16;
}

/** Planning computes constants, and expressions on a sample of rows. `memoryLimit` holds for those too. */
export function planWithinLimit<Made>(context: PlanContext, plan: () => Made): Made {
  const { heap, permissions } = context.request;
  const limit = permissions?.memoryLimit;
  if (!limit) return plan();
  const arena = MemoryAccount.allocateArena(heap);
  const account = new MemoryAccount(heap, arena);
  account.restrict(limit, 0);
  context.arena = arena;
  context.onConstant = (value): void => {
    const bytes = bytesOfValue(value);
    if (bytes < NEGLIGIBLE_BYTES) return;
    // The constant counts against the limit until planning ends, and the plan is not kept.
    heap.allocate(arena, bytes);
    context.readsCatalog = true;
  };
  try {
    return plan();
  } catch (error) {
    throw error instanceof Shortage && (account.refusal?.wanted ?? 0) > limit ? overOwnLimit(limit) : error;
  } finally {
    context.arena = 0;
    context.onConstant = undefined;
    heap.free(arena);
  }
}

export function checkVariables({ memoryLimit = Infinity }: Permissions, variables: Variables): void {
  if (bytesOfValue(Array.from(variables.values(), ({ value }) => value)) > memoryLimit) throw overOwnLimit(memoryLimit);
}

/** Fails, and lets go of the next version, if a write to this table makes the temporary ones outgrow `memoryLimit`. */
export function checkTemporaries(
  permissions: Permissions,
  heap: Heap,
  written: string,
  before: Manifest,
  next: Manifest,
): void {
  const { memoryLimit } = permissions;
  const bytesIn = (manifest: Manifest): number =>
    new Catalog(manifest, permissions).tables
      .flatMap(({ schema, tablets }) => (isTemporary(schema.name) ? entriesOf(tablets) : []))
      .reduce((bytes, entry) => bytes + (bytesOf(heap, entry) * entry.liveRows) / entry.rowCount, 0);
  if (!memoryLimit || !isTemporary(written) || bytesIn(next) <= Math.max(memoryLimit, bytesIn(before))) return;
  next.unpin();
  throw overOwnLimit(memoryLimit);
}

/** The removal of all the connection's temporary objects. */
export function droppingTemporaries(permissions: Permissions, manifest: Manifest): CatalogEdit {
  const { tables, views, definitions } = new Catalog(manifest, permissions);
  const isOwn = ({ name }: { name: string }): boolean => isTemporary(name);
  return {
    tables: tables.filter(({ schema }) => isOwn(schema)).map(({ schema }) => [schema.name]),
    views: views.filter(isOwn).map(({ name }) => [name]),
    definitions: definitions.filter(isOwn).map(({ kind, name }) => [definitionKey(kind, name)]),
  };
}

/** A chunk that passes `maxRows` fails whole, so no reader gets too many, and no write commits. */
export function limitRows(maxRows: number, consumer: ResultConsumer): ResultConsumer {
  let rowCount = 0;
  return {
    get isFull(): boolean | undefined {
      return consumer.isFull;
    },
    get work(): Steps | undefined {
      return consumer.work;
    },
    attach: (wake): void => consumer.attach?.(wake),
    append: (chunk, scratch): void => {
      rowCount += chunk.rowCount;
      if (rowCount > maxRows)
        throw new MorselError('LIMIT', `The result has over ${maxRows} rows, the connection's maxRows`);
      consumer.append(chunk, scratch);
    },
  } satisfies ResultConsumer & Record<keyof ResultConsumer, unknown>;
}
