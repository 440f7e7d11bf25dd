# A TypeScript module and a Python command against a built-in rule.
name: own-schedulers
seeds: 3
instances:
  - generate: cloud
    tasks: [30, 60]
    mips: [1700, 2800, 3600, 500, 1200]
    length: { min: 1000, max: 4000 }
    count: 2
solvers:
  - name: climb
    module: ./climb.ts
    params: { slack: [0, 0.02] }
  - name: greedy
    command: [python3, greedy.py, --noise, "{noise}", --seed, "{seed}", "{instance}"]
    params: { noise: 0.3 }
  - solver: min-min
