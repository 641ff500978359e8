#include "cli/rig_option.hpp"

#include <algorithm>

#include "cli/subcommand.hpp"
#include "core/error.hpp"
#include "core/idle_keys.hpp"
#include "core/json.hpp"
#include "core/text.hpp"

namespace hadley::cli {

void RigOption::add_to(CLI::App& command, const std::string& help) {
  command.add_option("--rig", name, help)->type_name("RIG")->check([](const std::string& text) {
    return text.empty() ? "name a built-in rig or a file" : "";
  });
}

bool RigOption::apply(std::vector<std::string>& overrides, std::string_view key) const {
  // A string in JSON is one in TOML too.
  if (!name.empty()) overrides.push_back(fmt::format("{}={}", key, core::json_text(name)));
  const auto last = std::find_if(overrides.rbegin(), overrides.rend(),
                                 [&](const std::string& each) { return core::key_of(each) == key; });
  if (last == overrides.rend()) return false;
  std::rotate(overrides.rbegin(), last, last + 1);
  return true;
}

void require_named_rig(bool named, const std::string& address) {
  if (named || address.empty() || core::lower_case(core::trimmed(address)).starts_with("outsim:")) return;
  throw core::InputError(
      "--device needs its rig named on the command line, since that sets the guard's limits, and no other file may; "
      "add --rig with your own rig's file");
}

}  // namespace hadley::cli
