import * as errors from '../types/errors.js';

// Bundlers give a worker a second copy of all the code that it imports. So the engine is built as "parts", which a
// bundler leaves whole, and which a page and its workers load from the same URLs. A part imports nothing: it is a
// function that asks for other parts by name, and returns its exports.

export type Part = (load: LoadPart) => Promise<unknown>;
export type PartModule = { readonly default: Part };
export type LoadPart = <Exports>(name: string) => Promise<Exports>;

export function importUrl<Module>(url: string): Promise<Module> {
  return import(/* webpackIgnore: true */ /* @vite-ignore */ url);
}

/** Runs each part once. `modules` are the ordinary ones that parts may ask for. */
export function partLoader(
  importPart: (name: string) => Promise<PartModule>,
  modules: Record<string, () => Promise<unknown>> = {},
): LoadPart {
  const loaded = new Map<string, Promise<unknown>>([['errors', Promise.resolve(errors)]]);
  async function run(name: string): Promise<unknown> {
    try {
      return await (modules[name]?.() ?? importPart(name).then((part) => part.default(load)));
    } catch (cause) {
      loaded.delete(name);
      throw new errors.MorselError('IO', `Cannot load morseldb's part "${name}": ${cause}`, { cause });
    }
  }
  function load<Exports>(name: string): Promise<Exports> {
    if (!loaded.has(name)) loaded.set(name, run(name));
    return loaded.get(name) as Promise<Exports>;
  }
  return load;
}
