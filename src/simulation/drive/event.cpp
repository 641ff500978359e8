#include "drive/event.hpp"

#include <fmt/format.h>

namespace hadley::drive {
namespace {

constexpr core::Range kEventPlace_m{-1e7, 1e7}, kEventTime_s{0, 1e7}, kThreshold{-1e9, 1e9};

void declare_when(core::Keys& keys, Event& event) {
  When& when = event.when;
  keys.number("time_s", when.time_s, kEventTime_s, "It fires from this time on");
  keys.numbers("near_m", when.near_m, kEventPlace_m, "It fires when the watched vehicle is near this place");
  keys.number("within_m", when.within_m, {0.01, 1e6}, "How near");
  keys.choice("quantity", when.quantity,
              {"none", "speed_m_s", "tilt_deg", "slip", "sinkage_m", "battery_share", "distance_m", "energy_wh"},
              "It fires when this is above or below a value. Slip and sinkage are the worst wheel's");
  keys.number("above", when.above, kThreshold, "In the quantity's unit");
  keys.number("below", when.below, kThreshold, "In the quantity's unit");
  keys.choice("outcome", when.outcome, {"any", "goal", "time", "stuck", "no_route", "rollover", "off_map", "home"},
              "It fires when the watched vehicle is in this state");
  keys.text("after", event.after, "It fires once the event of this name has");
  keys.text("watch", event.watch, "The vehicle whose place and state count; the first if not given");
  keys.number("for_s", when.for_s, kEventTime_s, "How long all that must have held");
  keys.flag("repeat", when.repeat, "Whether it fires again each time that comes to hold anew");

  const bool bounded = when.above || when.below;
  keys.require(!bounded || when.quantity != Quantity::kNone, when.above ? "above" : "below", "needs a quantity");
  keys.require(bounded || when.quantity == Quantity::kNone, "quantity", "needs above or below");
  keys.require(!when.above || !when.below || *when.above < *when.below, "above", "must be less than below");
  keys.require(when.outcome != messages::Outcome::kTime, "outcome", "ends the run; use time_s");
  keys.require(
      when.time_s || when.near_m || bounded || when.outcome != messages::Outcome::kRunning || !event.after.empty(),
      "do", "needs a trigger: time_s, near_m, quantity, outcome or after");
}

void declare_action(core::Keys& keys, Event& event) {
  CommandTable& command = event.command;
  keys.require(keys.given("do") || keys.given("text"), "do", "is missing; say what happens");
  declare_command(keys, "do", "What happens", cmd::kEvent, command);
  keys.numbers("goal_m", event.goal_m, kEventPlace_m, "For go_to and move_goal");
  require_key(keys, "do", command, "goal_m", event.goal_m.has_value(),
              command.is<cmd::GoTo>() || command.is<cmd::MoveGoal>());
  if (event.goal_m) command.arguments = {{"x_m", event.goal_m->x()}, {"y_m", event.goal_m->y()}};
  keys.text("vehicle", event.vehicle, "To which vehicle; the first if not given");
  keys.text("text", event.text, "Of a message or mark; with anything else, a note for the report");
  keys.require(event.text.size() <= messages::Note::kMostBytes, "text",
               fmt::format("may have {} bytes; shorten it", messages::Note::kMostBytes));
  if (command.is<cmd::Message>()) require_key(keys, "do", command, "text", !event.text.empty(), true);
}

}  // namespace

void declare(core::Keys& keys, Order& order) {
  keys.number("time_s", order.time_s, kEventTime_s, "When the order is given");
  declare_command(keys, "name", "The command; all but steering need free axles", cmd::kOrder, order.command);
}

void declare(core::Keys& keys, Event& event) {
  keys.text("name", event.name, "For the report, and for another event's after");
  keys.require(event.name.size() <= messages::Note::kMostBytes, "name", "is too long; shorten it");
  declare_action(keys, event);
  declare_when(keys, event);
}

}  // namespace hadley::drive
