import { rolldown } from 'rolldown';
import { dropDocs } from './drop-docs.js';
import { inlineBindings } from './inline-bindings.js';

/** A bundler that lowers newer syntax adds helpers outside a part, which a worker of the inlined build would lack. */
export const TARGET = 'es2020';

/** Unlike esbuild, rolldown keeps what lazy chunks share with their entry in that entry, so a page loads one file. */
export async function bundle(input, output) {
  const build = await rolldown({
    platform: 'browser',
    preserveEntrySignatures: 'allow-extension',
    makeAbsoluteExternalsRelative: false,
    transform: { target: TARGET },
    ...input,
    plugins: [dropDocs, inlineBindings, ...(input.plugins ?? [])],
  });
  return (await build.generate({ format: 'esm', ...output })).output;
}
