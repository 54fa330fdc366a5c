import { byId, messageOf } from '../page.js';

// Nothing but this small file has to load for the page to say what went wrong.
try {
  const { Workbench } = await import('./workbench.js');
  await new Workbench().start();
} catch (error) {
  const reason = messageOf(error).replace(/\.$/, '');
  const textContent = `The engine could not start: ${reason}. Reload the page to try again. Your tables are untouched.`;
  Object.assign(byId('notice'), { hidden: false, role: 'alert', className: 'failed', textContent });
  byId('status').textContent = '';
  byId('main').inert = true;
}
