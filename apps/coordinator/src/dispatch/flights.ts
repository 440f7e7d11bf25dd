import { textOf } from "@sweeplab/core";
import type { Survey } from "@sweeplab/queue";
import type { Trial } from "../sources/source.ts";
import type { Ledger, Pending } from "./ledger.ts";

/**
 * How many healthy surveys in a row, at four a second, must miss a batch for it to count as lost. That covers the
 * workers' reconnecting after an outage; with the 8 s that a presence lasts, a killed worker's trials are out again
 * in about 12 s. Counting surveys rather than time keeps a coordinator that was itself paused from misjudging.
 */
const ABSENCES_TO_LOSE = 16;

const LOSSES_TO_GIVE_UP = 6;
const MAX_GIVEN_UP_SHOWN = 10;

/** A batch that has been sent and has no receipt yet. */
export interface Flight {
  id: string;
  solver: string;
  trials: Pending[];
  /** Of its slowest trial; 0 when unknown. */
  expectedSeconds: number;
  absences?: number;
}

export function describeTrial(solver: string, { configuration, instance, seed }: Trial): string {
  const params = Object.entries(configuration.params).map(([name, value]) => ` ${name}=${textOf(value)}`);
  return `${solver}${params.join("")} on ${instance.name}, seed ${seed}`;
}

/** The batches in flight, and what becomes of those that never come back. */
export class Flights {
  private readonly flights = new Map<string, Flight>();
  private readonly givenUp: string[] = [];
  private givenUpCount = 0;

  constructor(private readonly ledger: Ledger) {}

  get size(): number {
    return this.flights.size;
  }

  /** Whether any trial that somebody waits for is still out. */
  get isAwaited(): boolean {
    return [...this.flights.values()].some(({ trials }) =>
      trials.some((one) => !one.isSettled && one.claims.length > 0),
    );
  }

  get(id: string): Flight | undefined {
    return this.flights.get(id);
  }

  add(flight: Flight): void {
    this.flights.set(flight.id, flight);
  }

  /** Ends a flight, and sends its unsettled trials round again. A `loss` says what went wrong, and counts against them. */
  land(id: string, loss?: string): void {
    const flight = this.flights.get(id);
    if (!flight) return;
    this.flights.delete(id);
    const unsettled = flight.trials.filter((pending) => !pending.isSettled);
    if (loss !== undefined) for (const pending of unsettled) pending.losses++;
    for (const { trial, losses } of unsettled) {
      if (losses < LOSSES_TO_GIVE_UP || this.givenUpCount++ >= MAX_GIVEN_UP_SHOWN) continue;
      this.givenUp.push(
        `${describeTrial(flight.solver, trial)} is left missing: it was lost ${losses} times, last because ${loss}`,
      );
    }
    this.ledger.putBack(unsettled.filter(({ losses }) => losses < LOSSES_TO_GIVE_UP));
  }

  /** Lands the batches that are neither queued nor held by a live worker, and gives their ids. */
  audit({ workers, waiting, taken, delivered }: Survey): string[] {
    const held = new Set(workers.flatMap(({ holds }) => holds.map(({ batch }) => batch)));
    const lost: string[] = [];
    for (const flight of this.flights.values()) {
      flight.absences = [waiting, held, delivered].some((place) => place.has(flight.id))
        ? 0
        : (flight.absences ?? 0) + 1;
      if (flight.absences >= ABSENCES_TO_LOSE) lost.push(flight.id);
    }
    // One that Redis dropped is no trial's doing.
    for (const id of lost) this.land(id, taken.has(id) ? "its worker disappeared" : undefined);
    return lost;
  }

  /** While the queue is away, silence says nothing about the workers. */
  forgetAbsences(): void {
    for (const flight of this.flights.values()) flight.absences = 0;
  }

  describeGivenUp(): string[] {
    const more = this.givenUpCount - this.givenUp.length;
    return more > 0 ? [...this.givenUp, `${more} more trials are left missing in the same way`] : this.givenUp;
  }
}
