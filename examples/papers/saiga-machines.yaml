# The SAIGA paper's second experiment: mean completion of 1000 tasks as the machines grow.
#   sweeplab report saiga-machines --by machines
objective: mean_completion
seeds: 5
budget: { evaluations: 8040, restart: true } # 200 generations of 40, and the first
instances:
  - generate: cloud
    tasks: 1000
    machines: [10, 20, 30, 40, 50]
    mips: { min: 500, max: 5000 }
    length: { min: 1000, max: 20000 }
    count: 3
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
