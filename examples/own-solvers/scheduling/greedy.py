"""Places the longest tasks first, each where it finishes soonest. Noise blurs that order."""

import argparse
import json
import random

parser = argparse.ArgumentParser()
parser.add_argument("instance")
parser.add_argument("--noise", type=float)
parser.add_argument("--seed", type=int)
arguments = parser.parse_args()

with open(arguments.instance) as file:
    times = json.load(file)["times"]

draws = random.Random(arguments.seed)
sizes = [min(row) * (1 + arguments.noise * draws.random()) for row in times]
busy = [0.0] * len(times[0])
assignment = [0] * len(times)
for task in sorted(range(len(times)), key=sizes.__getitem__, reverse=True):
    machine = min(range(len(busy)), key=lambda other: busy[other] + times[task][other])
    busy[machine] += times[task][machine]
    assignment[task] = machine

print(json.dumps({"assignment": assignment, "evaluations": 1}))
