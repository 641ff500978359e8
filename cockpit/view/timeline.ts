// Long enough for the next sample to have come, short enough not to be felt in the steering.
const DELAY_S = 0.05;
const CATCH_UP_S = 0.4;
const MAX_SAMPLES = 64;
// Samples further apart than this have a seek between them, not a motion.
const MAX_GAP_S = 2;

// The recent samples of one topic.
export class Samples<Sample> {
  private readonly recent: { time_s: number; sample: Sample }[] = [];

  add(sample: Sample, time_s: number): void {
    const gap_s = time_s - (this.newest_s ?? time_s);
    if (gap_s < 0 || gap_s > MAX_GAP_S) this.recent.length = 0;
    if (this.recent.push({ time_s, sample }) > MAX_SAMPLES) this.recent.shift();
  }

  get newest_s(): number | undefined {
    return this.recent.at(-1)?.time_s;
  }

  // The samples on either side of a time, and how far it is from one to the other. It never extrapolates.
  around(time_s: number): { before: Sample; after: Sample; share: number } | undefined {
    if (this.recent.length === 0) return undefined;
    const later = this.recent.findIndex((entry) => entry.time_s > time_s);
    const after = this.recent[later < 0 ? this.recent.length - 1 : later];
    const before = later > 0 ? this.recent[later - 1] : after;
    const share = later > 0 ? (time_s - before.time_s) / (after.time_s - before.time_s) : 0;
    return { before: before.sample, after: after.sample, share };
  }
}

// The simulated time to draw. It runs evenly, just behind the newest sample, however unevenly samples come.
export class Playhead {
  time_s = 0;

  advance(passed_s: number, newest_s: number): void {
    // The run has been rewound.
    if (newest_s < this.time_s) this.time_s = newest_s;
    const ahead_s = Math.min(this.time_s + passed_s, newest_s);
    const error_s = newest_s - DELAY_S - ahead_s;
    const share = error_s > CATCH_UP_S ? 1 : 1 - Math.exp(-passed_s / CATCH_UP_S);
    this.time_s = Math.max(this.time_s, ahead_s + share * error_s);
  }
}
