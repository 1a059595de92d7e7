#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <iostream>
#include <thread>

#include "cli/commands.hpp"
#include "cli/companion.hpp"
#include "cli/export_command.hpp"
#include "cli/shape_command.hpp"
#include "core/error.hpp"
#include "core/launch.hpp"
#include "core/parallel.hpp"
#include "core/ranks.hpp"
#include "core/suggest.hpp"
#include "run/schema.hpp"

namespace riprap {
namespace {

constexpr std::array companions = {"report", "render", "calibrate"};

// Any other command than the program's own is a companion's.
void delegate_unless_own(const CLI::App& app, const std::vector<std::string>& arguments) {
  if (arguments.empty() || arguments.front().starts_with('-')) return;
  const std::string& name = arguments.front();
  std::vector<std::string> known;
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  if (std::ranges::count(known, name) > 0) return;
  if (const auto program = find_companion(name)) become_companion(*program, {arguments.begin() + 1, arguments.end()});
  if (std::ranges::count(companions, name) > 0) {
    throw InputError(
        fmt::format("riprap-{} is neither beside riprap nor on the PATH. `make` or `pip install` sets it up.", name));
  }
  if (name.ends_with(".toml")) throw InputError(fmt::format("A command comes first, as in `riprap run {}`.", name));
  known.insert(known.end(), companions.begin(), companions.end());
  throw InputError(fmt::format("There is no command {}. {}", name, suggest(name, known)));
}

void add_case_options(CLI::App& command, CaseOptions& input, int& threads) {
  command.add_option("CASE", input.file, "The case file")->required();
  command.add_option("--set", input.settings, "Change a key, as in --set specimen.state=loose")
      ->type_name("PATH=VALUE")
      ->allow_extra_args(false);
  command.add_option("--threads", threads, "All the cores by default; the result does not depend on it")
      ->check(CLI::Range(1, 1024));
  command.add_option("--device", input.device, "Where the steps are taken: cpu by default, or cuda for an NVIDIA GPU")
      ->check(CLI::IsMember({"cpu", "cuda"}));
}

void add_export_options(CLI::App& command, ExportSpec& spec, ExportWords& words) {
  command.add_option("DIR", spec.result, "The result of a run")->required();
  command.add_option("--to", spec.format, "The format")
      ->required()
      ->check(CLI::IsMember({"gltf", "obj", "ply", "vtkhdf", "vtu", "usd", "lammps"}));
  command.add_option("-o,--output", spec.output, "A folder, or for one file its name; DIR/export/FORMAT by default");
  command.add_flag("--force", spec.force, "Replace an earlier export");
  command.add_flag("--pieces", spec.pieces, "The undeformed mesh, cut by the last state of the bonds");
  command.add_option("--every", spec.every, "Take one frame in so many, and the last")->check(CLI::Range(1, 1 << 30));
  command.add_option("--duration", words.duration, "How long a glTF or USD animation plays, such as \"5 s\"");
  command.add_option("--neighbourhood", spec.neighbourhood, "The reach of the blending, in bonds; 1.5 by default");
  CLI::Option* mesh = command.add_option("--mesh", spec.mesh, "Another mesh of the same shape, to take as the skin");
  mesh->needs(command.add_option("--unit", words.unit, "The unit of that mesh, such as mm")->needs(mesh));
  command.add_option("--body", spec.body, "The body that it is for, if there are several")->needs(mesh);
  command.add_option("--up", words.up, "Its axis that points up; as in the case by default")
      ->needs(mesh)
      ->check(CLI::IsMember({"x", "y", "z"}));
}

int dispatch(const std::vector<std::string>& arguments) {
  CLI::App app("A virtual laboratory for bodies in contact.", "riprap");
  app.set_version_flag("--version", "riprap " RIPRAP_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "`riprap report DIR...` writes a report, `riprap render DIR` pictures and films, and `riprap calibrate FILE`\n"
      "fits a case to measured curves. Any command NAME is looked for as the program riprap-NAME.");

  CaseOptions input;
  RunOptions options;
  int threads = thread_count();
  CLI::App& run = *app.add_subcommand("run", "Run a case and write its results");
  add_case_options(run, input, threads);
  run.add_option("-o,--output", options.folder, "The folder for results; results/CASE by default")->type_name("DIR");
  run.add_flag("--force", options.force, "Replace an earlier result");
  run.add_flag("--quiet", options.quiet, "Print only notes, warnings and errors");
  run.add_flag("--no-report", options.no_report, "Do not write report.html");
  run.add_flag("--resume", options.resume, "Go on from the checkpoint of an earlier run")->excludes("--force");
  run.add_option("--cluster", options.cluster, "Run on the Dask cluster whose scheduler is here")->type_name("ADDRESS");

  CLI::App& check = *app.add_subcommand("check", "Give a case's errors, or what it would take to run");
  add_case_options(check, input, threads);
  check.add_flag("--json", input.json, "Print a JSON list with one object a run, in SI");

  std::string name;
  CLI::App& create = *app.add_subcommand("new", "List the templates, or print one");
  create.add_option("TEMPLATE", name, "The template to print");

  ShapeOptions shapes;
  CLI::App& shape = *app.add_subcommand("shape", "Measure the shapes of grains, and name a mesh's defects");
  shape.add_option("FILE", shapes.files, "STL, OBJ, PLY or OFF files, their folder, or a labelled CT scan")->required();
  shape.add_option("--unit", shapes.unit, "The unit of the meshes' coordinates, such as mm");
  shape.add_option("--voxel-size", shapes.voxel_size, "Of a CT scan, such as 14um; or three, as in 14um,14um,20um");
  shape.add_flag("--json", shapes.json, "Print a JSON list, in SI");
  shape.add_flag("--csv", shapes.csv, "Print a CSV table, in SI")->excludes("--json");

  ExportSpec wanted;
  ExportWords words;
  CLI::App& exporting = *app.add_subcommand("export", "Write a result for other programs");
  add_export_options(exporting, wanted, words);

  const CLI::App& schema = *app.add_subcommand("schema", "Print the JSON Schema of case files, for editors");

  delegate_unless_own(app, arguments);
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_status::finished : exit_status::bad_input;
  }

  if (schema.parsed()) {
    fmt::print("{}", case_schema());
    return exit_status::finished;
  }
  if (create.parsed()) return new_command(name);
  if (exporting.parsed()) return export_command(wanted, words);
  if (shape.parsed()) return shape_command(shapes);
  if (!run.parsed() && !check.parsed()) {
    std::cerr << app.help();
    return exit_status::bad_input;
  }
  options.threads_given = run.count("--threads") > 0;
  const Launch launch(fmt::format("{}", fmt::join(arguments, "\n")));
  if (run.count("--threads") + check.count("--threads") == 0 && divided())
    threads = std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / ranks_on_this_machine(), 1, threads);
  int status = exit_status::failed;
  with_threads(threads,
               [&] { together([&] { status = run.parsed() ? run_command(input, options) : check_command(input); }); });
  return status;
}

}  // namespace
}  // namespace riprap

int main(int argc, char** argv) {
  int status = riprap::exit_status::failed;
  std::string fault;
  try {
    status = riprap::dispatch({argv + 1, argv + argc});
  } catch (const riprap::InputError& error) {
    status = riprap::exit_status::bad_input;
    fault = error.what();
  } catch (const std::exception& error) {
    fault = error.what();
  }
  // A launcher ends all ranks at the first that fails, which must be the one with something to say.
  if (!riprap::Launch::speaks()) return riprap::exit_status::finished;
  if (!fault.empty()) std::cerr << "error: " << fault << '\n';
  return status;
}
