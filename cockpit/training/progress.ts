import { add } from "../common/dom";
import { clockText } from "../common/text";
import type { PastDrive } from "./messages";
import { addDriveLinks, debriefUrl, isOfCourse, lessonTitle, resultText } from "./words";

const collator = new Intl.Collator(undefined, { numeric: true });
const byName = (one: string, other: string): number => collator.compare(one, other);

export const traineesOf = (drives: PastDrive[]): string[] =>
  [...new Set(drives.map(({ trainee }) => trainee))].filter(Boolean).sort(byName);

// Of equal scores, the later.
export function bestOf(attempts: PastDrive[]): PastDrive | undefined {
  return [...attempts].sort((one, other) => (one.score ?? -1) - (other.score ?? -1)).at(-1);
}

export const attemptsOf = (drives: PastDrive[], trainee: string, lesson: string): PastDrive[] =>
  drives.filter((drive) => drive.trainee === trainee && drive.lesson === lesson && drive.verdict !== "not driven");

export function startTable(table: HTMLElement, headings: string[]): HTMLElement {
  table.replaceChildren();
  const head = add(add(table, "thead"), "tr");
  for (const textContent of headings) add(head, "th", { textContent, scope: "col" });
  return add(table, "tbody");
}

function addResult(cell: HTMLElement, drive: PastDrive): void {
  add(cell, "a", { textContent: resultText(drive), href: debriefUrl(drive) }).dataset.verdict = drive.verdict;
}

// A row for each trainee, and a column for each lesson, with their best drive and how many they made.
export function showClass(table: HTMLElement, drives: PastDrive[]): void {
  const lessons = [...new Set(drives.filter(({ trainee }) => trainee).map(({ lesson }) => lesson))].sort(
    (one, other) => Number(isOfCourse(other)) - Number(isOfCourse(one)) || byName(one, other),
  );
  const body = startTable(table, ["Trainee", ...lessons.map(lessonTitle)]);
  const drivesOf = new Map(traineesOf(drives).map((trainee): [string, PastDrive[]] => [trainee, []]));
  for (const drive of drives) drivesOf.get(drive.trainee)?.push(drive);
  for (const [trainee, own] of drivesOf) {
    const row = add(body, "tr");
    add(row, "th", { textContent: trainee, scope: "row" });
    for (const lesson of lessons) {
      const [cell, attempts] = [add(row, "td"), attemptsOf(own, trainee, lesson)];
      const best = bestOf(attempts);
      if (best) addResult(cell, best);
      if (attempts.length > 1) add(cell, "small", { textContent: ` best of ${attempts.length}` });
    }
  }
}

const dateText = (utc_s: number): string =>
  new Date(1000 * utc_s).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

// From the latest.
export function showDrives(table: HTMLElement, drives: PastDrive[]): void {
  const body = startTable(table, ["When", "Trainee", "Drive", "Length", "Result", "Open"]);
  for (const drive of [...drives].reverse()) {
    const row = add(body, "tr");
    const length = drive.sim_s === null ? "" : clockText(drive.sim_s);
    for (const textContent of [dateText(drive.started_utc_s), drive.trainee, lessonTitle(drive.lesson), length]) {
      add(row, "td", { textContent });
    }
    add(row, "td", { textContent: resultText(drive) }).dataset.verdict = drive.verdict;
    addDriveLinks(add(row, "td", { className: "links" }), drive);
  }
}

// One trainee's every attempt at each lesson, in the order of driving.
export function showProgress(table: HTMLElement, drives: PastDrive[], { trainee, id }: PastDrive): void {
  const body = startTable(table, ["Lesson", "Attempts, from the first"]);
  const own = drives.filter((drive) => drive.trainee === trainee);
  for (const lesson of new Set(own.map((drive) => drive.lesson))) {
    const row = add(body, "tr");
    add(row, "th", { textContent: lessonTitle(lesson), scope: "row" });
    const cell = add(row, "td", { className: "links" });
    for (const attempt of attemptsOf(own, trainee, lesson)) {
      addResult(cell, attempt);
      if (attempt.id === id) cell.lastElementChild?.setAttribute("aria-current", "page");
    }
  }
}
