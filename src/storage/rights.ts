/**
 * What a connection may reach. The views, macros and tables that it makes keep these as `madeBy`, so that its SQL gains
 * nothing when someone else's statement runs it. What the database itself has made has none.
 */
export interface Rights {
  /** The one schema that it is confined to, as that was declared. */
  readonly schema?: string;
  readonly files: boolean;
}
