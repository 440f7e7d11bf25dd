# The BP thesis's claim: a trained network responds sooner than a priority rule. The set-up is ours.
#   sweeplab report bp-response --by group [--metric utilisation]
objective: mean_response
seeds: 3
instances:
  - { generate: online, name: light, group: light, tasks: 1000, count: 20, traffic: 0.4 }
  - { generate: online, name: busy, group: busy, tasks: 1000, count: 20, traffic: 0.7 }
  - { generate: online, name: crowded, group: crowded, tasks: 1000, count: 20, traffic: 0.9 }
  # Here every machine is as fast as it says, so there is nothing to learn.
  - { generate: online, name: honest, group: honest, tasks: 1000, count: 20, share: { min: 1, max: 1 } }
solvers:
  - solver: bp
  - solver: priority
  # Not in the thesis:
  - solver: mct
  - name: bp-untrained
    solver: bp
    params: { learningRate: 0 }
