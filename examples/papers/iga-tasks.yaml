# The IGA paper's second experiment: makespan on 8 machines as the tasks grow. Its sizes are lost; these are ours.
#   sweeplab report iga-tasks --by tasks
seeds: 5
budget: { evaluations: 15640 } # what ga and iga take for 400 generations of 40
instances:
  - generate: grid
    tasks: [40, 80, 120, 160, 200]
    machines: 8
    count: 5
solvers:
  - solver: iga
  - solver: ga
  - solver: min-min
  # Not in the paper:
  - solver: heft
  - solver: sa
