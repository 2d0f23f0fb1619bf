import { sha256 } from "../files.ts";

/** For each way of observing: its name, what it was asked about, and a hash of its answers. */
export type Testimony = [name: string, subjects: string[], hash: string][];

interface Observer {
  answers: Map<string, unknown>;
  ask(subject: string): unknown;
}

/** Notes each question that is put to the world, so that a later run can tell whether it would get the same answers. */
export class Observations {
  private readonly observers = new Map<string, Observer>();
  private isRepeatable = true;

  /** `observe` is asked once about each subject. It gives what JSON can hold, or a promise of that. */
  add<Answer>(name: string, observe: (subject: string) => Answer): (subject?: string) => Answer {
    const answers = new Map<string, Answer>();
    const ask = (subject = ""): Answer => {
      const known = answers.get(subject);
      if (known !== undefined) return known;
      try {
        const answer = observe(subject);
        answers.set(subject, answer);
        return answer;
      } catch (error) {
        this.giveUp();
        throw error;
      }
    };
    this.observers.set(name, { answers, ask });
    return ask;
  }

  /** Something was seen that could change without any answer changing. */
  giveUp(): void {
    this.isRepeatable = false;
  }

  /** Null if it would not tell of every change. */
  async testify(): Promise<Testimony | null> {
    const testimony: Testimony = [];
    for (const [name, { answers }] of this.observers) {
      const subjects = [...answers.keys()];
      const hash = await this.hashOf(name, subjects);
      if (hash === null) return null;
      testimony.push([name, subjects, hash]);
    }
    return this.isRepeatable ? testimony : null;
  }

  async confirm(testimony: Testimony): Promise<boolean> {
    for (const [name, subjects, hash] of testimony) if ((await this.hashOf(name, subjects)) !== hash) return false;
    return true;
  }

  /** Null if there is no answer. Whoever needs one meets the error again. */
  private async hashOf(name: string, subjects: string[]): Promise<string | null> {
    const { ask } = this.observers.get(name) as Observer;
    try {
      const answers = subjects.map((subject) => ask(subject));
      return sha256(JSON.stringify(answers[0] instanceof Promise ? await Promise.all(answers) : answers));
    } catch {
      return null;
    }
  }
}
