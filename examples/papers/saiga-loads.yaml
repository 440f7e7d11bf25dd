# The SAIGA paper's third experiment: how 1000 tasks spread over five unequal machines.
#   sweeplab export saiga-loads --loads
#   sweeplab report saiga-loads --metric utilisation
objective: mean_completion
seeds: 5
budget: { evaluations: 8040, restart: true } # 200 generations of 40, and the first
instances:
  - generate: cloud
    tasks: 1000
    mips: [1200, 900, 600, 1800, 800]
    length: { min: 1000, max: 20000 }
    count: 5
solvers:
  - solver: saiga
  - solver: ga
    params: { generations: 200 }
  - solver: sa
  - solver: round-robin
  # Not in the paper:
  - solver: min-min
  - name: saiga-time-only
    solver: saiga
    params: { timeWeight: 1 }
  - name: saiga-even-weights
    solver: saiga
    params: { timeWeight: 0.5 }
