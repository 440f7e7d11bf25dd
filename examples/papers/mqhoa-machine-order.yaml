# The MQHOA paper's comparison, with its five speeds listed in other orders.
#   sweeplab report mqhoa-machine-order --by group
#   sweeplab export mqhoa-machine-order --loads   (under fcfs, the slowest machine is the busiest)
seeds: 3
instances:
  - { generate: cloud, name: paper, group: paper, tasks: 300, count: 10, mips: [1700, 2800, 3600, 500, 1200] }
  - { generate: cloud, name: sorted, group: sorted, tasks: 300, count: 10, mips: [500, 1200, 1700, 2800, 3600] }
  - { generate: cloud, name: middle, group: middle, tasks: 300, count: 10, mips: [3600, 1700, 500, 1200, 2800] }
  - { generate: cloud, name: shuffled, group: shuffled, tasks: 300, count: 200, shuffle: true, seed: 2 }
solvers:
  - solver: mqhoa
  - solver: pso
  - solver: fcfs
  # Not in the paper:
  - solver: min-min
  - name: mqhoa-swept
    solver: mqhoa
    params: { lambda: 1.02, minScale: 0.15 }
