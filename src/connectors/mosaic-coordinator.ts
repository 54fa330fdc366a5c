// The part of Mosaic's types that morseldb uses. It is declared here, so that the package does not depend on Mosaic.

/** What Mosaic asks of a database. */
export interface MosaicConnector {
  query(request: { type: 'arrow'; sql: string }, options?: { signal?: AbortSignal }): Promise<Uint8Array>;
  query(request: { type: 'exec'; sql: string }, options?: { signal?: AbortSignal }): Promise<void>;
}

/** A mark of a chart, an input, or anything else that shows the result of a query. */
export interface MosaicClient {
  readonly initialized: boolean;
  /** Unless this is true, Mosaic does not pre-aggregate for the client. */
  readonly filterStable: boolean;
  readonly pending: Promise<unknown>;
  readonly filterBy?: { predicate(client: unknown, noSkip: boolean): unknown };
  initialize(): void;
  prepare(): Promise<unknown>;
  query(filter?: unknown): unknown;
  requestQuery(query?: unknown): unknown;
}

export interface MosaicCoordinator {
  readonly clients: ReadonlySet<MosaicClient>;
  readonly manager: { cache(): { clear(): void } };
  readonly preaggregator: {
    readonly schema: string;
    enabled: boolean;
    /** Gives `null` for a client that must run its own query. */
    request(client: MosaicClient, selection: unknown, clause: unknown): unknown;
  };
  databaseConnector(connector: MosaicConnector): unknown;
  logger(): { error(error: unknown): void };
  exec(sql: string): PromiseLike<unknown>;
  /** Options that Mosaic does not know reach the connector with the request. */
  query(sql: string, options: { cache: boolean; isHousekeeping: boolean }): PromiseLike<Iterable<unknown>>;
}
