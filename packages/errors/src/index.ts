// Each library's tarball holds its own copies of the others, so an error also records the names of its classes.
const CLASSES = Symbol.for("squad.error.classes");

/** A failure that Squad foresaw. The message gives the cause and the fix, and `code` is kebab-case, for programs. */
export class SquadError<Code extends string = string> extends Error {
  constructor(
    readonly code: Code,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    const names: string[] = [];
    for (let kind = new.target; kind.prototype instanceof Error; kind = Object.getPrototypeOf(kind))
      names.push(kind.name);
    Object.defineProperty(this, CLASSES, { value: names });
  }

  static override [Symbol.hasInstance](this: new (...args: never[]) => unknown, value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: it is the subclass that is asked about
    const { prototype, name } = this;
    if (!(value instanceof Error)) return false;
    // A name that a minifier has shortened could be any class's.
    const isCopy = /(Error|Refusal)$/.test(name) && Reflect.get(value, CLASSES)?.includes(name);
    return isCopy || Object.prototype.isPrototypeOf.call(prototype, value);
  }
}

export function isSquadError(error: unknown): error is SquadError {
  return error instanceof Error && CLASSES in error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
