"""Offers Optuna's and SMAC3's tuners through ask and tell, over JSON lines (see support/contests/peer-tuner.ts)."""

import json
import logging
import sys
import tempfile
import time
import warnings
from importlib.metadata import version
from pathlib import Path

warnings.simplefilter("ignore")


class Optuna:
    def __init__(self, job, settings):
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self.job, self.trials, self.pruned = job, [], optuna.trial.TrialState.PRUNED
        self.is_gp = settings["sampler"] == "GPSampler"
        options = {"deterministic_objective": job["deterministic"]} if self.is_gp else {}
        sampler = getattr(optuna.samplers, settings["sampler"])(seed=job["seed"], **options, **settings.get("options", {}))
        pruner = getattr(optuna.pruners, settings.get("pruner", "NopPruner"))(**settings.get("prunerOptions", {}))
        self.tells_last_cost = settings.get("tellsLastCost", False)
        # Hyperband assigns its brackets by a hash of the study's name.
        self.study = optuna.create_study(
            study_name=str(job["seed"]), sampler=sampler, pruner=pruner, directions=["minimize"] * job["objectives"]
        )

    def ask(self):
        trial, params = self.study.ask(), {}
        self.trials.append(trial)
        for dimension in self.job["dimensions"]:
            parent = dimension.get("parent")
            if parent is None or params.get(parent["name"]) in parent["values"]:
                params[dimension["name"]] = self.suggest(trial, dimension)
            elif self.is_gp:
                # It models only the parameters that every trial has, and draws the others at random.
                self.suggest(trial, dimension)
        trial.set_user_attr("params", params)
        return {"params": params}

    def suggest(self, trial, dimension):
        name = dimension["name"]
        if dimension["type"] == "choice":
            return trial.suggest_categorical(name, dimension["choices"])
        low, high, log = dimension["min"], dimension["max"], dimension["log"]
        if dimension.get("step") != 1:
            return trial.suggest_float(name, low, high, log=log)
        # GPSampler takes five times as long over a wide range of integers as over the same range of reals.
        if self.is_gp and high - low > 50:
            return round(trial.suggest_float(name, low, high, log=log))
        return trial.suggest_int(name, low, high, log=log)

    def prune(self, id, curve):
        """The step at which the pruner stops the trial. It sees no cost beyond that step."""
        for step, cost in enumerate(curve, 1):
            self.trials[id].report(cost, step)
            if step == len(curve) or self.trials[id].should_prune():
                return step

    def tell(self, id, costs, isCut=False):
        if isCut and not self.tells_last_cost:
            self.study.tell(self.trials[id], state=self.pruned)
        else:
            self.study.tell(self.trials[id], costs)

    def winner(self):
        return self.study.best_trial.user_attrs["params"]


class Smac:
    def __init__(self, job, settings):
        import smac
        from smac.multi_objective.parego import ParEGO

        self.job, self.trials, self.folder = job, [], tempfile.TemporaryDirectory()
        extras = {}
        if job["instances"] > 1:
            names = [str(index) for index in range(job["instances"])]
            # With no features to give, SMAC3's manual has each instance's index stand for them.
            extras.update(instances=names, instance_features={name: [int(name)] for name in names})
        if "minStep" in settings:
            extras.update(min_budget=settings["minStep"], max_budget=job["steps"])
        scenario = smac.Scenario(
            configuration_space(job),
            deterministic=job["deterministic"],
            objectives=[f"cost{index}" for index in range(job["objectives"])],
            n_trials=job["trials"],
            seed=job["seed"],
            output_directory=Path(self.folder.name),
            **extras,
        )
        facade, parts = getattr(smac, settings["facade"]), {}
        if "initial" in settings:
            parts["initial_design"] = facade.get_initial_design(scenario, n_configs=settings["initial"])
        if settings.get("logCosts"):
            logarithmic = smac.HyperparameterOptimizationFacade
            for part in ["model", "acquisition_function", "runhistory_encoder"]:
                parts[part] = getattr(logarithmic, f"get_{part}")(scenario)
        if job["objectives"] > 1:
            parts["multi_objective_algorithm"] = ParEGO(scenario)
        self.smac = facade(
            scenario,
            never_called,
            config_selector=facade.get_config_selector(scenario, retrain_after=settings["retrainAfter"]),
            logging_level=logging.ERROR,
            **parts,
        )

    def ask(self):
        trial = self.smac.ask()
        self.trials.append(trial)
        asked = {"params": plain(trial.config), "instance": int(trial.instance or 0), "seed": trial.seed}
        return {**asked, "lastStep": round(trial.budget)} if trial.budget else asked

    def tell(self, id, costs, isCut=False):
        from smac.runhistory import TrialValue

        self.smac.tell(self.trials[id], TrialValue(costs if len(costs) > 1 else costs[0]), save=False)

    def winner(self):
        return plain(self.smac.intensifier.get_incumbent())


def never_called(config, seed=0, instance=None, budget=None):
    """SMAC3 wants a target function even when it is driven by ask and tell."""


def plain(configuration):
    return {name: value.item() if hasattr(value, "item") else value for name, value in dict(configuration).items()}


def configuration_space(job):
    from ConfigSpace import Categorical, ConfigurationSpace, Float, InCondition, Integer

    space = ConfigurationSpace(seed=job["seed"])
    for dimension in job["dimensions"]:
        name, default = dimension["name"], dimension["default"]
        if dimension["type"] == "choice":
            space.add(Categorical(name, dimension["choices"], default=default))
        else:
            kind = Integer if dimension.get("step") == 1 else Float
            space.add(kind(name, (dimension["min"], dimension["max"]), log=dimension["log"], default=default))
        if parent := dimension.get("parent"):
            space.add(InCondition(space[name], space[parent["name"]], parent["values"]))
    return space


if __name__ == "__main__":
    # SMAC3 logs to standard output.
    replies, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        call = json.loads(line)
        method, start = call.pop("method"), time.process_time()
        if method == "start":
            library = call["settings"]["library"]
            tuner = {"optuna": Optuna, "smac": Smac}[library](**call)
            answer = version(library)
        else:
            answer = getattr(tuner, method)(**call)
        print(json.dumps({"answer": answer, "cpuSeconds": time.process_time() - start}), file=replies, flush=True)
