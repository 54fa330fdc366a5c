const SALES = 300_000;

/** Joins, upserts, files and errors. Its tables make an unshared memory grow several times. */
export async function work({ open, MorselError }, { parquet, ...options }) {
  const db = await open(options);
  await db.ready;
  const first = async (sql, parameters) => (await db.rows(sql, parameters, { rowMode: 'array' }))[0];
  await db.exec('CREATE TABLE sales (id INTEGER PRIMARY KEY, shop INTEGER, amount INTEGER, note VARCHAR)');
  const id = Int32Array.from({ length: SALES }, (_, row) => row);
  const note = Array.from(id, (row) => `ticket number ${row}`);
  await db.insert('sales', { id, shop: id.map((row) => row % 3), amount: id.map((row) => row % 10), note });
  db.register('shops.csv', new File(['shop,city\r\n0,Oslo\r\n1,Zürich\r\n2,"Rome, Lazio"\r\n'], 'shops.csv'));
  await db.exec("CREATE TABLE shops AS FROM 'shops.csv'");
  await db.insert('sales', [{ id: 0, shop: 0, amount: 1000, note: '' }], { onConflict: 'replace' });
  await db.exec("INSERT INTO sales VALUES (1, 1, 7, '') ON CONFLICT DO UPDATE SET amount = amount + excluded.amount");
  const totals = 'SELECT city, sum(amount) AS total FROM sales JOIN shops USING (shop) GROUP BY city ORDER BY city';
  db.register('totals.arrow', await db.ipc(totals));
  db.register(
    'squares.parquet',
    Uint8Array.from(atob(parquet), (byte) => byte.charCodeAt(0)),
  );
  const failure = await db.rows('SELECT max(amount * 1000000000) FROM sales WHERE id > 200000').catch((error) => error);
  const answers = {
    totals: await db.rows(totals),
    arrow: [...(await db.query(totals)).getChild('city')],
    selfJoin: await first('SELECT count(*), max(b.note) FROM sales a JOIN sales b ON b.id = a.id + ?', [5]),
    parquet: await first("SELECT count(*), max(square) FROM 'squares.parquet' WHERE square % 10 <> 7"),
    regex: await first("SELECT count(*) FROM sales WHERE regexp_matches(note, ' \\d{5}7$') AND shop = 1"),
    failure: [failure instanceof MorselError, failure.code],
  };
  const [plan] = await first('EXPLAIN ANALYZE SELECT sum(amount) FROM sales WHERE shop > 0');
  const { threads } = db;
  await db.close();
  return { answers, threads, drivers: Math.max(...[...plan.matchAll(/dop=(\d+)/g)].map(([, dop]) => dop)) };
}

const SCENARIOS = {
  work,

  async firstRows({ open }, options) {
    const db = await open(options);
    await db.ready;
    return { rows: await db.rows('SELECT 6 * 7 AS answer'), threads: db.threads };
  },

  async compiled(morseldb, { wasm, ...options }) {
    return SCENARIOS.firstRows(morseldb, { ...options, wasm: await WebAssembly.compileStreaming(fetch(wasm)) });
  },

  ownWorker(_, options) {
    const script = 'own-worker.js';
    const worker = new Worker(script, { type: 'module' });
    worker.postMessage(options);
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = reject;
    });
  },

  /** The query would take hours. It is cancelled in the thirtieth frame. */
  async cancel({ open }, options) {
    const db = await open(options);
    await db.ready;
    await db.insert('t', { n: Int32Array.from({ length: 2_000_000 }, (_, row) => row) }, { create: true });
    const controller = new AbortController();
    const sql = 'SELECT count(*) FROM t a, t b WHERE (a.n + b.n) % 7 = 3';
    const running = db.rows(sql, [], { signal: controller.signal }).catch((reason) => reason);
    for (let frame = 0; frame < 30; frame++) await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve));
    controller.abort('enough');
    let framesAfterCancel = 0;
    const countFrames = () => requestAnimationFrame(() => countFrames(framesAfterCancel++));
    countFrames();
    return { reason: await running, framesAfterCancel, after: await db.rows('SELECT count(*) AS n FROM t') };
  },

  /** More than a browser allows at once. Each is closed while its worker is still starting. */
  async reopen({ open }, options) {
    let sum = 0;
    for (let round = 0; round < 150; round++) {
      const db = await open(round % 30 === 0 ? options : { threads: 1 });
      const { ready } = db;
      sum += (await db.rows('SELECT ? AS n', [round]))[0].n;
      await Promise.all([db.close(), ready]);
    }
    return { sum };
  },
};

export async function playOnPage(morseldb) {
  const search = new URLSearchParams(location.search);
  const outcome = await SCENARIOS[search.get('scenario')](morseldb, JSON.parse(search.get('options'))).catch(
    ({ code, message }) => ({ code, message }),
  );
  document.body.append(Object.assign(document.createElement('output'), { textContent: JSON.stringify(outcome) }));
}
