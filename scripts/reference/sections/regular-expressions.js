export const title = 'Regular expressions';
export const note = `The syntax is RE2's, which has no backreferences or lookaround, and a search takes linear time. A last
argument may hold options: \`i\` ignores case, \`s\` lets \`.\` match a line break, and \`l\` takes the pattern as plain text.`;
export const functions = {
  regexp_matches: ['Whether any part matches. Also `~`, and `~*` to ignore case.', "regexp_matches('a12', '\\d+')"],
  regexp_full_match: ['Whether all of it matches. Also `SIMILAR TO`.', "regexp_full_match('a12', '\\d+')"],
  regexp_extract: [
    'The first match or a group of it, or empty text. With the option `k`, text without a match is kept.',
    "regexp_extract('a12', '(\\d)(\\d)', 2)",
  ],
  regexp_replace: [
    'Replaces the first match, or all with the option `g`. `\\1` stands for a group.',
    "regexp_replace('a12', '(\\d)', '[\\1]', 'g')",
  ],
  regexp_escape: ['A pattern that matches just this text.', "regexp_escape('1.5')"],
};
