/** One end of the channel between the calling thread and a worker. Messages are structured-cloned. */
export interface Port<Outgoing, Incoming> {
  send(message: Outgoing): void;
  onMessage(listener: (message: Incoming) => void): void;
}

export interface WorkerHandle<Outgoing, Incoming> extends Port<Outgoing, Incoming> {
  /** Fires when the worker fails to start, throws or exits. */
  onFailure(listener: (cause: unknown) => void): void;
  /** Whether the worker keeps its host process alive. It does not at first. */
  keepAlive(wanted: boolean): void;
  terminate(): Promise<void>;
}

export interface FileStream {
  /** In bytes, where it is known. */
  readonly size?: number;
  /** Leaving the iteration early closes the file. */
  readonly pieces: AsyncIterable<Uint8Array>;
}

/** Runs the task after the timers and events that are due. */
export type YieldToHost = (task: () => void) => void;

/** All that the engine needs of its host. */
export interface Platform {
  readonly cores: number;
  readonly yieldToHost: YieldToHost;
  compileKernels(): Promise<WebAssembly.Module>;
  startWorker<Outgoing, Incoming>(): WorkerHandle<Outgoing, Incoming>;
  /** Fails with an `IO` error that names the file. */
  openFile(path: string): Promise<FileStream>;
}
