"""A grid over PSO's population as one would write it with Optuna and pymoo, ending with a ranking.

Usage: optuna_pymoo_grid.py SETTINGS_JSON. It runs on two processes, and keeps its journal in the current folder.
A whole swarm is scored in one NumPy call, and pymoo's adaptation and perturbation are off.
"""

import itertools
import json
import multiprocessing
import sys
import warnings

import numpy as np
import optuna
from optuna.storages.journal import JournalFileBackend, JournalStorage
from pymoo.algorithms.soo.nonconvex.pso import PSO
from pymoo.core.problem import Problem
from pymoo.operators.sampling.rnd import FloatRandomSampling
from pymoo.optimize import minimize

settings = json.loads(sys.argv[1])
mips = np.array(settings["mips"])
draw = np.random.default_rng(1).uniform
lengths = [draw(1000, 4000, tasks) for tasks in settings["tasks"] for _ in range(settings["count"])]
warnings.simplefilter("ignore")
optuna.logging.set_verbosity(optuna.logging.ERROR)


class Scheduling(Problem):
    def __init__(self, length):
        super().__init__(n_var=len(length), n_obj=1, xl=0, xu=len(mips) - 1)
        self.length = length

    def _evaluate(self, swarm, out, *_, **__):
        slots = np.rint(swarm).astype(int) + len(mips) * np.arange(len(swarm))[:, None]
        work = np.bincount(slots.ravel(), np.tile(self.length, len(swarm)), len(swarm) * len(mips))
        out["F"] = (work.reshape(-1, len(mips)) / mips).max(axis=1)


def gap(trial):
    length = lengths[trial.suggest_int("instance", 0, len(lengths) - 1)]
    population = trial.suggest_categorical("population", settings["populations"])
    swarm = PSO(population, FloatRandomSampling(), w=0.728, c1=2, c2=2, adaptive=False, pertube_best=False)
    seed = trial.suggest_int("seed", 1, settings["seeds"])
    best = minimize(Scheduling(length), swarm, ("n_gen", settings["iterations"]), seed=seed, copy_algorithm=False)
    return best.F[0] / (length.sum() / mips.sum()) - 1


def open_study():
    storage = JournalStorage(JournalFileBackend("optuna.log"))
    return optuna.create_study(storage=storage, study_name="grid", load_if_exists=True)


def work(trials):
    open_study().optimize(gap, n_trials=trials)


if __name__ == "__main__":
    grid = list(itertools.product(settings["populations"], range(len(lengths)), range(1, settings["seeds"] + 1)))
    study = open_study()
    for point in grid:
        study.enqueue_trial(dict(zip(("population", "instance", "seed"), point)))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        pool.map(work, [len(grid) // 2, len(grid) - len(grid) // 2], chunksize=1)
    for population in settings["populations"]:
        print(population, np.mean([one.value for one in study.trials if one.params["population"] == population]))
