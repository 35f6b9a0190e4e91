// Finds a place again in a changed text, whoever has changed it.

import { diffArrays } from "diff";
import { Range } from "vscode-languageclient";

// A longer diff would stall the editor.
const MAX_CHANGED_LINES = 1000;

export interface Relocated {
  range: Range;
  /** What stood there is gone, and `range` is only near. */
  isLost: boolean;
}

/** Old lines from `start`, and the new lines that stand in their place. */
interface Run {
  start: number;
  newStart: number;
  newStop: number;
  isSame: boolean;
}

export function relocator(before: string[], after: string[]): (range: Range) => Relocated {
  const [old, now] = [before.map((line) => line.trim()), after.map((line) => line.trim())];
  const runs = runsOf(old, now);
  const added = runs.flatMap((run) => (run.isSame ? [] : newLinesOf(run)));
  return ({ start, end }) => {
    const run = runs.findLast((each) => each.start <= start.line);
    const [text, trimmed] = [before[start.line] ?? "", old[start.line] ?? ""];
    const near = run ? Math.min(run.newStart + start.line - run.start, Math.max(run.newStart, run.newStop - 1)) : 0;
    const word = end.line === start.line ? text.slice(start.character, end.character) : "";
    const byDistance = (a: number, b: number) => Math.abs(a - near) - Math.abs(b - near);
    const likeness = (line: number) => sharedEnds(trimmed, now[line] ?? "").reduce((a, b) => a + b);
    const line =
      !run || run.isSame
        ? near
        : (added.filter((each) => now[each] === trimmed).sort(byDistance)[0] ??
          newLinesOf(run)
            .filter((each) => now[each]?.includes(word) && likeness(each) >= Math.min(word.length, 1))
            .sort((a, b) => likeness(b) - likeness(a) || byDistance(a, b))[0]);
    if (line === undefined) return { range: Range.create(near, 0, near, 0), isLost: true };
    const column = columnIn(after[line] ?? "", text, start.character, word);
    return { range: Range.create(line, column, line, column + word.length), isLost: false };
  };
}

function runsOf(old: string[], now: string[]): Run[] {
  const changes = diffArrays(old, now, { maxEditLength: MAX_CHANGED_LINES });
  if (!changes) return [{ start: 0, newStart: 0, newStop: now.length, isSame: false }];
  const runs: Run[] = [];
  let [start, newStart] = [0, 0];
  for (const { added, removed, count } of changes) {
    const [last, isSame, newStop] = [runs.at(-1), !added && !removed, removed ? newStart : newStart + count];
    if (last && !last.isSame && !isSame) last.newStop = newStop;
    else runs.push({ start, newStart, newStop, isSame });
    [start, newStart] = [added ? start : start + count, newStop];
  }
  return runs;
}

function newLinesOf({ newStart, newStop }: Run): number[] {
  return Array.from({ length: newStop - newStart }, (_, at) => newStart + at);
}

/** How many characters two texts share at their start, and at their end. */
function sharedEnds(a: string, b: string): [number, number] {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return [head, tail];
}

function columnIn(text: string, old: string, column: number, word: string): number {
  if (column + word.length <= sharedEnds(old, text)[0]) return column;
  const shifted = Math.max(column + text.trimEnd().length - old.trimEnd().length, 0);
  return text.startsWith(word, shifted) ? shifted : Math.max(text.indexOf(word), 0);
}
