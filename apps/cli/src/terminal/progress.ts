import type { Progress } from "@sweeplab/library";
import { describeProgress } from "@sweeplab/reporter/progress";
import { SingleBar } from "cli-progress";
import { tell } from "./tell.ts";

const FIRST_LINE_MS = 2000;
const LONGEST_GAP_MS = 60_000;

/** A bar on a terminal. Elsewhere, such as in a log file, plain lines at growing intervals. */
export class ProgressDisplay {
  private bar: SingleBar | undefined;
  private obstacles: string[] = [];
  private gapMs = FIRST_LINE_MS;
  private lineAt = performance.now();

  readonly update = (progress: Progress): void => {
    for (const obstacle of progress.obstacles) if (!this.obstacles.includes(obstacle)) this.log(obstacle);
    this.obstacles = progress.obstacles;
    if (process.stderr.isTTY) this.draw(progress);
    else if (performance.now() - this.lineAt >= this.gapMs) {
      tell(describeProgress(progress));
      this.lineAt = performance.now();
      this.gapMs = Math.min(2 * this.gapMs, LONGEST_GAP_MS);
    }
  };

  /** The bar comes back below the line with the next update. */
  readonly log = (line: string): void => {
    this.close();
    tell(line);
  };

  close(): void {
    this.bar?.stop();
    this.bar = undefined;
  }

  private draw(progress: Progress): void {
    const text = describeProgress(progress);
    if (!this.bar) {
      // Clipping long lines, where the default turns wrapping off, leaves the terminal as it was after kill -9.
      const look = { format: "{bar} {text}", barsize: 24, barCompleteChar: "█", barIncompleteChar: "░" };
      this.bar = new SingleBar({ ...look, clearOnComplete: true, linewrap: true });
      this.bar.start(progress.planned, progress.done, { text });
    }
    this.bar.setTotal(progress.planned);
    this.bar.update(progress.done, { text });
  }
}
