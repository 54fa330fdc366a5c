import * as morseldb from 'morseldb';
import { script } from '../../../script.js';

export async function POST(request) {
  return Response.json(await script(morseldb, await request.json()));
}
