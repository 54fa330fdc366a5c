// Reading and writing files loads on first use. Nothing may import this but by `import()`.

export { copyTo } from './copy-to.js';
export { Export } from './export.js';
export { openFiles } from './open-files.js';
