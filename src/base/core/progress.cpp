#include "core/progress.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace hadley::core {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kEraseLine = "\r\033[K";

struct Display {
  using Clock = ProgressDisplay::Clock;

  pid_t process;  // a forked child shows nothing
  bool on_terminal;
  Clock::time_point from;
  Clock::duration briefest;        // of the work that is shown
  const Progress* work = nullptr;  // the outermost
  Clock::time_point next_look, last_line;
  int tenths = -1;  // in the last line of a log
};

thread_local std::optional<Display> display;
std::atomic<bool> bar_shown = false;

bool can_draw_bar() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

// A line that wrapped could not be drawn over.
std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void write_to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

ProgressDisplay::ProgressDisplay(Clock::duration quiet) {
  display = Display{getpid(), can_draw_bar(), Clock::now() + quiet, quiet / 3};
}

ProgressDisplay::~ProgressDisplay() { display.reset(); }

Progress::Progress(std::string_view activity, double total, std::string_view unit, double done)
    : activity_(activity), unit_(unit), total_(total), first_(done), done_(done) {
  if (!display || display->work != nullptr) return;
  display->work = this;
  display->next_look = std::max(display->from, start_ + display->briefest);
  display->tenths = -1;
}

Progress::~Progress() {
  if (!display || display->work != this) return;
  display->work = nullptr;
  write_above_progress("");
}

void Progress::set(double done) noexcept {
  done_.store(done, std::memory_order_relaxed);
  if (display && display->work != nullptr) display->work->show();
}

void Progress::advance(double amount) noexcept {
  done_.fetch_add(amount, std::memory_order_relaxed);
  if (display && display->work != nullptr) display->work->show();
}

double Progress::share() const { return total_ > 0 && done_ > 0 ? std::min(done_ / total_, 1.0) : 0; }

std::string Progress::text(Clock::time_point now) const {
  const double done = std::min<double>(done_, total_);
  std::string line = unit_.empty() ? fmt::format("{}: {:.0f} %", activity_, std::floor(100 * share()))
                                   : fmt::format("{}: {:.0f} of {:.0f} {}", activity_, std::floor(done), total_, unit_);
  const double spent_s = std::chrono::duration<double>(now - start_).count();
  const bool known = done > first_;
  if (total_ <= first_) line = activity_;
  const auto time_s =
      std::llround(std::min(known ? std::ceil(spent_s / (done - first_) * (total_ - done)) : spent_s, 1e9));
  return fmt::format("{}, {}:{:02}:{:02} {}", line, time_s / 3600, time_s / 60 % 60, time_s % 60,
                     known ? "to go" : "so far");
}

void Progress::show() const noexcept {
  const Clock::time_point now = Clock::now();
  if (now < display->next_look) return;
  display->next_look = now + display->briefest / 5;
  if (display->process != getpid()) return;
  if (display->on_terminal) {
    constexpr std::size_t kWidth = 20;
    const std::string bar(static_cast<std::size_t>(kWidth * share()), '#');
    const std::string line = fmt::format("[{:.<{}}] {}", bar, kWidth, text(now));
    bar_shown = true;
    return write_to_stderr(fmt::format("\r{}\033[K", line.substr(0, terminal_columns() - 1)));
  }
  const int tenths = static_cast<int>(10 * share());
  const Clock::duration silent = now - display->last_line;
  if (tenths > display->tenths ? silent < 2 * display->briefest : silent < 1min) return;
  display->tenths = tenths;
  display->last_line = now;
  write_to_stderr(text(now) + "\n");
}

void write_above_progress(std::string_view text) {
  write_to_stderr(fmt::format("{}{}", bar_shown.exchange(false) ? kEraseLine : "", text));
}

}  // namespace hadley::core
