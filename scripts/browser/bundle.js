import { rolldown } from 'rolldown';

/** Unlike esbuild, rolldown keeps what lazy chunks share with their entry in that entry, so a page loads one file. */
export async function bundle(input, output) {
  const build = await rolldown({
    platform: 'browser',
    preserveEntrySignatures: 'allow-extension',
    makeAbsoluteExternalsRelative: false,
    transform: { target: 'es2022' },
    ...input,
  });
  return (await build.generate({ format: 'esm', ...output })).output;
}
