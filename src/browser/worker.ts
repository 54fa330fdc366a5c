import type * as Engine from './engine.js';
import { importUrl, type PartModule, partLoader } from './parts.js';

function askForUrl(name: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data: url }) => (url ? resolve(url) : reject(new Error('the page could not find it')));
    postMessage(name, { transfer: [port2] });
  });
}

const load = partLoader((name) => askForUrl(name).then(importUrl<PartModule>));

// The page then frees what this worker was using.
self.onerror = () => close();

// Only a reported error reaches the page. A rejection would leave it waiting.
self.onmessage = ({ data: part, ports: [port] }) =>
  load<Pick<typeof Engine, 'serve'>>(part)
    .then(({ serve }) => serve(port))
    .catch(reportError);
