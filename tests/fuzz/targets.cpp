#include "fuzz/targets.hpp"

#include <cstring>

#include "core/units.hpp"
#include "io/curve_file.hpp"
#include "io/lammps_data.hpp"
#include "io/matrix_file.hpp"
#include "io/mesh_file.hpp"
#include "io/packing_file.hpp"
#include "io/sieve_file.hpp"
#include "io/toml.hpp"
#include "mechanism/formula.hpp"
#include "run/case_file.hpp"
#include "run/study.hpp"
#include "support/case_files.hpp"
#include "support/piles.hpp"

namespace riprap::testing {
namespace {

CaseFolder& folder() {
  static CaseFolder own;
  return own;
}

void attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is an answer
  } catch (const RunError&) {    // NOLINT(bugprone-empty-catch)
  }
}

void quantity(std::string_view bytes) {
  attempt([&] { parse_length_unit(bytes); });
  if (!std::isfinite(parse_quantity(bytes).value)) throw std::logic_error("a quantity is not finite");
  parse_quantity(bytes, dimension::stress);
}

void formula(std::string_view bytes) {
  const Formula parsed = parse_formula(bytes);
  std::vector<Signal::Jet> jets;
  for (const double time : {0.0, 0.37}) parsed.evaluate(time, jets);
}

void case_file(std::string_view bytes) {
  const Value document = parse_toml(bytes, "case");
  // A case may name any file, and this one is to read only its own folder's.
  const std::string text = write_toml(document);
  for (const char* way_out : {"\"/", "..", "\\\\", "\"~"}) {
    if (text.find(way_out) != std::string::npos) return;
  }
  const Case spec = study_of(document, folder().path() / "case.toml", {}).runs.front().spec;
  try {
    if (read_case_text(spec.resolved, folder().path()).resolved == spec.resolved) return;
  } catch (const InputError& error) {
    throw std::logic_error(std::string("the resolved case is refused: ") + error.what());
  }
  throw std::logic_error("the resolved case reads as another");
}

void table(std::string_view bytes) {
  const auto file = folder().write("table.csv", std::string(bytes));
  attempt([&] { read_sieve_curve(file, std::nullopt); });
  attempt([&] { read_sieve_curve(file, 1e-3); });
  for (const TestKind test : {TestKind::triaxial, TestKind::shear_box, TestKind::oedometer})
    attempt([&] { read_curve_file(file, {.test = test}); });
  read_matrix_file(file);
}

void packing(std::string_view bytes) {
  const auto file = folder().write("packing.csv", std::string(bytes));
  attempt([&] { read_lammps_data(file, 1); });
  for (const PackedSphere& sphere : read_packing(file, 1e-3)) {
    if (!(sphere.radius > 0) ||
        !std::isfinite(sphere.radius + sphere.position.x + sphere.position.y + sphere.position.z))
      throw std::logic_error("a sphere is impossible");
  }
}

void mesh(std::string_view bytes) {
  for (const char* name : {"mesh.stl", "mesh.obj", "mesh.ply", "mesh.off"})
    attempt([&] { read_mesh(folder().write(name, std::string(bytes)), 1); });
}

// A world's physical state, as another version would read it.
State::Columns sound_state() {
  World world(pile_laws(ContactModel::hertz, 0.1));
  world.add({.shape = Shape::plane(), .position = {0, 0, -0.012}, .motion = Motion::prescribed, .name = "floor"});
  world.add_carriage({.mounts = {{0, {0, 0, 1}}}, .speed = 0.1});
  const std::array shapes{Shape::sphere(), Shape::box({1, 1, 0.9}),
                          Shape::clump({{{0, 0, 0}, 0.5}, {{0.3, 0, 0}, 0.4}})};
  std::vector<BodyDefinition> grains = imploding_pile(Shape::sphere(), 2);
  for (std::size_t number = 0; BodyDefinition & grain : grains) grain.shape = shapes[number++ % shapes.size()];
  world.add_grains(grains);
  world.assemble();
  advance(world, 10, 1e-5);
  State::Columns columns = saved(world);
  std::erase_if(columns, [](const auto& column) {
    return column.first.starts_with("/layout") || column.first.starts_with("/engine");
  });
  return columns;
}

// The file's checksums turn away random bytes, so these are changes to its arrays: which, where, how, and to what.
void checkpoint(std::string_view bytes) {
  static const State::Columns sound = sound_state();
  State::Columns columns = sound;
  constexpr std::size_t length = 12;
  for (; bytes.size() >= length && !columns.empty(); bytes.remove_prefix(length)) {
    const auto byte = [&](std::size_t place) {
      return static_cast<std::size_t>(static_cast<unsigned char>(bytes[place]));
    };
    const auto column = std::next(columns.begin(), static_cast<std::ptrdiff_t>(byte(0) % columns.size()));
    if (byte(3) == 0xff) {
      columns.erase(column);
      continue;
    }
    const auto change = [&](auto& values) {
      if (values.empty()) return;
      const std::size_t place = (byte(1) + 256 * byte(2)) % values.size();
      if (byte(3) == 0xfe) {
        values.resize(place);
      } else if (byte(3) % 2 == 0) {
        values[place] = static_cast<std::decay_t<decltype(values[place])>>(static_cast<int>(byte(4)) - 8);
      } else {
        std::memcpy(&values[place], &bytes[4], sizeof values[place]);
      }
    };
    std::visit(change, column->second);
  }
  World world(pile_laws(ContactModel::hertz, 0.1));
  load(world, std::move(columns));
  advance(world, 2, 1e-5);
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const std::map<std::string, FuzzTarget> all{
      {"quantity", quantity}, {"formula", formula}, {"case", case_file},       {"table", table},
      {"packing", packing},   {"mesh", mesh},       {"checkpoint", checkpoint}};
  return all;
}

void feed(const std::string& target, std::string_view bytes) {
  attempt([&] { fuzz_targets().at(target)(bytes); });
}

}  // namespace riprap::testing
