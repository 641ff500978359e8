// A past drive, as its folder tells of it.
export interface PastDrive {
  id: string;
  trainee: string;
  lesson: string;
  started_utc_s: number;
  verdict: "pass" | "fail" | "not driven" | "";
  score: number | null;
  failures: string[];
  outcome: string;
  sim_s: number | null;
  capture: boolean;
  report: boolean;
}

export interface Debrief extends PastDrive {
  map: string;
  // How many of the timeline's first entries are numbered on the map.
  pins: number;
  measures: { label: string; value: number | null; limit: number | null; fails: boolean }[];
  timeline: { time_s: number; name: string; text: string; vehicle: string }[];
  left_out: number;
}

export interface Briefing {
  text: string;
  criteria: string[];
}

// A watcher is told only the first three.
export interface Present {
  activity: "none" | "drive" | "replay" | "capture";
  title: string;
  in_trial: boolean;
  trainee?: string;
  repeatable?: boolean;
  briefing?: Briefing;
  last_drive?: PastDrive;
  problem?: string;
}

export interface Question {
  name: string;
  text: string;
  scale: [number, number] | null;
  ends: string[];
}

export interface Questionnaire {
  answered: number;
  count: number;
  question?: Question;
}

type Nothing = Record<string, never>;

declare module "../link/messages" {
  interface Services {
    "/hadley/present": { request: Nothing; response: Present };
    "/hadley/briefing": { request: { read: boolean }; response: { read: boolean } };
    "/hadley/end": { request: Nothing; response: object };
    "/hadley/restart": { request: Nothing; response: object };
    "/hadley/replay": { request: { drive: string }; response: object };
    "/hadley/drives": { request: Nothing; response: { drives: PastDrive[] } };
    "/hadley/debrief": { request: { drive: string }; response: Debrief };
    "/hadley/questions": { request: { name?: string; answer?: string }; response: Questionnaire };
  }
}
