import type * as Arrow from 'apache-arrow';
import { MorselError } from '../../types/errors.js';

export type ArrowModule = typeof Arrow;

let loading: Promise<ArrowModule> | undefined;
let loaded: ArrowModule | undefined;

export function arrowIfLoaded(): ArrowModule | undefined {
  return loaded;
}

/** Importing apache-arrow takes about 100 ms, which programs that only use `rows` and `exec` never pay. */
export function loadArrow(): Promise<ArrowModule> {
  loading ??= import('apache-arrow').then(
    (module) => {
      loaded = module;
      return module;
    },
    (cause: unknown) => {
      loading = undefined;
      const message = 'This call needs the package apache-arrow, which could not be loaded: npm install apache-arrow';
      throw new MorselError('UNSUPPORTED', message, { cause });
    },
  );
  return loading;
}
