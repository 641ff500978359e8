#include "mission/search.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

#include "core/progress.hpp"

namespace hadley::mission {
namespace {

// Of the capacity: a smaller gain is not worth a label.
constexpr double kChargeTolerance = 1e-3;
// The toll on each start from a wait is that on this much driving, so that a plan has few legs.
constexpr double kSettingOut_m = 50;
constexpr int kMostSplits = 16;
constexpr double kCheapNodeSteps = 2e5;
constexpr double kSameTime_s = 1e-6;
constexpr int kNoTrail = -1;

// One way to be at a node at some time.
struct Label {
  double time_s, charge_wh, toll_wh;
  int stage;  // stations done
  int node, edge;
  int trail;  // the moves before `move`, until the label is taken up; then with it
  Move move;
};

// The least time to the end from each node, with each number of stations done, for a rover that never waits:
// [stage][node]. It is Dijkstra's method, backwards from each station in turn.
using TimesLeft = std::vector<std::vector<double>>;
TimesLeft least_times_left_s(const Problem& problem) {
  std::vector<std::vector<const Edge*>> edges_to(problem.nodes);
  for (const Edge& edge : problem.edges) edges_to[edge.to].push_back(&edge);
  TimesLeft times_s(problem.stations.size(), std::vector(problem.nodes, HUGE_VAL));
  times_s.emplace_back(problem.nodes, 0);
  for (std::size_t stage = problem.stations.size(); stage-- > 0;) {
    using Entry = std::pair<double, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    const auto reach = [&](int node, double time_s) {
      if (time_s < times_s[stage][node]) open.emplace(times_s[stage][node] = time_s, node);
    };
    const Station& station = problem.stations[stage];
    reach(station.node, station.dwell_s + times_s[stage + 1][station.node]);
    while (!open.empty()) {
      const auto [time_s, node] = open.top();
      open.pop();
      if (time_s > times_s[stage][node]) continue;
      for (const Edge* edge : edges_to[node]) reach(edge->from, time_s + edge->duration_s);
    }
  }
  return times_s;
}

// A label-setting search in order of time. Within a step, a label beats a later one at its node if it would hold more
// by waiting there, and has done no fewer stations. Those that are left wait for the next step, and set out again.
class LabelSearch {
 public:
  // It splits each step of the forecast into steps of its own. The toll counts against a label's charge only when it is
  // compared with another.
  LabelSearch(const Problem& problem, Forecast& forecast, int splits, double toll_wh_per_m)
      : problem_(problem),
        forecast_(forecast),
        splits_(splits),
        step_s_(problem.step_s / splits),
        toll_wh_per_m_(toll_wh_per_m),
        stages_(static_cast<int>(problem.stations.size())),
        edges_from_(problem.nodes),
        ranks_wh_(static_cast<std::size_t>(problem.nodes) * (stages_ + 1), -HUGE_VAL),
        expected_(ranks_wh_.size()) {
    for (int edge = 0; edge < std::ssize(problem.edges); ++edge) edges_from_[problem.edges[edge].from].push_back(edge);
  }

  // With `left_s` it drops each label that cannot end in time, and so does not learn how far any would get.
  Solution run(double deadline_s, const TimesLeft* left_s = nullptr) {
    deadline_s_ = deadline_s;
    left_s_ = left_s;
    core::Progress progress("Planning", deadline_s);
    if (problem_.start_wh >= problem_.floor_wh) waiting_.push_back({0, problem_.start_wh, 0, 0, 0, kNoEdge, kNoTrail});
    for (; step_ * step_s_ <= deadline_s && !(waiting_.empty() && arrivals_.empty()); ++step_) {
      progress.set(step_ * step_s_);
      set_out();
      while (!arrivals_.empty() && arrivals_.front().time_s < step_end_s()) {
        std::ranges::pop_heap(arrivals_, is_later);
        Label label = arrivals_.back();
        arrivals_.pop_back();
        if (label.stage == stages_) return solution_at(label);
        if (!take_up(label)) continue;
        trails_.push_back({label.trail, label.move});
        label.trail = static_cast<int>(trails_.size()) - 1;
        waiting_.push_back(label);
        expand(label, 0);
      }
      wait_for_next_step();
      if (trails_.size() > trails_limit_) drop_dead_trails();
    }
    furthest_.end_s = std::min(deadline_s, step_ * step_s_);
    return furthest_;
  }

 private:
  struct Trail {
    int before;
    Move move;
  };

  // The last arrival that was sent to a node.
  struct Expected {
    int step = -1;
    double time_s = 0, rank_wh = 0;
  };

  static constexpr auto is_later = [](const Label& one, const Label& other) {
    if (one.time_s != other.time_s) return one.time_s > other.time_s;
    // Work that ends with the same departure is best done at once.
    return std::pair(one.charge_wh - one.toll_wh, -one.move.start_s) <
           std::pair(other.charge_wh - other.toll_wh, -other.move.start_s);
  };

  double step_end_s() const { return (step_ + 1) * step_s_; }
  // The best rank of any label there with that many stations done, or more.
  double& rank_wh(int node, int stage) { return ranks_wh_[slot_of(node, stage)]; }
  std::size_t slot_of(int node, int stage) const { return static_cast<std::size_t>(node) * (stages_ + 1) + stage; }
  // What it would hold at the step's end, if the battery had no limit.
  double rank_of(const Label& label) {
    const double net_w = forecast_.standing(label.node, label.edge, step_ / splits_).net_w();
    return label.charge_wh + net_w * (step_end_s() - label.time_s) / 3600 - label.toll_wh;
  }
  bool beats(double rank_wh, double other_wh) const {
    return rank_wh > other_wh + kChargeTolerance * problem_.capacity_wh;
  }

  bool take_up(const Label& label) {
    const double rank = rank_of(label);
    if (!beats(rank, rank_wh(label.node, label.stage))) return false;
    for (int stage = label.stage; stage >= 0 && rank_wh(label.node, stage) < rank; --stage)
      rank_wh(label.node, stage) = rank;
    return true;
  }

  void set_out() {
    std::erase_if(waiting_, [&](const Label& label) { return !take_up(label); });
    for (const Label& label : waiting_) expand(label, step_ > 0 ? kSettingOut_m : 0);
  }

  // Takes the label on to `until_s`. False if that is too late, or the battery falls through the floor.
  bool advance(Label& label, double until_s, const auto& net_w) const {
    if (until_s + (left_s_ != nullptr ? (*left_s_)[label.stage][label.node] : 0) > deadline_s_) return false;
    problem_.for_each_step(label.time_s, until_s, [&](int step, double from_s, double to_s) {
      label.charge_wh = problem_.charged_wh(label.charge_wh, net_w(step), to_s - from_s);
      return label.charge_wh >= problem_.floor_wh;
    });
    label.time_s = std::max(label.time_s, until_s);
    return label.charge_wh >= problem_.floor_wh;
  }

  void offer(const Label& label) {
    if (label.time_s < step_end_s() && label.stage < stages_) {
      const double rank = rank_of(label);
      Expected& expected = expected_[slot_of(label.node, label.stage)];
      const bool forestalled =
          expected.step == step_ && expected.time_s <= label.time_s && !beats(rank, expected.rank_wh);
      if (!beats(rank, rank_wh(label.node, label.stage)) || forestalled) return;
      expected = {step_, label.time_s, rank};
    }
    arrivals_.push_back(label);
    std::ranges::push_heap(arrivals_, is_later);
  }

  void expand(const Label& label, double setting_out_m) {
    const Station& station = problem_.stations[label.stage];
    const bool there = label.node == station.node;
    if (std::pair(label.stage, there) > std::pair(furthest_.stations_done, furthest_.reached_next))
      furthest_ = {.stations_done = label.stage, .reached_next = there};
    if (there) work_at(station, label);
    for (const int index : edges_from_[label.node]) {
      const Edge& edge = problem_.edges[index];
      Label next{label.time_s,
                 label.charge_wh,
                 label.toll_wh + toll_wh_per_m_ * (setting_out_m + edge.length_m),
                 label.stage,
                 edge.to,
                 index,
                 label.trail,
                 {index, label.time_s}};
      const auto net_w = [&](int step) { return forecast_.driving(index, step).net_w(); };
      if (advance(next, label.time_s + edge.duration_s, net_w)) offer(next);
    }
  }

  void work_at(const Station& station, Label label) {
    const auto standing_w = [&](int step) { return forecast_.standing(label.node, label.edge, step).net_w(); };
    const auto working_w = [&](int step) { return standing_w(step) - problem_.station_w; };
    label.move = {kNoEdge, label.time_s};
    ++label.stage;
    if (advance(label, label.time_s + station.dwell_s, working_w) && advance(label, station.departure_s, standing_w))
      offer(label);
  }

  // Those that nothing has beaten since, and that live. They go in order of node, which is that of
  // memory, with the later stages first, to be ranked first.
  void wait_for_next_step() {
    std::vector<Label> unbeaten;
    for (Label label : waiting_) {
      const auto net_w = [&](int step) { return forecast_.standing(label.node, label.edge, step).net_w(); };
      if (rank_of(label) >= rank_wh(label.node, label.stage) && advance(label, step_end_s(), net_w))
        unbeaten.push_back(label);
    }
    for (const Label& label : waiting_) std::fill_n(&rank_wh(label.node, 0), label.stage + 1, -HUGE_VAL);
    std::ranges::sort(unbeaten, {}, [](const Label& label) { return std::pair(label.node, -label.stage); });
    waiting_ = std::move(unbeaten);
  }

  // So that memory does not grow with the days. A trail comes after the one before it.
  void drop_dead_trails() {
    std::vector<int> renumbered(trails_.size(), kNoTrail);
    const auto for_each_label = [&](const auto& visit) {
      std::ranges::for_each(waiting_, visit);
      std::ranges::for_each(arrivals_, visit);
    };
    for_each_label([&](const Label& label) {
      for (int trail = label.trail; trail != kNoTrail && renumbered[trail] == kNoTrail; trail = trails_[trail].before)
        renumbered[trail] = trail;
    });
    const auto new_number = [&](int trail) { return trail == kNoTrail ? kNoTrail : renumbered[trail]; };
    int kept = 0;
    for (std::size_t trail = 0; trail < trails_.size(); ++trail) {
      if (renumbered[trail] == kNoTrail) continue;
      trails_[kept] = {new_number(trails_[trail].before), trails_[trail].move};
      renumbered[trail] = kept++;
    }
    trails_.resize(kept);
    for_each_label([&](Label& label) { label.trail = new_number(label.trail); });
    trails_limit_ = 2 * trails_.size() + ranks_wh_.size();
  }

  Solution solution_at(const Label& label) const {
    std::vector<Move> moves{label.move};
    for (int trail = label.trail; trail != kNoTrail; trail = trails_[trail].before)
      moves.push_back(trails_[trail].move);
    std::ranges::reverse(moves);
    return {std::move(moves), label.time_s, stages_};
  }

  const Problem& problem_;
  Forecast& forecast_;
  const int splits_;
  const double step_s_, toll_wh_per_m_;
  const int stages_;
  std::vector<std::vector<int>> edges_from_;

  double deadline_s_ = 0;
  const TimesLeft* left_s_ = nullptr;
  int step_ = 0;
  std::vector<double> ranks_wh_;
  std::vector<Expected> expected_;
  std::vector<Label> waiting_;   // taken up in this step
  std::vector<Label> arrivals_;  // a heap
  std::vector<Trail> trails_;
  std::size_t trails_limit_ = 0;
  Solution furthest_;
};

}  // namespace

Solution search(const Problem& problem, Forecast& forecast) {
  Solution best = LabelSearch(problem, forecast, 1, 0).run(problem.deadline_s);
  // A short mission, or a small map, can afford waits that end within a step.
  int splits = 1;
  while (splits < kMostSplits && 2 * splits * problem.nodes * (1 + best.end_s / problem.step_s) <= kCheapNodeSteps)
    splits *= 2;
  const TimesLeft left_s = least_times_left_s(problem);
  const auto improve = [&](double toll_wh_per_m) {
    LabelSearch again(problem, forecast, splits, toll_wh_per_m);
    Solution other = best.moves ? again.run(best.end_s + kSameTime_s, &left_s) : again.run(problem.deadline_s);
    const bool found = other.moves.has_value();
    if (found) best = std::move(other);
    return found;
  };
  if (splits > 1) improve(0);
  // That plan holds the most at every moment, and may chase the Sun for kilometres to do so. The harshest toll on
  // driving that loses no time takes those moves out.
  for (const double battery_per_m : {1 / 100.0, 1 / 3000.0, 1 / 30'000.0}) {
    if (!best.moves || improve(battery_per_m * problem.capacity_wh)) break;
  }
  return best;
}

}  // namespace hadley::mission
