// Times one of pagmo's algorithms on the makespan of independent tasks.
//   pagmo ALGORITHM MACHINES POPULATION EVALUATIONS < times
// The times are doubles in this host's byte order, a row per task. Prints: evaluations, CPU seconds, makespan.

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <string>
#include <vector>

#include <pagmo/algorithm.hpp>
#include <pagmo/algorithms/pso.hpp>
#include <pagmo/algorithms/sga.hpp>
#include <pagmo/algorithms/simulated_annealing.hpp>
#include <pagmo/population.hpp>

using pagmo::vector_double;

static vector_double times;
static std::size_t machines;
static bool discrete;

static std::size_t taskCount() { return times.size() / machines; }

struct Scheduling {
  vector_double fitness(const vector_double &position) const {
    static vector_double busy;
    busy.assign(machines, 0);
    const double *row = times.data();
    for (double gene : position) {
      const int machine = static_cast<int>(gene + 0.5);
      busy[machine] += row[machine];
      row += machines;
    }
    return {*std::max_element(busy.begin(), busy.end())};
  }

  std::pair<vector_double, vector_double> get_bounds() const {
    return {vector_double(taskCount(), 0), vector_double(taskCount(), machines - 1.0)};
  }

  vector_double::size_type get_nix() const { return discrete ? taskCount() : 0; }
};

static pagmo::algorithm choose(const std::string &name, unsigned population, unsigned evaluations) {
  const unsigned rounds = evaluations / population;
  // One-point crossover and one uniform mutation per child are the operators of our ga, and pagmo's cheapest.
  if (name == "ga") return pagmo::algorithm(pagmo::sga(rounds, 0.8, 1, 1.0 / taskCount(), 1, 2, "single", "uniform"));
  // The last two arguments choose the swarm of our pso: an inertia weight, and one best position for all.
  if (name == "pso") return pagmo::algorithm(pagmo::pso(rounds, 0.728, 2, 2, 1, 1, 1));
  const double typical = times.front();
  const unsigned sweepsPerLevel = 5;
  const unsigned levels = std::max<unsigned>(1, evaluations / (sweepsPerLevel * taskCount()));
  return pagmo::algorithm(pagmo::simulated_annealing(typical / 10, typical / 10000, levels, 1, sweepsPerLevel));
}

int main(int count, char **words) {
  if (count != 5) return 2;
  const std::string name = words[1];
  machines = std::stoul(words[2]);
  const unsigned size = std::stoul(words[3]);
  discrete = name == "ga";
  for (double seconds; std::fread(&seconds, sizeof seconds, 1, stdin) == 1;) times.push_back(seconds);

  const pagmo::algorithm algorithm = choose(name, size, std::stoul(words[4]));
  const std::clock_t before = std::clock();
  const pagmo::population evolved = algorithm.evolve(pagmo::population(Scheduling(), size));
  const double spent = static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC;
  std::printf("%llu %f %f\n", evolved.get_problem().get_fevals(), spent, evolved.champion_f().front());
}
