import type { Draft } from "./draft";

const MOST_STEPS = 500;

// A draft, and the steps that led to it.
export class History {
  private steps: string[];
  private at = 0;

  constructor(public draft: Draft) {
    this.steps = [JSON.stringify(draft)];
  }

  get text(): string {
    return this.steps[this.at];
  }

  // Makes one step of whatever has been changed in the draft since the last.
  commit(): void {
    const text = JSON.stringify(this.draft);
    if (text === this.text) return;
    this.steps = [...this.steps.slice(0, this.at + 1), text].slice(-MOST_STEPS);
    this.at = this.steps.length - 1;
  }

  // -1 undoes, and 1 redoes.
  can(way: number): boolean {
    return this.at + way >= 0 && this.at + way < this.steps.length;
  }

  go(way: number): void {
    if (this.can(way)) this.at += way;
    this.draft = JSON.parse(this.text) as Draft;
  }
}
