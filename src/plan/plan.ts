import type { QuerySpec } from '../pipeline/pipeline-spec.js';
import type { CatalogEdit } from '../storage/manifest.js';
import type { TableSchema } from '../storage/schema.js';
import type { TableVersion } from '../storage/table-version.js';
import type { View } from '../storage/view.js';
import type { Column } from '../types/sql-type.js';
import type { Input } from '../wasm/chunk-reader.js';
import type { SizeGuard } from './size-guard.js';

/** A statement that runs as pipelines. It can run again on any version in which its tables have the same schemas. */
export interface PipelinePlan {
  readonly kind: 'pipelines';
  readonly spec: QuerySpec;
  /** What `EXPLAIN` shows in its place, if it reads a sealed view. */
  readonly outline?: QuerySpec;
  /** The columns of the result. A write has none without `RETURNING`. */
  readonly columns: readonly Column[];
  /** The tables as they were when the statement was planned. Only their schemas and sizes may be used later. */
  readonly tables: readonly TableVersion[];
  /** The plan holds for as long as these views' names stand for these very views. */
  readonly views?: readonly View[];
  /** The plan holds only for as long as these names stand for nothing. */
  readonly missedNames?: readonly string[];
  readonly inputs: readonly Input[];
  /** The estimates from parameters that its joins were chosen by. */
  readonly sizeGuards?: readonly SizeGuard[];
  /** Whether it moves the counter of a sequence. */
  readonly drawsNumbers?: boolean;
  /** Whether an estimate had to do without rows that were still in their file. Its next run deserves a new plan. */
  readonly isProvisional?: boolean;
  /** The table that it writes, as it will be afterwards. */
  readonly target?: TableSchema;
  /** The plan's rows are not a result but the labels of an ENUM, for which this gives the change to the catalog. */
  withLabels?(labels: readonly string[]): Plan;
}

/** A statement that only changes the catalog. */
export interface CatalogPlan extends CatalogEdit {
  readonly kind: 'catalog';
  /** The rows that this removes from a table that stays. */
  readonly changes?: number;
}

export type Plan = PipelinePlan | CatalogPlan | { readonly kind: 'nothing' };

export const NOTHING: Plan = { kind: 'nothing' };
