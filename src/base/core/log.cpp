#include "core/log.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/progress.hpp"
#include "core/text.hpp"

namespace hadley::core {
namespace {

thread_local std::shared_ptr<Warnings> scoped_warnings;

}  // namespace

// In one call, so that the lines of two threads never mix.
void inform(std::string_view message) { write_above_progress(printable(message) + "\n"); }

void warn(std::string_view message) {
  std::string text = printable(message);
  inform("warning: " + text);
  warnings()->add(std::move(text));
}

void Warnings::add(std::string text) {
  const std::scoped_lock lock(mutex_);
  if (std::ranges::find(texts_, text) != texts_.end()) return;
  if (texts_.size() < kMost) {
    texts_.push_back(std::move(text));
  } else {
    ++more_;
  }
}

std::vector<std::string> Warnings::texts() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> texts = texts_;
  if (more_ > 0) texts.push_back(fmt::format("and {} more", more_));
  return texts;
}

std::shared_ptr<Warnings> warnings() {
  static const auto of_process = std::make_shared<Warnings>();
  return scoped_warnings ? scoped_warnings : of_process;
}

WarningScope::WarningScope(std::shared_ptr<Warnings> list) : outer_(std::exchange(scoped_warnings, std::move(list))) {}
WarningScope::~WarningScope() { scoped_warnings = std::move(outer_); }

}  // namespace hadley::core
