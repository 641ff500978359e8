#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <type_traits>
#include <variant>

#include "messages/actions.hpp"

namespace hadley::messages {

enum class Source { kScript, kPerson, kPlanner, kEvent };
inline constexpr std::array<std::string_view, 4> kSourceNames = {"script", "person", "planner", "event"};
std::string_view name_of(Source source);

// A short text for people, held in place.
class Note {
 public:
  static constexpr std::size_t kMostBytes = 200;

  Note() = default;
  explicit Note(std::string_view text) noexcept : size_(text.copy(bytes_.data(), kMostBytes)) {}
  std::string_view text() const noexcept { return {bytes_.data(), size_}; }

 private:
  std::array<char, kMostBytes> bytes_{};
  std::size_t size_ = 0;
};

// In the order of cmd::Action.
inline constexpr auto kCommandSpecs = []<class... Types>(std::type_identity<std::variant<Types...>>) {
  return std::array{Types::kSpec...};
}(std::type_identity<cmd::Action>());

inline constexpr std::size_t kStopCommands =
    std::ranges::count_if(kCommandSpecs, [](const cmd::Spec& spec) { return (spec.traits & cmd::kStop) != 0; });

template <class... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};

// Everything that changes a run. It crosses lock-free queues, so it owns no memory.
struct Command {
  cmd::Action action;
  Source source = Source::kPerson;
  int vehicle = 0;
  Note note;
  bool continued = false;  // in lockstep, more commands follow for the same step

  Command() = default;
  // From a struct of `cmd`, or an Action.
  template <class Type>
    requires std::is_same_v<Type, cmd::Action> || requires { Type::kSpec; }
  constexpr Command(const Type& action, Source source = Source::kPerson, int vehicle = 0)
      : action(action), source(source), vehicle(vehicle) {}

  const cmd::Spec& spec() const noexcept { return kCommandSpecs[action.index()]; }
  std::string_view name() const noexcept { return spec().name; }
  cmd::Target target() const noexcept { return spec().target; }
  bool has(cmd::Trait trait) const noexcept { return (spec().traits & trait) != 0; }

  // Whether it is any of these.
  template <class... Types>
  bool is() const noexcept {
    return (std::holds_alternative<Types>(action) || ...);
  }
  // Null if it is another.
  template <class Type>
  const Type* as() const noexcept {
    return std::get_if<Type>(&action);
  }
  // Calls the handler that takes its struct, if there is one. Handlers must not throw.
  template <class... Handlers>
  void dispatch(Handlers... handlers) const noexcept {  // NOLINT(bugprone-exception-escape): never valueless
    std::visit(Overloaded<Handlers..., Ignore>{handlers..., {}}, action);
  }
  // Null for all but follow_route.
  const Route* route() const noexcept { return is<cmd::FollowRoute>() ? as<cmd::FollowRoute>()->route : nullptr; }

 private:
  struct Ignore {
    void operator()(const auto& /*action*/) const {}
  };
};
static_assert(std::is_trivially_copyable_v<Command>);

// A command with the tick whose step it first affects.
struct TimedCommand {
  Tick tick = 0;
  Command command;
};

// The enumerator whose entry in `names` is `name`.
template <class Enum, std::size_t kCount>
std::optional<Enum> named(const std::array<std::string_view, kCount>& names, std::string_view name) {
  for (std::size_t i = 0; i < kCount; ++i) {
    if (names[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace hadley::messages
