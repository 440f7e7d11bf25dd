"""Tunes with Optuna, asking the benchmark for every cost over JSON lines (see support/tuning/peers.ts)."""

import json
import random
import statistics
import sys
import time
import warnings

import optuna
from optuna.distributions import FloatDistribution
from optuna.trial import TrialState

warnings.simplefilter("ignore")
optuna.logging.set_verbosity(optuna.logging.ERROR)


def send(**message):
    print(json.dumps(message), flush=True)


def request(**message):
    send(**message)
    return json.loads(sys.stdin.readline())


def suggest(trial, dimension):
    name = dimension["name"]
    if dimension["type"] == "choice":
        choices = dimension["choices"]
        if dimension["ordered"]:
            return choices[trial.suggest_int(name, 0, len(choices) - 1)]
        return trial.suggest_categorical(name, choices)
    draw = trial.suggest_int if dimension.get("step") == 1 else trial.suggest_float
    return draw(name, dimension["min"], dimension["max"], log=dimension["log"])


def configure(trial, dimensions):
    params = {}
    for dimension in dimensions:
        if "when" not in dimension or request(condition=dimension["when"], params=params):
            params[dimension["name"]] = suggest(trial, dimension)
    return params


def tune(job, seed):
    """Sends the best configuration that has run on every block, each time the trials reach a budget."""
    settings, dimensions, budgets = job["settings"], job["space"]["dimensions"], list(job["budgets"])
    multivariate = settings["multivariate"]
    study = optuna.create_study(
        sampler=optuna.samplers.TPESampler(seed=seed, multivariate=multivariate, group=multivariate),
        pruner=optuna.pruners.WilcoxonPruner(p_threshold=settings.get("threshold", 0.1)),
    )
    study.enqueue_trial(
        {d["name"]: d["choices"].index(d["default"]) if d.get("ordered") else d["default"] for d in dimensions}
    )
    shuffler = random.Random(seed)
    instances = shuffler.sample(range(job["instances"]), job["instances"])
    blocks = [(instances[b % len(instances)], b // len(instances) + 1) for b in range(settings["blocks"])]
    spent, winner, best = 0, None, None
    while budgets:
        trial = study.ask()
        params, costs = configure(trial, dimensions), {}
        for block in shuffler.sample(range(len(blocks)), len(blocks)):
            costs[block] = request(params=params, instance=blocks[block][0], seed=blocks[block][1], run=seed)
            spent += 1
            if len(costs) == len(blocks):
                if best is None or sum(costs.values()) < sum(best.values()):
                    winner, best = params, costs
            if budgets and spent == budgets[0]:
                send(winner=winner, budget=budgets.pop(0))
            if len(blocks) > 1:
                trial.report(costs[block], block)
                if len(costs) < len(blocks) and trial.should_prune():
                    break
        # The pruner's manual advises telling TPE an estimate for a pruned trial. Pairing it with the best trial's
        # costs keeps easy and hard instances from distorting that estimate.
        excess = statistics.fmean(cost - best[block] for block, cost in costs.items())
        value = statistics.fmean(best.values()) + excess
        study.tell(trial, value)


def time_proposals(job):
    """Sends the CPU seconds of each of several proposals, after `finished` trials of a sphere function."""
    space = {f"x{index}": FloatDistribution(-1, 1) for index in range(job["parameters"])}
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=1, multivariate=job["multivariate"]))
    for _ in range(job["finished"]):
        params = {name: random.uniform(-1, 1) for name in space}
        value = sum(x * x for x in params.values())
        study.add_trial(optuna.trial.create_trial(params=params, distributions=space, value=value))
    for _ in range(job["repeats"]):
        start = time.process_time()
        trial = study.ask(space)
        send(seconds=time.process_time() - start)
        study.tell(trial, state=TrialState.FAIL)


if __name__ == "__main__":
    job = json.loads(sys.stdin.readline())
    if "finished" in job:
        time_proposals(job)
    else:
        for seed in job["seeds"]:
            tune(job, seed)
