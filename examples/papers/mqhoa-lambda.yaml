# The MQHOA paper's reason for dividing the scale by 1.1: halving it ends the search too soon.
#   sweeplab report mqhoa-lambda
seeds: 10
instances:
  - generate: cloud
    tasks: [100, 300, 500]
    mips: [1700, 2800, 3600, 500, 1200]
    length: { min: 1000, max: 4000 }
    count: 5
solvers:
  - solver: mqhoa
    params: { lambda: [1.1, 2] }
