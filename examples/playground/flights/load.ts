import type { Database } from 'morseldb';
import { fetchSample } from '../page.js';

export interface Airport {
  readonly code: string;
  readonly city: string;
  /** All that a search looks at. */
  readonly description: string;
}

// Each column that a chart brushes holds whole numbers, so a range has ends that can be shown exactly.
const FLIGHTS = `
  CREATE TABLE flights AS
  SELECT *, dayofyear(date) AS day_of_year, 60 * hour(date) + minute(date) AS minute_of_day
  FROM 'flights.parquet'`;

const AIRPORTS = `
  SELECT iata AS code, coalesce(city, name) AS city, concat_ws(' ', iata, name, city, state) AS description
  FROM 'airports.csv'
  WHERE iata IN (SELECT origin FROM flights UNION SELECT destination FROM flights)
  ORDER BY code`;

/** Makes the table `flights`, and gives the airports that occur in it. */
export async function load(db: Database, onProgress: (share: number) => void): Promise<Airport[]> {
  const [flights, airports] = await Promise.all([fetchSample('flights-3m.parquet'), fetchSample('airports.csv')]);
  db.register('flights.parquet', flights);
  db.register('airports.csv', airports);
  await db.exec(FLIGHTS, [], { onProgress: ({ bytesRead }) => onProgress(bytesRead / flights.size) });
  return db.rows<Airport>(AIRPORTS);
}
