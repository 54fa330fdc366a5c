export { checkJson } from './check';
