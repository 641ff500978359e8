#include "session/rewinder.hpp"

#include <algorithm>
#include <utility>

#include <sys/resource.h>

#include "core/error.hpp"
#include "publish/replay.hpp"
#include "realtime/clock.hpp"

namespace hadley::session {
namespace {

// That of a recording's state hashes, so that each is checked.
constexpr messages::Tick kRewindSlice = 100;
constexpr messages::Tick kClosestSnapshots = 10'000, kMostSnapshots = 400;
constexpr int kBackgroundNiceness = 10;
// While a recording plays, its moments are asked for one after another, and to go elsewhere between them would be slow.
constexpr std::chrono::milliseconds kLingering(500);
constexpr messages::Tick kLongestRutStep = 1000;

}  // namespace

void Rewinder::load(const std::filesystem::path& path, messages::Tick shared, TrackLog* tracks) {
  rest();
  if (ruts_ != nullptr) ruts_->restart(nullptr);
  snapshots_.erase(snapshots_.upper_bound(shared), snapshots_.end());
  if (simulation_ && !snapshots_.empty()) simulation_->restore(snapshots_.rbegin()->second);
  if (parted_ > shared) parted_.reset();
  wanted_ = kNone;
  reached_ = nullptr;
  failure_ = nullptr;
  thread_ = std::jthread([this, path, tracks](const std::stop_token& stop) {
    realtime::prepare_thread("hadley-rewind", realtime::Urgency::kBackground);
    setpriority(PRIO_PROCESS, 0, kBackgroundNiceness);  // on Linux, of this thread alone
    try {
      work(stop, path, tracks);
    } catch (const std::exception&) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
    }
  });
}

std::shared_ptr<const Moment> Rewinder::reach(messages::Tick tick) {
  head_for(tick);
  const std::scoped_lock lock(mutex_);
  if (reached_ && reached_->tick == tick) return reached_;
  if (failure_) std::rethrow_exception(failure_);
  return nullptr;
}

void Rewinder::work(const std::stop_token& stop, const std::filesystem::path& path, TrackLog* tracks) {
  std::optional<ros::FrameAssembler> frames;
  const auto log_tracks = [&](const ros::Recording& so_far, const mcap::Message& message) {
    if (tracks == nullptr) return;
    if (!frames) frames.emplace(so_far.info());
    if (const messages::Frame* frame = frames->add(message)) tracks->add(*frame);
  };
  const auto recording = recordings_.emplace_back(std::make_shared<ros::Recording>(path, log_tracks));
  const messages::Tick end = recording->checkpoints().empty() ? 0 : recording->checkpoints().back().tick;
  spacing_ = kClosestSnapshots * (1 + end / (kClosestSnapshots * kMostSnapshots));
  if (!simulation_) simulation_ = std::make_unique<drive::Simulation>(plan_);
  if (snapshots_.empty()) snapshots_[0] = simulation_->snapshot();

  realtime::Clock::time_point served_at;
  for (messages::Tick served = kNone; !stop.stop_requested();) {
    const messages::Tick wanted = wanted_, furthest = snapshots_.rbegin()->first;
    const messages::Tick next_snapshot = furthest - furthest % spacing_ + spacing_;
    if (wanted < served) {
      if (ruts_ != nullptr) ruts_->restart(nullptr);
      served = kNone;
    } else if (wanted != served && (simulation_->tick() != wanted || !simulation_->fault().empty())) {
      go_towards(wanted);
      if (!simulation_->fault().empty()) throw core::RunError("the run broke down there: {}", simulation_->fault());
    } else if (wanted != served) {
      serve(path, std::exchange(served, wanted));
      served_at = realtime::Clock::now();
    } else if (next_snapshot <= end && simulation_->fault().empty() &&
               realtime::Clock::now() - served_at > kLingering) {
      go_towards(next_snapshot);
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }
}

// `served` is the tick of the moment before.
void Rewinder::serve(const std::filesystem::path& path, messages::Tick served) {
  const messages::Tick now = simulation_->tick();
  const bool faithful = !parted_ || *parted_ > now;
  if (ruts_ != nullptr && faithful) {
    const bool near = served != kNone && now - served <= kLongestRutStep;
    near ? ruts_->follow(now, simulation_->ruts()) : ruts_->restart(simulation_->ruts());
  }
  auto moment = std::make_shared<Moment>(now, simulation_->snapshot(), path, recordings_.back(), faithful);
  const std::scoped_lock lock(mutex_);
  reached_ = std::move(moment);
}

// By one slice, from the nearest snapshot if that is quicker.
void Rewinder::go_towards(messages::Tick goal) {
  const auto& [saved, snapshot] = *std::prev(snapshots_.upper_bound(goal));
  if (!simulation_->fault().empty() || simulation_->tick() > goal || simulation_->tick() < saved)
    simulation_->restore(snapshot);
  const ros::Recording& recording = *recordings_.back();
  const messages::Tick from = simulation_->tick();
  publish::step_to(*simulation_, recording.commands(), std::min(goal, from - from % kRewindSlice + kRewindSlice));

  const messages::Tick now = simulation_->tick();
  const auto check = std::ranges::lower_bound(recording.checkpoints(), now, {}, &ros::Checkpoint::tick);
  if (check != recording.checkpoints().end() && check->tick == now && check->state_hash != simulation_->state_hash()) {
    parted_ = std::min(parted_.value_or(now), now);
  }
  if (now % spacing_ == 0 && simulation_->fault().empty()) snapshots_.try_emplace(now, simulation_->snapshot());
}

}  // namespace hadley::session
