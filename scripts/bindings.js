import { CommonFlags, DecoratorFlags, ElementKind } from 'assemblyscript';

const HEADER = '// Generated from assembly/ by scripts/bindings.js. Do not edit.\n';

function valueType(type) {
  if (type.size === 0) return 'void';
  return type.size === 64 && type.isIntegerValue ? 'bigint' : 'number';
}

function signatureOf(program, name, prototype) {
  const kernel = program.resolver.resolveFunction(prototype, null);
  const parameters = kernel.signature.parameterTypes.map(
    (type, index) => `${kernel.getParameterName(index)}: ${type.size === 1 ? 'boolean' : valueType(type)}`,
  );
  return `  ${name}(${parameters.join(', ')}): ${valueType(kernel.signature.returnType)};`;
}

function layoutOf(program, prototype) {
  const layout = program.resolver.resolveClass(prototype, null);
  const fields = [...layout.members]
    .filter(([, member]) => member.kind === ElementKind.PropertyPrototype && member.isField)
    .map(([name, member]) => `${name}: ${member.instance.memoryOffset}`);
  return `export const ${prototype.name}Layout = { ${fields.join(', ')}, byteLength: ${layout.nextMemoryOffset} } as const;`;
}

function enumOf({ name, members }) {
  const values = [...members.keys()].map((member, index) => `${member}: ${index}`);
  return `export const ${name} = { ${values.join(', ')} } as const;\nexport type ${name} = (typeof ${name})[keyof typeof ${name}];`;
}

function declarationOf(program, element) {
  const { declaration } = element;
  if (element.kind === ElementKind.Enum) {
    if (declaration.values.some((value) => value.initializer)) throw new Error(`${element.name} must count from 0`);
    return enumOf(element);
  }
  if (element.kind === ElementKind.ClassPrototype && element.hasDecorator(DecoratorFlags.Unmanaged)) {
    return element.is(CommonFlags.Generic) ? undefined : layoutOf(program, element);
  }
  if (element.kind === ElementKind.Global && element.is(CommonFlags.Const)) {
    const initializer = declaration.initializer.range.toString();
    if (/^[\dxa-f <]+$/.test(initializer)) return `export const ${element.name} = ${initializer};`;
  }
  return undefined;
}

function exportsOf(file) {
  return [...(file.exports ?? []), ...(file.exportsStar ?? []).flatMap(exportsOf)];
}

/** The compiler would export one of two namesakes, and TypeScript would take them for overloads. */
function checkNames(exported) {
  const byName = new Map(exported);
  const [name] = exported.find(([name, element]) => byName.get(name) !== element) ?? [];
  if (name) throw new Error(`Two kernels are named ${name}`);
}

/**
 * TypeScript for what both languages must agree on, so that it is declared once: the kernels that the entry file
 * exports, and every exported unmanaged class (as byte offsets), enum and whole-number constant.
 */
export function describeBindings(program) {
  const files = [...program.filesByName.values()].filter((file) => file.name.startsWith('assembly/'));
  const elements = new Set(files.flatMap(exportsOf).map(([, element]) => element));
  const declarations = [...elements].map((element) => declarationOf(program, element)).filter(Boolean);
  const exported = exportsOf(program.filesByName.get('assembly/index'));
  checkNames(exported);
  const kernels = exported
    .filter(([, element]) => element.kind === ElementKind.FunctionPrototype)
    .map(([name, prototype]) => signatureOf(program, name, prototype));
  return [HEADER, ...declarations, '', 'export interface Kernels {', ...kernels, '}', ''].join('\n');
}
