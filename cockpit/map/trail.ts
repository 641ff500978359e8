const MAX_POINTS = 4000;
const FIRST_STEP_M = 0.5;

// Where a rover has been. As it grows long it grows coarse, and it shrinks when time goes back.
export class Trail {
  x_m: number[] = [];
  y_m: number[] = [];
  private times_s: number[] = [];
  private step_m = FIRST_STEP_M;

  add(x_m: number, y_m: number, time_s: number): void {
    while ((this.times_s.at(-1) ?? -Infinity) > time_s) {
      for (const list of [this.x_m, this.y_m, this.times_s]) list.pop();
    }
    if (Math.hypot(x_m - (this.x_m.at(-1) ?? Infinity), y_m - (this.y_m.at(-1) ?? Infinity)) < this.step_m) return;
    if (this.times_s.length >= MAX_POINTS) {
      const halved = (list: number[]): number[] => list.filter((_, i) => i % 2 === 0);
      [this.x_m, this.y_m, this.times_s] = [this.x_m, this.y_m, this.times_s].map(halved);
      this.step_m *= 2;
    }
    this.x_m.push(x_m);
    this.y_m.push(y_m);
    this.times_s.push(time_s);
  }
}
