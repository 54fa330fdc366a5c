import type { Definition } from '../storage/definition.js';
import type { Manifest } from '../storage/manifest.js';
import { fullName, INFORMATION_SCHEMA, isTemporary, MAIN_SCHEMA, partsOf, TEMP_SCHEMA } from '../storage/names.js';
import { foldName } from '../storage/schema.js';
import type { TableVersion } from '../storage/table-version.js';
import type { View } from '../storage/view.js';
import type { Permissions } from './permissions.js';

/**
 * A version of the database, as one connection sees it. The planner finds and lists names only here, so what this hides
 * is in no error, suggestion or system view. Names are full ones.
 */
export class Catalog {
  /** The schema that the connection is confined to. */
  readonly confinement?: string;

  constructor(
    private readonly manifest: Manifest,
    readonly permissions: Permissions = {},
  ) {
    this.confinement = permissions.rights?.schema;
  }

  /** Where a name without a schema is looked for last. */
  get defaultSchema(): string {
    return this.confinement ?? MAIN_SCHEMA;
  }

  get tables(): TableVersion[] {
    return this.manifest.tables.values().filter(({ schema }) => this.shows(schema.name));
  }

  get views(): View[] {
    return this.manifest.views.values().filter(({ name }) => this.shows(name));
  }

  get definitions(): Definition[] {
    return this.manifest.definitions.values().filter(({ name }) => this.shows(name));
  }

  get schemas(): string[] {
    return this.manifest.schemas.values().filter((schema) => this.findSchema(schema));
  }

  nameOf(text: string, schema?: string): string {
    const full = fullName(text, schema);
    return schema && foldName(schema) === TEMP_SCHEMA ? (this.permissions.tempPrefix ?? '') + full : full;
  }

  /** Whether an object of this name would be the connection's to see. */
  shows(name: string): boolean {
    if (isTemporary(name)) return foldName(name).startsWith(this.permissions.tempPrefix ?? TEMP_SCHEMA);
    return this.isInReach(partsOf(name).schema);
  }

  hasName(name: string): boolean {
    return this.manifest.hasName(name) && this.uses(name);
  }

  findTable(name: string): TableVersion | undefined {
    const table = this.manifest.findTable(name);
    return table && this.uses(name) ? table : undefined;
  }

  findView(name: string): View | undefined {
    const view = this.manifest.findView(name);
    return view && this.uses(name) ? view : undefined;
  }

  findDefinition(key: string): Definition | undefined {
    const found = this.manifest.findDefinition(key);
    const maker = found && 'madeBy' in found && found.madeBy;
    const isBarred = maker && this.permissions.seal?.trusts(maker) === false;
    return found && !isBarred && this.uses(found.name) ? found : undefined;
  }

  findSchema(name: string): string | undefined {
    const schema = this.manifest.findSchema(name);
    return schema === TEMP_SCHEMA || schema === INFORMATION_SCHEMA || this.isInReach(name) ? schema : undefined;
  }

  private isInReach(schema: string): boolean {
    return !this.confinement || foldName(schema) === foldName(this.confinement);
  }

  /** `nameOf` gives no name of another connection's temporary object, so only a confinement can hide this one. */
  private uses(name: string): boolean {
    this.permissions.seal?.namesUsed.add(name);
    return !this.confinement || this.shows(name);
  }
}
