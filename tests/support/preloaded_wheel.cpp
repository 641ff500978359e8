// With this library in LD_PRELOAD, the program has a wheel whose motor is wired backwards, for as long as the file that
// STAND_IN_WHEEL names exists. The file holds the readings of its three axes, and the number of a button that is down.
#include <chrono>
#include <cstdlib>
#include <fstream>

#include <SDL.h>
#include <dlfcn.h>

#include "support/stand_in_wheel.hpp"

void SDL_JoystickUpdate() {
  using hadley::test::StandInWheel;
  // It is never destroyed at exit, when SDL has gone.
  static auto& wheel = *new std::unique_ptr<StandInWheel>;
  static double pushed = 0;

  std::ifstream file(std::getenv("STAND_IN_WHEEL"));
  if (!file) wheel.reset();
  std::array<double, 3> axes{};
  if (int button = -1; file >> axes[0] >> axes[1] >> axes[2] >> button) {
    if (!wheel) {
      wheel = std::make_unique<StandInWheel>(StandInWheel::Make{.wired_backwards = true}, [] {
        return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
      });
    }
    // The hand gives a little.
    pushed += (wheel->force().y() - pushed) / 4;
    axes[0] -= pushed;
    for (int axis = 0; axis < 3; ++axis) wheel->set_axis(axis, axes.at(axis));
    for (int number = 0; number < 12; ++number) wheel->set_button(number, number == button);
  }
  reinterpret_cast<void (*)()>(dlsym(RTLD_NEXT, "SDL_JoystickUpdate"))();
}
