import { serveSite } from './site.js';

const port = Number(process.env.PORT ?? 5180);
try {
  const { url } = await serveSite(port);
  console.log(
    `The playground is at ${url}\nThe flights dashboard is at ${url}flights.html\nThe live board is at ${url}live.html`,
  );
} catch (error) {
  if (error.code !== 'EADDRINUSE') throw error;
  console.error(`Port ${port} is taken. Name another in PORT.`);
  process.exitCode = 1;
}
