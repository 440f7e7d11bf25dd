"""Descent with momentum on the same bowl. It stays alive, and answers a line of JSON for each line that it reads."""

import json
import math
import random
import sys


def descend(steepness, seed, rate, momentum):
    draws = random.Random(seed)
    x, y, speed_x, speed_y = draws.gauss(0, 1), draws.gauss(0, 1), 0, 0
    for _ in range(50):
        speed_x = momentum * speed_x - rate * x
        speed_y = momentum * speed_y - rate * steepness * y
        x, y = x + speed_x, y + speed_y
    return {"loss": (x * x + steepness * y * y) / 2, "distance": math.hypot(x, y)}


for line in sys.stdin:
    trial = json.loads(line)
    metrics = descend(trial["instance"], trial["seed"], **trial["params"])
    print(json.dumps({"id": trial["id"], **metrics}), flush=True)
