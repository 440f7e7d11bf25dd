# The IGA paper's first experiment: makespan and load ratio at 80 tasks on 8 machines.
#   sweeplab report iga-balance --by group [--metric load_ratio]
seeds: 5
budget: { evaluations: 15640 } # what ga and iga take for 400 generations of 40
instances:
  - generate: grid
    tasks: 80
    machines: 8
    count: 20
    group: matrix
  - generate: cloud # the paper also speaks of hosts' processing power, so here times follow from speeds
    tasks: 80
    machines: 8
    mips: { min: 500, max: 5000 }
    length: { min: 1000, max: 10000 }
    count: 20
    group: speeds
solvers:
  - solver: iga
  - solver: ga
  - solver: min-min
  # Not in the paper:
  - solver: heft
  - solver: sa
  # The paper keeps no elite in the population:
  - name: iga-no-elite
    solver: iga
    params: { elites: 0 }
  - name: ga-no-elite
    solver: ga
    params: { elites: 0 }
