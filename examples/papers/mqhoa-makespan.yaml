# The MQHOA paper's table of makespans and times per machine, and its figure of imbalance.
#   sweeplab report mqhoa-makespan --by tasks [--metric imbalance]
#   sweeplab export mqhoa-makespan --loads
seeds: 10
instances:
  - generate: cloud
    tasks: [100, 200, 300, 400, 500]
    mips: [1700, 2800, 3600, 500, 1200]
    length: { min: 1000, max: 4000 }
    count: 5
solvers:
  - solver: mqhoa
  - solver: pso
  - solver: fcfs
  # Not in the paper:
  - solver: min-min
  - name: mqhoa-swept
    solver: mqhoa
    params: { lambda: 1.02, minScale: 0.15 }
