// Runs one of pagmo's algorithms on the makespan of independent tasks, for a given CPU time.
//   pagmo MACHINES SECONDS SEED ga POPULATION CROSSOVER MUTATIONS TOURNAMENT < times
//   pagmo MACHINES SECONDS SEED pso POPULATION INERTIA PULL MAX_SPEED VARIANT NEIGHBOURHOOD < times
//   pagmo MACHINES SECONDS SEED sa START END LEVELS < times
// The times are doubles in this host's byte order, a row per task. Prints: evaluations, CPU seconds, makespan.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <limits>
#include <string>
#include <vector>

#include <pagmo/algorithm.hpp>
#include <pagmo/algorithms/pso.hpp>
#include <pagmo/algorithms/sga.hpp>
#include <pagmo/algorithms/simulated_annealing.hpp>
#include <pagmo/population.hpp>

using pagmo::vector_double;
using Words = std::vector<std::string>;

static vector_double times;
static std::size_t machines;

static std::size_t taskCount() { return times.size() / machines; }
static double cpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// pagmo has no time limit, so the problem keeps the score and ends the algorithm by throwing.
struct TimeIsUp {};
struct Tally {
  double deadline = 0;
  unsigned long long evaluations = 0;
  double best = std::numeric_limits<double>::infinity();
};
static Tally tally;

struct Scheduling {
  bool discrete = false;

  vector_double fitness(const vector_double &position) const {
    if (tally.evaluations % 64 == 63 && cpuSeconds() >= tally.deadline) throw TimeIsUp();
    static vector_double busy;
    busy.assign(machines, 0);
    const double *row = times.data();
    for (double gene : position) {
      const int machine = static_cast<int>(gene);
      busy[machine] += row[machine];
      row += machines;
    }
    const double makespan = *std::max_element(busy.begin(), busy.end());
    tally.evaluations++;
    tally.best = std::min(tally.best, makespan);
    return {makespan};
  }

  // Real genes are rounded down, and each machine gets an equal share of their range.
  std::pair<vector_double, vector_double> get_bounds() const {
    return {vector_double(taskCount(), 0), vector_double(taskCount(), machines - (discrete ? 1 : 1e-6))};
  }

  vector_double::size_type get_nix() const { return discrete ? taskCount() : 0; }
};

// From a random population. Returns the CPU seconds used.
static double run(const pagmo::algorithm &algorithm, bool discrete, unsigned size, unsigned seed, double seconds) {
  const double start = cpuSeconds();
  tally = Tally{start + seconds};
  try {
    algorithm.evolve(pagmo::population(Scheduling{discrete}, size, seed));
  } catch (const TimeIsUp &) {
  }
  return cpuSeconds() - start;
}

// The unit of temperature: the mean of the tasks' shortest times.
static double typicalTime() {
  double total = 0;
  for (auto row = times.begin(); row != times.end(); row += machines) total += *std::min_element(row, row + machines);
  return total / taskCount();
}

// The cooling schedule is a number of sweeps over all tasks. Untimed runs measure how many fit into the time.
static double anneal(const Words &settings, unsigned seed, double seconds) {
  const double unit = typicalTime(), start = unit * std::stod(settings.at(0)), end = unit * std::stod(settings.at(1));
  const auto runSweeps = [&](double sweeps, double limit) {
    const unsigned perLevel = std::ceil(sweeps / std::stod(settings.at(2)));
    const unsigned levels = std::ceil(sweeps / perLevel);
    const pagmo::simulated_annealing annealing(start, end, levels, 1, perLevel, 1, seed);
    return run(pagmo::algorithm(annealing), false, 1, seed, limit);
  };
  const double probed = runSweeps(1e6, seconds / 10);
  // A little too long, so that it is the clock that ends the run.
  return runSweeps(1.05 * tally.evaluations / probed * seconds / taskCount(), seconds);
}

static double solve(const std::string &name, const Words &settings, unsigned seed, double seconds) {
  if (name == "sa") return anneal(settings, seed, seconds);
  const unsigned endless = std::numeric_limits<unsigned>::max() - 1;
  const auto number = [&](std::size_t index) { return std::stod(settings.at(index)); };
  if (name == "ga") {
    const double mutationRate = number(2) / taskCount();
    const pagmo::sga ga(endless, 0.8, 1, mutationRate, 1, number(3), settings.at(1), "uniform", "tournament", seed);
    return run(pagmo::algorithm(ga), true, number(0), seed, seconds);
  }
  const pagmo::pso pso(endless, number(1), number(2), number(2), number(3), number(4), number(5), 4, false, seed);
  return run(pagmo::algorithm(pso), false, number(0), seed, seconds);
}

int main(int count, char **words) {
  if (count < 5) return 2;
  machines = std::stoul(words[1]);
  for (double seconds; std::fread(&seconds, sizeof seconds, 1, stdin) == 1;) times.push_back(seconds);
  const double spent = solve(words[4], Words(words + 5, words + count), std::stoul(words[3]), std::stod(words[2]));
  std::printf("%llu %f %.17g\n", tally.evaluations, spent, tally.best);
}
