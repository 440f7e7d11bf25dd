# The MQHOA paper expects that overwriting the worst schedule with the best loses information.
# This tells the effect of a gentler replacement from that of the other changes in mqhoa-plus.
#   sweeplab report mqhoa-future-work
seeds: 3
budget: { evaluations: 200000 }
instances:
  - generate: braun
    tasks: 512
    machines: 16
solvers:
  - solver: mqhoa-plus
  - name: plus-overwriting
    solver: mqhoa-plus
    params: { pull: 1 }
  - name: plus-alone
    solver: mqhoa-plus
    params: { population: 1 }
  - name: mqhoa-swept
    solver: mqhoa
    params: { population: 4, lambda: 1.0001, minScale: 0.12 }
  - solver: min-min
