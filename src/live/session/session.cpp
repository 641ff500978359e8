#include "session/session.hpp"

#include <memory>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/log.hpp"
#include "publish/recorded_topics.hpp"
#include "ros/encoder.hpp"
#include "session/drive_run.hpp"
#include "session/playback.hpp"

namespace hadley::session {
namespace {

using engine::Summary;

// Drives and playbacks in turn, as people rewind and take over.
class Session {
 public:
  Session(const scenario::Setup& setup, const Options& options)
      : options_(options), rewinder_(setup.plan, first_of(options, &Link::ruts)), context_(setup, options) {}

  std::optional<Summary> drive() {
    drive_from(nullptr);
    return go_on(options_.recording);
  }

  std::optional<Summary> watch() {
    sought_s_ = 0;
    return go_on(options_.played);
  }

 private:
  void drive_from(const Moment* moment) {
    for (;; moment = nullptr, ++context_.jumps) {
      DriveResult result = run_drive(context_, moment);
      if (summary_ && result.summary.unwritten.empty()) result.summary.unwritten = summary_->unwritten;
      summary_ = std::move(result.summary);
      sought_s_ = result.sought_s;
      if (!result.reset) return;
      shared_ = 0;
      if (std::error_code ignored; exists(options_.recording, ignored)) set_aside(options_.recording);
    }
  }

  std::optional<Summary> go_on(std::filesystem::path recording) {
    for (; sought_s_; recording = options_.recording) {
      // A drive of this session has logged its own tracks.
      const bool driven = summary_.has_value();
      rewinder_.load(recording, shared_, driven ? nullptr : first_of(options_, &Link::tracks));
      const std::shared_ptr<const Moment> reached = play_back(context_, recording, rewinder_, *sought_s_, driven);
      rewinder_.rest();
      if (!reached) {
        end_in_playback();
        break;
      }
      Moment moment = *reached;
      if (!moment.faithful) core::warn("this build simulates the recording differently, so the rover may jump");
      if (driven) moment.path = set_aside(recording);
      moment.live = driven && moment.tick == messages::tick_at(summary_->sim_s);
      shared_ = moment.tick;
      ++context_.jumps;
      drive_from(&moment);
      // The new recording holds all of it.
      if (moment.live && summary_->unwritten.empty()) remove(moment.path);
    }
    return summary_;
  }

  // The last take is always the run's recording, and the earlier ones lie beside it.
  static std::filesystem::path set_aside(const std::filesystem::path& recording) {
    for (int number = 1;; ++number) {
      std::filesystem::path earlier = recording.parent_path() / fmt::format("take-{}.mcap", number);
      if (exists(earlier)) continue;
      rename(recording, earlier);
      return earlier;
    }
  }

  void end_in_playback() {
    context_.motion->park([](const messages::RigState&) {});
    if (!summary_) return;
    ros::Encoder(context_.setup.info)
        .encode_summary(summary_->sim_s, core::json_text(to_json(*summary_)),
                        [&](const auto& message) { context_.show(message); });
  }

  const Options& options_;
  Rewinder rewinder_;
  Context context_;
  std::optional<Summary> summary_;
  std::optional<double> sought_s_;
  messages::Tick shared_ = 0;  // up to which the recording is the same as the one that the rewinder had last
};

}  // namespace

void require_new_recording(const std::filesystem::path& recording) {
  if (std::error_code ignored; exists(recording, ignored)) {
    throw core::InputError("{} exists, and a recording is never overwritten; choose another folder",
                           recording.string());
  }
}

Summary run(const scenario::Setup& setup, const Options& options) {
  publish::check_recorded_topics(setup);
  return *std::make_unique<Session>(setup, options)->drive();
}

std::optional<Summary> watch(const scenario::Setup& setup, const Options& options) {
  require_new_recording(options.recording);
  return std::make_unique<Session>(setup, options)->watch();
}

}  // namespace hadley::session
