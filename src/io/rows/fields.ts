/** The names under which an object that is not plain may hold values. */
export interface Fields {
  /** The enumerable properties that are not methods, with the inherited ones. */
  readonly listed: readonly string[];
  /** The getters of its class, which may be fields or mere conveniences. */
  readonly getters: readonly string[];
}

const NO_FIELDS: Fields = { listed: [], getters: [] };

function united(first: readonly string[], second: readonly string[]): readonly string[] {
  return second.length === 0 ? first : [...new Set([...first, ...second])];
}

/** Lists fields, and looks at each prototype only once. */
export class FieldFinder {
  private readonly byPrototype = new WeakMap<object, Fields>();

  fieldsOf(value: object): Fields {
    const { listed, getters } = this.inheritedFrom(Object.getPrototypeOf(value));
    const all = united(Object.keys(value), listed);
    return { listed: all, getters: getters.length === 0 ? getters : getters.filter((name) => !all.includes(name)) };
  }

  private inheritedFrom(prototype: object | null): Fields {
    if (!prototype) return NO_FIELDS;
    const known = this.byPrototype.get(prototype);
    if (known) return known;
    const properties = Object.entries(Object.getOwnPropertyDescriptors(prototype));
    const namesOf = (isWanted: (property: PropertyDescriptor) => unknown): string[] =>
      properties.filter(([name, property]) => name !== '__proto__' && isWanted(property)).map(([name]) => name);
    const { listed, getters } = this.inheritedFrom(Object.getPrototypeOf(prototype));
    const values = namesOf(({ enumerable, value }) => enumerable && typeof value !== 'function');
    const fields = {
      listed: united(listed, values),
      getters: united(
        getters,
        namesOf(({ get }) => get),
      ),
    };
    this.byPrototype.set(prototype, fields);
    return fields;
  }
}
