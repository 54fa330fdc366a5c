#!/usr/bin/env node
import { runnerOf } from './cli/database-runner.js';
import { main } from './cli/main.js';
import { open } from './index.js';

process.exitCode = await main(process.argv.slice(2), async (options) => runnerOf(await open(options)));
