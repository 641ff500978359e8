// Does one of the jobs of by_python.py in C++, and prints its CPU time: library JOB SCENARIO SIZE RECORDING
#include <ctime>
#include <iostream>
#include <string>

#include <hadley/hadley.hpp>

namespace {

constexpr hadley::cmd::Drive kDrive{.speed_m_s = 1.5, .steer = 0.15};
constexpr double kStep_s = 0.1;

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) return 0;  // to time the loading of the library
  const std::string job = argv[1];
  const int size = std::stoi(argv[3]);
  std::clock_t start = std::clock();
  hadley::LoadOptions options{.set = {"duration_s=10000"}};
  if (job == "batch") options.set.emplace_back("motion.algorithm=off");
  hadley::Simulation simulation(argv[2], options);
  if (job == "heights") {
    start = std::clock();
    simulation.heights({100, 100}, 0.25, size, size);
  } else if (job == "snapshots") {
    simulation.step(5);
    start = std::clock();
    for (int i = 0; i < size; ++i) simulation.restore(simulation.snapshot());
  } else if (job == "batch") {
    hadley::Batch batch(simulation, size);
    batch.for_each([](int, hadley::Simulation& each) { each.command(kDrive); });
    batch.step(1);
  } else {
    if (job == "record") hadley::record(simulation, argv[4]);
    for (int i = 0; i < size; ++i) {
      simulation.command(kDrive);
      simulation.step(kStep_s);
      if (job == "lidar") simulation.scan();
      if (job == "stereo") simulation.stereo();
    }
    simulation.finish();
  }
  std::cout << static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC << '\n';
}
