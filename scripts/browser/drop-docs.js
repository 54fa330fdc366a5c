const TEXT = String.raw`(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\x60[^\x60]*\x60)`;
const DOC_CALL = new RegExp(String.raw`\bdoc\(\s*${TEXT},\s*${TEXT},?\s*\)`, 'g');

/** A plugin that leaves the prose of the function catalog out of a bundle. Only docs/functions.md is made from it. */
export const dropDocs = {
  name: 'drop-docs',
  transform: {
    filter: { id: /src[\\/](functions|plan[\\/]rare)[\\/]/ },
    handler: (code) => code.replace(DOC_CALL, 'undefined'),
  },
};
