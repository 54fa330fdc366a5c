// This makes a folder that can be deployed by itself. Nothing here is for morseldb.
export default { output: 'standalone' };
