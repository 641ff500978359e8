#pragma once

#include <any>
#include <functional>

#include "core/json.hpp"
#include "core/random.hpp"
#include "drive/simulation.hpp"
#include "scenario/setup.hpp"
#include "sensors/suite.hpp"

namespace hadley::dataset {

inline int place_of(int frame, const scenario::DatasetSettings& settings) {
  return static_cast<int>(frame / settings.frames_per_place);
}

// Of the first places, however many they are, about `val_share` are. The second is among them.
bool is_for_validation(int place, double val_share);

// A patch of ground where several frames are taken. Generated ground is made anew for each. Ground from a file is
// shared, and the places for validation lie in a strip of their own.
class Place {
 public:
  // The setup must outlast it.
  Place(const scenario::Setup& setup, int number);

  // Poses the rover under a Sun, whatever frame came before, and says how.
  core::Json stage(int frame);
  sensors::Suite& cameras() { return suite_; }
  const sensors::Plan& plan() const { return sensors_; }
  const scenario::DatasetSettings& settings() const { return setup_.scenario.dataset; }

 private:
  const messages::VehicleState& state() const { return simulation_.state().front(); }
  drive::Stand roomy_stand(double length_m, const std::function<drive::Stand()>& draw) const;
  void drive_from(const drive::Stand& stand, const cmd::Drive& command, double duration_s);
  bool try_pose(core::RandomStream& random, bool with_tracks);
  messages::Conditions draw_sun(int frame) const;

  const scenario::Setup& setup_;
  const int number_;
  const autonomy::Mobility mobility_;
  drive::Plan drive_;
  const Vec2 centre_m_;
  const autonomy::CostMap room_;
  const sensors::Plan sensors_;
  drive::Simulation simulation_;
  const std::any blank_;
  sensors::Suite suite_;
};

}  // namespace hadley::dataset
