import * as morseldb from 'morseldb';
import { playOnPage } from './scenarios.js';

playOnPage(morseldb);
