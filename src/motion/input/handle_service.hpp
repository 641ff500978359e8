#pragma once

#include <functional>
#include <thread>

#include "input/handle_controller.hpp"

namespace hadley::input {

// Runs the handles on the wall clock, on threads of their own, so that neither they nor the tick can hold up the other.
class HandleService {
 public:
  // `show` is called ten times a second, from the first frame on.
  HandleService(const terrain::Terrain& terrain, HandleController::Options options,
                std::function<void(const HandleController::Status&)> show);

  // Their times are those of realtime::steady_time_s.
  HandleController& handles() { return handles_; }

 private:
  HandleController handles_;
  std::jthread stepper_, surveyor_;
};

}  // namespace hadley::input
