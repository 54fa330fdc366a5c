import type { Manifest } from '../storage/manifest.js';
import { partsOf } from '../storage/names.js';

/** Picks out the tables and views whose changes do not matter. Without a name, it is asked about the schema itself. */
export type Ignored = (schema: string, name?: string) => boolean;

/** What a name stood for in one version. It keeps none of that version's memory. */
interface Sighting {
  readonly version: number;
  readonly contents?: object;
  readonly view?: object;
}

function sightingOf(manifest: Manifest, name: string): Sighting {
  return { version: manifest.version, contents: manifest.findTable(name)?.contents, view: manifest.findView(name) };
}

function hasChanged(name: string, { contents, view }: Sighting, head: Manifest): boolean {
  return contents !== head.findTable(name)?.contents || view !== head.findView(name);
}

/** The tables and views that some queries have read. It tells whether their results still hold. */
export class ReadSet {
  private readonly sightings = new Map<string, Sighting>();
  /** The oldest version that a query read without telling what. It is not pinned, and serves only to compare. */
  private readWhole?: Manifest;

  constructor(private readonly isIgnored: Ignored) {}

  /** There are none to give once any change may matter. */
  get names(): string[] | undefined {
    return this.readWhole ? undefined : [...this.sightings.keys()];
  }

  /** Without names, as when a table is not there yet, any change may matter. Of two reads, the older counts. */
  add(manifest: Manifest, names: readonly string[] | undefined): void {
    const isOlder = (known?: { version: number }): boolean => !known || manifest.version < known.version;
    if (!names && isOlder(this.readWhole)) this.readWhole = manifest;
    for (const name of names ?? []) {
      if (this.matters(name) && isOlder(this.sightings.get(name))) this.sightings.set(name, sightingOf(manifest, name));
    }
  }

  isStaleAt(head: Manifest): boolean {
    for (const [name, sighting] of this.sightings) if (hasChanged(name, sighting, head)) return true;
    const seen = this.readWhole;
    if (!seen) return false;
    if (seen.schemas !== head.schemas && this.schemasOf(seen) !== this.schemasOf(head)) return true;
    const names = head.namesTouchedSince(seen);
    return names.some((name) => this.matters(name) && hasChanged(name, sightingOf(seen, name), head));
  }

  private matters(fullName: string): boolean {
    const { schema, name } = partsOf(fullName);
    return !this.isIgnored(schema, name);
  }

  /** As one text, so that two versions' can be compared. */
  private schemasOf({ schemas }: Manifest): string {
    return JSON.stringify([...schemas.values()].filter((schema) => !this.isIgnored(schema)).sort());
  }
}
