// scripts/browser/build.js writes these modules, once it knows which parts there are.

declare module 'morseldb:part-urls' {
  export const partUrls: Record<string, () => URL>;
}

declare module 'morseldb:inlined' {
  export const partImports: Record<string, () => Promise<import('./parts.js').PartModule>>;
  /** Gzipped, in base64. */
  export function sharedKernels(): Promise<{ default: string }>;
  export function unsharedKernels(): Promise<{ default: string }>;
  export const workerSource: string;
}
