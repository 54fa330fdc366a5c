/** Runs a limited number of tasks at once, and the others in their order of arrival. */
export class Limiter {
  private readonly waiting: (() => void)[] = [];

  constructor(private vacancies: number) {}

  /** The task starts within this call if there is room for it. */
  async run<Result>(task: () => Promise<Result>): Promise<Result> {
    if (this.vacancies > 0) this.vacancies--;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return await task();
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.vacancies++;
    }
  }
}

/** Works as `Promise.all` does, but fails only once none of the promises is under way any more. */
export async function allEnded(promises: readonly Promise<unknown>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(promises)) if (outcome.status === 'rejected') throw outcome.reason;
}
