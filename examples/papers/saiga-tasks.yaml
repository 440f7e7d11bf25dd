# The SAIGA paper's first experiment: makespan on 10 machines as the tasks grow.
#   sweeplab report saiga-tasks --by tasks
seeds: 5
budget: { evaluations: 8040, restart: true } # 200 generations of 40, and the first
instances:
  - generate: cloud
    tasks: [10, 50, 100, 150, 200]
    machines: 10
    mips: { min: 500, max: 5000 }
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
  - name: saiga-by-task
    solver: saiga
    params: { chromosome: tasks }
