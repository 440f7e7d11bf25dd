# Solvers that report their own score: a plain function, and a Python process that is started once.
name: descent
problem: custom
objective: loss
seeds: 10
instances: [1, 2, 3, 4, 6, 8, 10, 12, 14, 16]
solvers:
  - name: plain
    module: ./descend.ts
    params: { rate: [0.03, 0.1] }
  - name: momentum
    command: [python3, momentum.py]
    persistent: true
    params: { rate: [0.03, 0.1], momentum: 0.5 }
