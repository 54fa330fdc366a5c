export interface Sample {
  readonly title: string;
  readonly note: string;
  /** The file in vega-datasets for each table. */
  readonly tables: Readonly<Record<string, string>>;
  /** It names the schema, so that no table of the user's stands in for a sample's. */
  sql(schema: string): string;
}

export const SAMPLES: readonly Sample[] = [
  {
    title: 'Seattle weather',
    note: '1,461 days, CSV',
    tables: { weather: 'seattle-weather.csv' },
    sql: (schema) => `-- Seattle, month by month
SELECT date_trunc('month', date)::DATE AS month,
       round(avg(temp_max), 1) AS mean_high,
       round(sum(precipitation)) AS rain_mm,
       sum(CASE WHEN weather = 'sun' THEN 1 ELSE 0 END) AS sunny_days
FROM ${schema}.weather
GROUP BY ALL
ORDER BY month`,
  },
  {
    title: 'Flights and airports',
    note: '3,000,000 rows, Parquet',
    tables: { flights: 'flights-3m.parquet', airports: 'airports.csv' },
    sql: (schema) => `-- Where do long flights leave from, and how late do they arrive?
SELECT a.name AS airport, a.state,
       count(*) AS flights,
       avg(f.delay)::DECIMAL(5, 1) AS mean_delay,
       max(f.distance) AS longest
FROM ${schema}.flights f
JOIN ${schema}.airports a ON a.iata = f.origin
WHERE f.distance > 1000
GROUP BY ALL
ORDER BY flights DESC`,
  },
  {
    title: 'A million rows',
    note: 'The most delayed, to scroll',
    tables: { flights: 'flights-3m.parquet' },
    sql: (schema) => `SELECT *\nFROM ${schema}.flights\nORDER BY delay DESC\nLIMIT 1000000`,
  },
  {
    title: 'Penguins',
    note: '344 birds, JSON',
    tables: { penguins: 'penguins.json' },
    sql: (schema) => `SELECT Species, Island, count(*) AS birds,
       round(avg("Body Mass (g)")) AS mean_grams
FROM ${schema}.penguins
GROUP BY ALL
ORDER BY ALL`,
  },
];
