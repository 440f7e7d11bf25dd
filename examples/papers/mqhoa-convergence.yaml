# The MQHOA paper's convergence plots.
#   sweeplab export mqhoa-convergence --traces
seeds: 10
instances:
  - generate: cloud
    tasks: [200, 500]
    mips: [1700, 2800, 3600, 500, 1200]
    length: { min: 1000, max: 4000 }
    count: 5
solvers:
  - solver: mqhoa
  - solver: pso
    params: { iterations: 300 }
