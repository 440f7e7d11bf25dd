"""Minimises the makespan of independent tasks with HiGHS's MIP solver, on one thread.

Usage: highs_mip.py METHOD MACHINES SECONDS GRACE < times, then a known schedule
The times are doubles, a row per task, and the schedule is a 32-bit machine per task, in this host's byte order.
METHOD is "cold", "warm" (starts from that schedule) or "priced" (see `priced_pairs`).
Prints each better schedule as a line of JSON, then {"seconds": ...}. Building the first model is not timed.
HiGHS can overrun its limit by minutes, so an alarm ends this process GRACE seconds after it.
"""

import json
import signal
import sys
import time

import highspy
import numpy as np

OPTIONS = {
    "output_flag": False,
    "threads": 1,
    # The default stops within 0.01% of the bound.
    "mip_rel_gap": 0.0,
    # The rest favour finding schedules over proving bounds, and did better than the defaults on other instances.
    "presolve": "off",
    "mip_heuristic_effort": 1.0,
    "mip_heuristic_run_zi_round": True,
    "mip_pool_soft_limit": 1,
    "mip_pool_age_limit": 0,
    "mip_lp_age_limit": 0,
}
# Besides one per task. 6, 12 and 32 did worse on other instances.
PRICED_PAIRS_PER_MACHINE = 80


def model(times, task, machine, is_integer):
    """A column per pair of `task` and `machine`, and one for the makespan. A row per task, then one per machine."""
    tasks, machines = times.shape
    pairs = len(task)
    lp = highspy.HighsLp()
    lp.num_col_, lp.num_row_ = pairs + 1, tasks + machines
    lp.col_cost_ = np.append(np.zeros(pairs), 1)
    lp.col_lower_ = np.zeros(pairs + 1)
    # Without upper bounds, no reduced cost of the LP is negative.
    lp.col_upper_ = np.append(np.full(pairs, 1 if is_integer else np.inf), np.inf)
    lp.row_lower_ = np.append(np.ones(tasks), np.full(machines, -np.inf))
    lp.row_upper_ = np.append(np.ones(tasks), np.zeros(machines))
    lp.a_matrix_.start_ = np.append(2 * np.arange(pairs + 1), 2 * pairs + machines)
    lp.a_matrix_.index_ = np.append(np.column_stack([task, tasks + machine]), tasks + np.arange(machines))
    lp.a_matrix_.value_ = np.append(np.column_stack([np.ones(pairs), times[task, machine]]), -np.ones(machines))
    if is_integer:
        lp.integrality_ = [highspy.HighsVarType.kInteger] * pairs + [highspy.HighsVarType.kContinuous]
    highs = highspy.Highs()
    for name, value in OPTIONS.items():
        highs.setOptionValue(name, value)
    highs.passModel(lp)
    return highs


def run_until(highs, deadline):
    highs.setOptionValue("time_limit", max(0.0, deadline - time.perf_counter()))
    highs.run()


def priced_pairs(relaxation, count):
    """The pairs with the lowest reduced costs in the solved LP, as in the column pricing of Gogos et al. (2016)."""
    return np.argpartition(relaxation.getSolution().col_dual[:-1], count)[:count]


def print_schedule(task, machine, columns):
    chosen = np.asarray(columns)[:-1] > 0.5
    print(json.dumps({"assignment": machine[chosen][np.argsort(task[chosen])].tolist()}), flush=True)


def main():
    method, machines, seconds, grace = sys.argv[1], int(sys.argv[2]), float(sys.argv[3]), float(sys.argv[4])
    data = sys.stdin.buffer.read()
    tasks = len(data) // (8 * machines + 4)
    times = np.frombuffer(data, np.float64, tasks * machines).reshape(tasks, machines)
    known = np.frombuffer(data, np.int32, offset=times.nbytes)
    # HiGHS's tolerances are absolute, and suit numbers near 1.
    times = times / times.min(axis=1).mean()
    known_makespan = np.bincount(known, times[np.arange(tasks), known]).max()
    # No better schedule uses a pair that alone takes longer than the known one.
    task, machine = np.nonzero(times <= known_makespan)

    highs = model(times, task, machine, is_integer=method != "priced")
    if method == "warm":
        columns = np.append(known[task] == machine, known_makespan)
        highs.setSolution(len(columns), np.arange(len(columns)), columns)
    started = time.perf_counter()
    signal.setitimer(signal.ITIMER_REAL, seconds + grace)
    if method == "priced":
        run_until(highs, started + seconds)
        if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return time.perf_counter() - started
        kept = priced_pairs(highs, tasks + PRICED_PAIRS_PER_MACHINE * machines)
        task, machine = task[kept], machine[kept]
        highs = model(times, task, machine, is_integer=True)
    highs.cbMipImprovingSolution.subscribe(lambda event: print_schedule(task, machine, event.data_out.mip_solution))
    run_until(highs, started + seconds)
    return time.perf_counter() - started


print(json.dumps({"seconds": main()}), flush=True)
