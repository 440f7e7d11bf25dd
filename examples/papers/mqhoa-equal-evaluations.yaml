# The MQHOA paper's instances, with every search given the evaluations that its pso takes.
#   sweeplab report mqhoa-equal-evaluations --by tasks
seeds: 10
budget: { evaluations: 2510, restart: true }
instances:
  - generate: cloud
    tasks: [100, 200, 300, 400, 500]
    mips: [1700, 2800, 3600, 500, 1200]
    length: { min: 1000, max: 4000 }
    count: 5
solvers:
  - solver: mqhoa
  - solver: pso
  - name: pso-limited # the paper does not state its limit on speed
    solver: pso
    params: { maxSpeed: 0.2 }
  - solver: mqhoa-plus
  - solver: sa
  - solver: min-min
