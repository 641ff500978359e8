#include "urdf/robot.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hadley::urdf {
namespace {

std::string note_line(const std::string& what, const std::vector<std::string>& subjects) {
  constexpr std::size_t kMostNamed = 8;
  std::set<std::string_view> different;
  std::vector<std::string_view> named;
  for (const std::string& subject : subjects) {
    if (different.insert(subject).second && named.size() < kMostNamed) named.emplace_back(subject);
  }
  std::string line = fmt::format("{}: {}", what, fmt::join(named, ", "));
  if (named.size() < different.size()) line += fmt::format(" and {} more", different.size() - named.size());
  return line;
}

}  // namespace

void Robot::assume(const std::string& what, const std::string& subject) {
  note(what, subject);
  guesses.insert(what);
}

std::vector<std::string> Robot::warnings() const {
  std::vector<std::string> lines;
  lines.reserve(notes.size());
  for (const auto& [what, subjects] : notes) {
    lines.push_back(origin + ": " + note_line(what, subjects));
    if (tried.contains(what)) lines.back() += note_line(". Tried", tried.at(what));
  }
  return lines;
}

std::vector<std::string> Robot::assumed() const {
  std::vector<std::string> lines = defaults;
  for (const std::string& what : guesses) lines.push_back(note_line(what, notes.at(what)));
  return lines;
}

std::vector<core::Pose> Robot::poses() const {
  std::vector<core::Pose> all;
  all.reserve(parts.size());
  for (const Part& part : parts) all.push_back(part.parent < 0 ? core::Pose{} : all[part.parent] * part.pose);
  return all;
}

multibody::Link Robot::mass_below(int part) const {
  const std::vector<core::Pose> all = poses();
  multibody::Link whole;
  for (int below = part, end = subtree_end(part); below < end; ++below) {
    multibody::add_mass(whole, parts[below], inverse(all[part]) * all[below]);
  }
  return whole;
}

int Robot::subtree_end(int part) const {
  int end = part + 1;
  while (end < size() && parts[end].parent >= part) ++end;
  return end;
}

std::vector<int> Robot::wheels_on(int part) const {
  std::vector<int> wheels;
  for (int below = part, end = subtree_end(part); below < end; ++below) {
    if (parts[below].role == JointRole::kWheel) wheels.push_back(below);
  }
  return wheels;
}

bool Robot::has_drive_plugin() const { return std::ranges::count(parts, Control::kWheel, &Part::control) > 0; }

int Robot::find_joint(const std::string& joint_name) const {
  const auto found = std::ranges::find(parts, joint_name, [](const Part& part) { return part.joint.name; });
  return found == parts.end() ? -1 : static_cast<int>(found - parts.begin());
}

int Robot::find_link(const std::string& link_name) const {
  const auto found = std::ranges::find(parts, link_name, &Part::name);
  return found == parts.end() ? -1 : static_cast<int>(found - parts.begin());
}

Vec3 angles_of(const Quat& orientation) {
  const Mat3 whole = orientation.toRotationMatrix();
  const double yaw_rad = std::atan2(whole(1, 0), whole(0, 0));
  const Mat3 rest = core::rotation_of({0, 0, -yaw_rad}) * whole;
  return {std::atan2(-rest(1, 2), rest(1, 1)), std::atan2(-rest(2, 0), rest(0, 0)), yaw_rad};
}

core::Pose inverse(const core::Pose& pose) {
  const Quat back = pose.orientation.conjugate();
  return {back * -pose.position_m, back};
}

void shift_zero(Part& part, double position) {
  const Vec3& axis = part.joint.axis;
  part.pose = part.pose * (part.is_hinge() ? core::Pose{Vec3::Zero(), Quat(Eigen::AngleAxisd(position, axis))}
                                           : core::Pose{position * axis});
  if (auto& range = part.joint.range) range = {(*range)[0] - position, (*range)[1] - position};
}

}  // namespace hadley::urdf
