import { readFileSync } from 'node:fs';

/** A layout or an enum, as scripts/bindings.js writes it. */
const RECORD = /^export const (\w+) = \{ (.*) \} as const;$/gm;
const IMPORTED = /import \{([^}]*)\} from '[./]*bindings\/generated\.js'/g;

const numbers = new Map(
  [...readFileSync('src/bindings/generated.ts', 'utf8').matchAll(RECORD)].flatMap(([, record, members]) =>
    members.split(', ').map((member) => `${record}.${member}`.split(': ')),
  ),
);

/** A plugin that writes the numbers of the kernels' layouts and enums where they are used, so that no page downloads their names. */
export const inlineBindings = {
  name: 'inline-bindings',
  transform: {
    filter: { code: 'bindings/generated.js' },
    handler(code) {
      const imported = [...code.matchAll(IMPORTED)].flatMap(([, names]) => names.match(/\w+/g));
      return code.replace(/(?<![.\w]|typeof )(\w+)\.\w+/g, (member, record) =>
        imported.includes(record) ? (numbers.get(member) ?? member) : member,
      );
    },
  },
};
