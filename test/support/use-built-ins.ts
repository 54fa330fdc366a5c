// Tests that bind calls without opening a database need the built-in functions too.
import '../../src/functions/built-ins.js';
