#pragma once

#include <optional>
#include <vector>

#include "drive/caravans.hpp"
#include "drive/driver.hpp"
#include "drive/plan.hpp"
#include "drive/power.hpp"
#include "drive/recovery.hpp"
#include "drive/refusal.hpp"
#include "drive/sky_view.hpp"
#include "drive/stillness.hpp"
#include "drive/triggers.hpp"
#include "drive/trip_meter.hpp"
#include "messages/simulation.hpp"
#include "vehicle/vehicle.hpp"

namespace hadley::drive {

struct Startup {
  bool prefetch = false;  // tiles are ordered early and all memory is touched, as a tick with a deadline needs
  bool settle = true;     // if not, nothing may be asked of it until it has been restored
};

// Rovers on the ground. At tick 0 they have settled where they start, with their brakes on.
class Simulation final : public messages::Simulation {
 public:
  // Without a `supply`, tiles are made on the spot, inside ready().
  explicit Simulation(Plan plan, terrain::TileSupply supply = {}, Startup startup = {});

  // For a short episode of one rover without an autopilot: puts it down elsewhere, on another soil, and gives it only
  // a moment to settle.
  void put_down(const Stand& stand, const soil::Soil& soil);
  vehicle::HubDrive* hub_drive(int vehicle) { return members_[vehicle].vehicle.hub_drive(); }

  bool ready() override;
  void step(std::span<const messages::Command> commands) noexcept override;
  bool skip_towards(messages::Tick tick) noexcept override;
  // While every rover is parked and still, the physics is not stepped.
  bool asleep() const { return sleep_.asleep; }

  // A step calls this. Between two steps, a command to the world has the same result as in the second.
  void apply(const messages::Command& command) noexcept;

  messages::Tick tick() const override { return tick_; }
  messages::Tick ticks_per_step() const { return ticks_per_step_; }
  double step_s() const { return messages::time_at(ticks_per_step_); }
  std::span<const messages::VehicleState> state() const override { return states_; }
  std::uint64_t state_hash() const override;
  std::string_view fault() const override { return fault_; }
  std::span<const messages::RouteRequest> route_requests() const override { return requests_; }
  // The commands of the events that fired in the last step. It applies those itself, and ignores them if given.
  std::span<const messages::Command> fired() const { return fired_; }
  // The first few of a person's commands to the last step that their rovers could not carry out.
  std::span<const Refusal> refusals() const { return refusals_; }
  // From an emergency stop, or the power being cut, until a person has started the rover again.
  bool halted(int vehicle) const { return members_[vehicle].driver.halted(); }
  const TripMeter& trip(int vehicle) const { return members_[vehicle].meter; }
  const terrain::Ground& ground(int vehicle) const { return grounds_[vehicle]; }
  const terrain::Ruts* ruts() const { return ruts_ ? &*ruts_ : nullptr; }

  std::any snapshot() const override;
  void restore(const std::any& snapshot) override;

 private:
  struct Member {
    vehicle::Vehicle vehicle;
    Driver driver;
    PowerLedger ledger;
    Recovery recovery;
    std::optional<SkyView> sky;
    TripMeter meter;
    vehicle::Demand demand;
    Stillness stillness;
    messages::Totals booked;         // at Sleep::booked
    std::optional<Stand> bound_for;  // it is recovered to there in the next step, once that ground has been made

    bool busy() const { return demand.speed_m_s != 0 || driver.turning(); }
  };
  struct Sleep {
    bool asleep = false;
    messages::Tick disturbed = 0;  // the last command, or demand to move
    messages::Tick booked = 0;     // of the totals that later ones are reckoned from
    messages::Tick alarm = 0;      // when a driver has something to do
  };
  struct Settling;
  struct Snapshot;

  vehicle::Surroundings surroundings(std::size_t index) noexcept;
  void settle(std::span<const Stand> stands, const Settling& settling);
  void recover(std::size_t index) noexcept;
  void place(std::size_t index, const Stand& stand) noexcept;
  void move_to(int index, const Stand& stand) noexcept;
  void apply_place(const messages::Command& command) noexcept;
  void apply_to_vehicle(const messages::Command& command) noexcept;
  void look_at_sky() noexcept;
  bool step_physics() noexcept;
  messages::Outcome outcome_of(std::size_t index) const noexcept;
  void fail(std::string_view cause) noexcept;
  // In sleep.cpp.
  void consider_sleep() noexcept;
  void book_sleep(messages::Tick tick) noexcept;
  void close_books() noexcept;
  void sleep_until(messages::Tick tick) noexcept;
  void wake() noexcept;

  Plan plan_;
  messages::Tick ticks_per_step_;
  double substep_s_;
  terrain::TileSupply supply_;
  multibody::World world_;
  Caravans caravans_;
  Triggers triggers_;
  std::vector<messages::Command> fired_;
  std::vector<Refusal> refusals_;
  std::optional<terrain::Ruts> ruts_;
  std::vector<terrain::Ground> grounds_;
  std::vector<Member> members_;
  std::vector<messages::VehicleState> states_;
  std::vector<messages::RouteRequest> requests_;
  messages::Tick tick_ = 0;
  Sleep sleep_;
  std::string_view fault_;
};

// The bodies of a drive, for its world or for a baseline to compare it with.
multibody::WorldPlan world_plan(const Plan& plan);

}  // namespace hadley::drive
