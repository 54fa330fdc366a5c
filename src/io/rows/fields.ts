/** The names under which an object that is not plain may hold values. */
export interface Fields {
  /** Its enumerable properties, the inherited ones too, but for methods. */
  readonly listed: readonly string[];
  /** The getters of its class, which may be fields or mere conveniences. */
  readonly getters: readonly string[];
}

/** Lists fields, and remembers the getters of each class. */
export class FieldFinder {
  private readonly gettersByPrototype = new Map<object, readonly string[]>();

  fieldsOf(value: object): Fields {
    const listed: string[] = [];
    for (const name in value) {
      if (Object.hasOwn(value, name) || typeof Reflect.get(value, name) !== 'function') listed.push(name);
    }
    const getters = this.gettersOf(Object.getPrototypeOf(value));
    return { listed, getters: getters.filter((name) => !listed.includes(name)) };
  }

  private gettersOf(prototype: object | null): readonly string[] {
    if (!prototype) return [];
    let getters = this.gettersByPrototype.get(prototype);
    if (!getters) {
      const own = Object.entries(Object.getOwnPropertyDescriptors(prototype))
        .filter(([name, { get }]) => get && name !== '__proto__')
        .map(([name]) => name);
      getters = [...new Set([...this.gettersOf(Object.getPrototypeOf(prototype)), ...own])];
      this.gettersByPrototype.set(prototype, getters);
    }
    return getters;
  }
}
