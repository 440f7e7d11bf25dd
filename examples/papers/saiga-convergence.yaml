# The SAIGA paper's fourth experiment: convergence at 1000 tasks on 40 machines.
#   sweeplab export saiga-convergence --traces
objective: mean_completion
seeds: 5
instances:
  - generate: cloud
    tasks: 1000
    machines: 40
    mips: { min: 500, max: 5000 }
    length: { min: 1000, max: 20000 }
    count: 5
solvers:
  - solver: saiga
  - solver: ga
    params: { generations: 200 }
  # Not in the paper, which credits its chromosome without testing it alone:
  - name: saiga-by-task
    solver: saiga
    params: { chromosome: tasks }
