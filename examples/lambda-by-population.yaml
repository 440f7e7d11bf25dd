# Which λ, population and stopping scale suit MQHOA on its own paper's set-up?
name: lambda-by-population
objective: makespan
seeds: 5

instances:
  - generate: cloud
    tasks: [100, 200, 300, 400, 500]
    mips: [1700, 2800, 3600, 500, 1200]
    length: { min: 1000, max: 4000 }
    count: 2

solvers:
  - solver: mqhoa
    params:
      lambda: [1.02, 1.05, 1.1, 1.2, 2]
      population: { min: 10, max: 50, step: 10 }
      minScale: [0.15, 0.4, 1]
  - solver: mqhoa
    name: mqhoa-paper
  - solver: pso
  - solver: fcfs
  - solver: min-min

# The best of 75 looks better than it is, so the finalists run again on new seeds and on instances they have not seen.
confirm: { finalists: 2, seeds: 3 }
test:
  - generate: cloud
    tasks: [100, 200, 300, 400, 500]
    mips: [1700, 2800, 3600, 500, 1200]
    length: { min: 1000, max: 4000 }
    count: 4
