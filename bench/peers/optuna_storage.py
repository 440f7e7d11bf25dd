"""Prints Optuna's trials per second on a function of five parameters that costs nothing.

Usage: optuna_storage.py STORAGE PROCESSES SECONDS FOLDER REDIS_URL STEPS
Imports and set-up are not timed, and the sampler is Optuna's cheapest.
"""

import multiprocessing
import sys
import time
import warnings

import optuna
from optuna.storages.journal import JournalFileBackend, JournalRedisBackend, JournalStorage

kind, processes, seconds, folder, redis_url, steps = sys.argv[1:]
warnings.simplefilter("ignore")
optuna.logging.set_verbosity(optuna.logging.ERROR)

STORAGES = {
    "memory": lambda: None,
    "sqlite": lambda: f"sqlite:///{folder}/optuna.db",
    "journal-file": lambda: JournalStorage(JournalFileBackend(f"{folder}/optuna.log")),
    "journal-redis": lambda: JournalStorage(JournalRedisBackend(redis_url, prefix=folder)),
}


def open_study():
    sampler = optuna.samplers.RandomSampler()
    return optuna.create_study(storage=STORAGES[kind](), study_name="free", sampler=sampler, load_if_exists=True)


def rate(_):
    study = open_study()
    calls = 0

    def free(trial):
        nonlocal calls
        calls += 1
        value = sum(trial.suggest_float(name, -1, 1) ** 2 for name in "abcde")
        for step in range(1, int(steps) + 1):
            trial.report(value + 1 / step, step)
        return value

    started = time.perf_counter()
    study.optimize(free, timeout=float(seconds))
    return calls / (time.perf_counter() - started)


if __name__ == "__main__":
    open_study()
    with multiprocessing.get_context("fork").Pool(int(processes)) as pool:
        print(sum(pool.map(rate, range(int(processes)), chunksize=1)))
