import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The licences and notices of the packages that the bundled modules come from. */
export function licensesOf(moduleIds) {
  const folders = new Set(moduleIds.flatMap((id) => id.match(/^.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/) ?? []));
  const sections = [...folders].sort().map((folder) => {
    const read = (file) => readFileSync(join(folder, file), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const texts = readdirSync(folder).filter((file) => /^(licen[sc]e|notice)/i.test(file));
    return [`=== ${name} ${version} (${license}) ===`, ...texts.map(read)].join('\n\n');
  });
  return sections.join('\n\n');
}
