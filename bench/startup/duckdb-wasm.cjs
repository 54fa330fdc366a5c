const duckdb = require('@duckdb/duckdb-wasm/blocking');

const bundle = (name) => ({ mainModule: require.resolve(`@duckdb/duckdb-wasm/dist/duckdb-${name}.wasm`) });

async function main() {
  const bundles = { mvp: bundle('mvp'), eh: bundle('eh') };
  const db = await duckdb.createDuckDB(bundles, new duckdb.VoidLogger(), duckdb.NODE_RUNTIME);
  await db.instantiate(() => {});
  console.log(JSON.stringify(db.connect().query(process.argv[2]).toArray()));
}

main();
