# The IGA paper's first experiment: makespan and load ratio at 80 tasks on 8 machines.
#   sweeplab report iga-balance --by group [--metric load_ratio]
seeds: 5
budget: { evaluations: 15640 } # what ga and iga take for 400 generations of 40
instances:
  - generate: grid
    tasks: 80
    machines: 8
    count: 20
    group: with-parents
  - generate: grid # the paper does not say how many tasks have parents
    name: independent
    tasks: 80
    machines: 8
    parents: 0
    count: 20
    group: independent
solvers:
  - solver: iga
  - solver: ga
  - solver: min-min
  # Not in the paper:
  - solver: heft
  - solver: sa
