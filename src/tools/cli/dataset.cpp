#include "dataset/dataset.hpp"

#include "cli/interrupts.hpp"
#include "cli/scenario_options.hpp"

namespace hadley::cli {
namespace {

void add_dataset(CLI::App& program) {
  static ScenarioOptions options;
  static dataset::Request request;
  CLI::App& command =
      *program.add_subcommand("dataset", "Render labelled pictures of rocks, craters and shadows, in COCO's format");
  options.add_to(command);
  add_number(command, "--frames", request.frames, 1, dataset::kMostFrames, "Poses, each with a picture by each camera");
  add_value(command, "--out DIR", request.out, "A data set that was stopped resumes, and one with fewer frames grows")
      ->required();
  add_number(command, "--jobs", request.jobs, 1, 1000, "Frames at once; by default one for each core")->default_str("");
  on_run(command, [] {
    scenario::Scenario scenario = options.load(scenario::Use::kDataset);
    request.stopped = [&interrupted = catch_interrupts()] { return interrupted.load(); };
    return make_dataset(std::move(scenario), request);
  });
}

const Subcommand kDataset(add_dataset);

}  // namespace
}  // namespace hadley::cli
