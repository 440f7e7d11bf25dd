# How should MQHOA's λ and population be set, as problems grow?
name: lambda-by-population
objective: makespan
seeds: 1

# Every setting spends exactly the same: one that ends early starts again. Otherwise whoever evaluates most would win.
budget: { evaluations: [20, 100], per: task, restart: true }

# The paper's machines and task lengths. MQHOA is sensitive to the order of the machines, so each instance has its own.
instances:
  - generate: cloud
    tasks: [50, 150, 450]
    mips: [1700, 2800, 3600, 500, 1200]
    length: { min: 1000, max: 4000 }
    shuffle: true
    count: 6

# The baselines are the paper's. Add the plain rule min-min, and it ranks first in four of the six groups.
solvers:
  - solver: mqhoa
    params:
      lambda: [1.02, 1.1, 1.5, 2]
      population: [4, 8, 16, 32, 64]
      minScale: 0.15
  - solver: mqhoa
    name: mqhoa-paper
  - solver: pso

# The best of 20 looks better than it is, so each size's and budget's finalists run again, on instances they have not seen.
confirm: { by: tasks, finalists: 3, seeds: 1 }
test:
  - generate: cloud
    tasks: [50, 150, 450]
    mips: [1700, 2800, 3600, 500, 1200]
    length: { min: 1000, max: 4000 }
    shuffle: true
    count: 20
