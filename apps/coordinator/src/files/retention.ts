// While a search goes on: which configurations' files to keep, and which workers need not even send.
import { costOf, type Direction } from "@sweeplab/core";
import { bestOf, type Standing } from "@sweeplab/store";

/** A configuration with trials still to come keeps its files while it is at most this many places behind the best. */
const CONTENDING_PLACES = 10;

/** Which members of a front are best spread along it changes as it grows, so this many are held until the end. */
const MIN_HELD_MEMBERS = 100;

export interface Retention {
  held: Set<number>;
  /** By hash: configurations with trials still to come, whose files would be dropped on arrival. */
  behind: Set<string>;
  /** Where each configuration has one trial: the cost above which a new one cannot be among the best. */
  toBeat: number | undefined;
}

/** `standings` are one lane's, and `count` of them may yet turn out to be the best. */
export function retentionOf(standings: Standing[], count: number, direction: Direction): Retention {
  const searched = standings.filter(({ stage }) => stage === "search");
  const isSettled = ({ done, requested }: Standing): boolean => done >= requested;
  const mostInstances = searched.reduce((most, { instances }) => Math.max(most, instances), 0);
  // One that has yet to run on some instances ranks low for that reason alone.
  const isContending = (one: Standing, place: number): boolean =>
    !isSettled(one) && (place < count + CONTENDING_PLACES || one.instances < mostInstances);
  const hasFront = searched[0]?.isOnFront !== undefined;
  const settledBest = bestOf(searched.filter(isSettled), hasFront ? Math.max(count, MIN_HELD_MEMBERS) : count);
  const confirming = standings.filter(({ stage }) => stage === "confirm");
  const held = new Set([...confirming, ...settledBest, ...searched.filter(isContending)].map(({ id }) => id));
  const last = !hasFront && searched.every(({ requested }) => requested === 1) ? settledBest[count - 1] : undefined;
  return {
    held,
    behind: new Set(searched.filter((one) => !isSettled(one) && !held.has(one.id)).map(({ hash }) => hash)),
    toBeat: last && costOf(last.meanValue, direction),
  };
}
