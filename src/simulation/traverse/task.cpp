#include "traverse/task.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"

namespace hadley::traverse {
namespace {

constexpr int kMostEnvironments = 1'000'000;

int action_size_of(const Pool& pool) {
  if (pool.settings().action == Action::kSpeedSteer) return 2;
  const Variant& first = pool.variants().front();
  for (const Variant& variant : pool.variants()) {
    const vehicle::Rover& rover = variant.model();
    if (rover.frame || rover.file.motors.layout != vehicle::Layout::kHubs) {
      throw core::InputError("action \"wheels\" needs a motor in each wheel and no free axles, unlike {}",
                             variant.rover_name);
    }
    if (rover.wheels.size() != first.model().wheels.size()) {
      throw core::InputError("action \"wheels\" needs rovers with the same number of wheels, unlike {} and {}",
                             first.rover_name, variant.rover_name);
    }
  }
  return static_cast<int>(first.model().wheels.size()) + 1;
}

void require_whole_steps(const Pool& pool) {
  for (const Variant& variant : pool.variants()) {
    const double world_step_s = messages::time_at(variant.plan.ticks_per_step());
    const double steps = pool.settings().step_s / world_step_s;
    if (std::abs(steps - std::round(steps)) > 1e-6) {
      throw core::InputError("step_s is {}; give a multiple of world.step_s, which is {}", pool.settings().step_s,
                             world_step_s);
    }
  }
}

}  // namespace

Task::Task(const Source& source, const Settings& settings, int count, Autoreset autoreset, int threads)
    : threads_(threads),
      pool_(std::make_unique<Pool>(source, settings, threads_)),
      autoreset_(autoreset),
      action_size_(action_size_of(*pool_)) {
  require_whole_steps(*pool_);
  if (count < 1 || count > kMostEnvironments)
    throw core::InputError("num_envs is {}; give 1 to {}", count, kMostEnvironments);
  environments_.reserve(count);
  for (int index = 0; index < count; ++index) environments_.emplace_back(*pool_);
}

void Task::require_started(int index) const {
  if (!environments_.at(index).started())
    throw core::InputError("environment {} has not started; reset it first", index);
}

const Environment& Task::operator[](int index) const {
  require_started(index);
  return environments_[index];
}

Transitions Task::blank_transitions() const {
  const auto blank = [&](std::size_t rows) {
    return Observations{std::vector<float>(rows * observation_size()),
                        std::vector<std::byte>(rows * Camera::bytes_of(settings()))};
  };
  const std::size_t count = environments_.size();
  return {blank(count), blank(autoreset_ == Autoreset::kSameStep ? count : 0),
          std::vector<double>(count * kTermNames.size()), std::vector<double>(count), std::vector<Status>(count)};
}

void Task::observe(int index, Observations& rows) {
  require_started(index);
  const std::size_t values = observation_size(), bytes = Camera::bytes_of(settings());
  environments_[index].observe(std::span(rows.values).subspan(index * values, values),
                               std::span(rows.pictures).subspan(index * bytes, bytes));
}

Transitions Task::reset(const std::vector<bool>& chosen, const std::vector<std::optional<std::uint64_t>>& seeds,
                        const Choices& choices) {
  if (std::ssize(chosen) != size() || std::ssize(seeds) != size()) {
    throw core::InputError("give a flag in reset_mask, and a seed in a list of seeds, for each of the {} environments",
                           size());
  }
  Transitions result = blank_transitions();
  threads_.for_each(size(), [&](int index) {
    if (chosen[index]) environments_[index].reset(seeds[index], choices);
    observe(index, result.observations);
    result.statuses[index] = environments_[index].status();
  });
  return result;
}

void Task::check(std::span<const double> actions) const {
  if (std::ssize(actions) != std::ptrdiff_t{size()} * action_size_) {
    throw core::InputError("give {} actions of {} values", size(), action_size_);
  }
  if (const auto nan = std::ranges::find_if(actions, [](double value) { return std::isnan(value); });
      nan != actions.end()) {
    throw core::InputError("the action of environment {} holds NaN", (nan - actions.begin()) / action_size_);
  }
  for (int index = 0; index < size(); ++index) {
    if ((*this)[index].status() != Status::kRunning && autoreset_ == Autoreset::kDisabled) {
      throw core::InputError("the episode of environment {} has ended; reset it", index);
    }
  }
}

Transitions Task::step(std::span<const double> actions) {
  check(actions);
  Transitions result = blank_transitions();
  threads_.for_each(size(), [&](int index) {
    Environment& environment = environments_[index];
    const auto row = static_cast<std::size_t>(index);
    if (environment.status() == Status::kRunning) {
      const Terms terms = environment.step(actions.subspan(row * action_size_, action_size_));
      std::ranges::copy(terms, &result.terms[row * terms.size()]);
      result.rewards[row] = std::inner_product(terms.begin(), terms.end(), pool_->settings().reward.begin(), 0.0);
      result.statuses[row] = environment.status();
    } else {
      environment.reset();
    }
    if (autoreset_ == Autoreset::kSameStep && environment.status() != Status::kRunning) {
      observe(index, result.final_observations);
      environment.reset();
    }
    observe(index, result.observations);
  });
  return result;
}

}  // namespace hadley::traverse
