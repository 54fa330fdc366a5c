// The file format of SQLite's sqllogictest: records with blank lines between them.

/**
 * The statements and queries that apply to the dialect, up to a `halt`. Each has its `line` and `sql`. A statement says
 * whether it `fails`. A query has a letter for each column's type, a way to `sort`, and the `expected` lines.
 */
export function* recordsOf(text, dialect) {
  const lines = text.split(/\r?\n/);
  for (let start = 0, end; start < lines.length; start = end + 1) {
    for (end = start; end < lines.length && lines[end].trim() !== ''; ) end++;
    let applies = true;
    for (; start < end && /^(#|skipif |onlyif )/.test(lines[start]); start++) {
      const [word, name] = lines[start].split(/\s+/);
      if (word === (name === dialect ? 'skipif' : 'onlyif')) applies = false;
    }
    if (start === end || !applies) continue;
    const [kind, argument, sort] = lines[start].trim().split(/\s+/);
    const body = lines.slice(start + 1, end);
    const line = start + 1;
    if (kind === 'halt') return;
    if (kind === 'statement') {
      yield { line, sql: body.join('\n'), fails: argument === 'error' };
    } else if (kind === 'query') {
      const rule = body.includes('----') ? body.indexOf('----') : body.length;
      yield { line, sql: body.slice(0, rule).join('\n'), types: argument, sort, expected: body.slice(rule + 1) };
    } else if (kind !== 'hash-threshold') {
      throw new Error(`Line ${line} starts no known record: ${lines[start]}`);
    }
  }
}
