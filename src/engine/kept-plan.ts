import type { Settings } from '../pipeline/settings.js';
import type { PipelinePlan } from '../plan/plan.js';
import type { PlanRequest } from '../plan/plan-request.js';
import { isOfLikeSize, stillHolds } from '../plan/size-guard.js';
import type { Manifest } from '../storage/manifest.js';
import { entriesOf, type Tablet } from '../storage/rowset.js';
import type { TableVersion } from '../storage/table-version.js';
import { type SqlType, sameType } from '../types/sql-type.js';

/** The part of a request that decides whether a kept plan can serve it. */
export type PlanFacts = Omit<PlanRequest, 'sql' | 'variables'>;

/** Once this share of a table's rows is new or gone, the ranges and samples that a plan was chosen by are out of date. */
const STALE_SHARE = 1 / 4;
/** Fewer rows than this cost little by any plan. */
const MIN_STALE_ROWS = 1024;
/** A TIMETZ without an offset is planned with its zone's present one, and clocks change on the quarter hour. */
const CLOCK_CHANGE_MS = 15 * 60 * 1000;

/** A merge makes old rows look new, which only brings the next plan forward. */
function isStale(table: TableVersion, planned: TableVersion, version: number): boolean {
  const entries = entriesOf(table.tablets);
  let newRows = 0;
  for (let entry = 0; entry < entries.length; entry++)
    if (entries[entry].lastVersion > version) newRows += entries[entry].liveRows;
  const changedRows = Math.max(newRows, Math.abs(planned.rowCount - table.rowCount));
  return (
    changedRows > Math.max(MIN_STALE_ROWS, planned.rowCount * STALE_SHARE) ||
    !isOfLikeSize(table.rowCount, planned.rowCount)
  );
}

/** A plan, with all that it was made for. It refers to no memory, since a prepared statement may outlive its database. */
export class KeptPlan {
  /** The tablets of the plan's tables, in the version that `holdsFor` last accepted. */
  tablets: readonly (readonly Tablet[])[] = [];
  private readonly settings: Settings;
  private readonly parameterTypes: readonly SqlType[];
  private readonly functionsVersion: number;
  private readonly version: number;
  private readonly catalog: Pick<Manifest, 'definitions' | 'referringTables' | 'schemas'>;
  private readonly expiresAt?: number;
  // What was found in these maps need not be looked up again.
  private checkedTables?: Manifest['tables'];
  private checkedIds?: Manifest['tableIds'];
  private checkedViews?: Manifest['views'];

  constructor(
    readonly plan: PipelinePlan,
    { settings, parameterTypes, functions, manifest }: PlanFacts,
    /** A plan that is dear to replace may put up with older estimates. */
    private readonly isOutdated: typeof isStale = isStale,
  ) {
    const { definitions, referringTables, schemas } = manifest;
    this.settings = settings;
    this.parameterTypes = parameterTypes;
    this.functionsVersion = functions.version;
    this.version = manifest.version;
    this.catalog = { definitions, referringTables, schemas };
    this.expiresAt =
      settings.timezone === 'UTC' ? undefined : (Math.floor(Date.now() / CLOCK_CHANGE_MS) + 1) * CLOCK_CHANGE_MS;
  }

  /** Whether its names still mean the same, and its tables are much as they were. If not, it is of no more use. */
  holdsFor({ manifest, functions }: PlanFacts): boolean {
    const { catalog, expiresAt } = this;
    return (
      !this.plan.isProvisional &&
      functions.version === this.functionsVersion &&
      manifest.definitions === catalog.definitions &&
      manifest.referringTables === catalog.referringTables &&
      manifest.schemas === catalog.schemas &&
      (expiresAt === undefined || Date.now() < expiresAt) &&
      ((manifest.tableIds === this.checkedIds && manifest.views === this.checkedViews) || this.checkNames(manifest)) &&
      (manifest.tables === this.checkedTables || this.checkTables(manifest))
    );
  }

  /** Whether it was made for such settings and parameters. If not, a later run may suit it again. */
  suits(facts: PlanFacts): boolean {
    const { parameterTypes } = this;
    if (facts.settings !== this.settings) return false;
    for (let index = 0; index < parameterTypes.length; index++) {
      const type = facts.parameterTypes[index];
      if (type !== parameterTypes[index] && !sameType(type, parameterTypes[index])) return false;
    }
    const guards = this.plan.sizeGuards;
    for (let index = 0; guards && index < guards.length; index++) if (!stillHolds(guards[index], facts)) return false;
    return true;
  }

  private checkNames(manifest: Manifest): boolean {
    const { views = [], missedNames = [] } = this.plan;
    if (views.some((view) => manifest.findView(view.name) !== view)) return false;
    if (missedNames.some((name) => manifest.hasName(name))) return false;
    this.checkedIds = manifest.tableIds;
    this.checkedViews = manifest.views;
    return true;
  }

  private checkTables(manifest: Manifest): boolean {
    const { tables } = this.plan;
    const tablets: (readonly Tablet[])[] = [];
    for (let position = 0; position < tables.length; position++) {
      const planned = tables[position];
      const table = manifest.tableWithId(planned.schema.id);
      if (table?.schema !== planned.schema || (table !== planned && this.isOutdated(table, planned, this.version)))
        return false;
      tablets.push(table.tablets);
    }
    this.tablets = tablets;
    this.checkedTables = manifest.tables;
    return true;
  }
}
