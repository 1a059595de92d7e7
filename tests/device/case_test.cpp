// Whole cases on a device, against the same on the CPU. They are here and not in Python so that the GPU's bundle has
// them.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <sstream>

#include "run/run.hpp"
#include "run/study.hpp"
#include "support/case_files.hpp"
#include "support/device.hpp"
#include "support/shared_data.hpp"

namespace riprap::testing {
namespace {

namespace fs = std::filesystem;

Outcome run_in(const fs::path& folder, const fs::path& file, const std::vector<std::string>& settings,
               const Device* device) {
  const Case spec = read_study(file, settings).runs.front().spec;
  Runner runner(device);
  runner.check(spec);
  fs::create_directories(folder);
  Outcome outcome = runner.run(spec, folder, {});
  EXPECT_NE(outcome.status, Status::failed) << outcome.warnings.front();
  return outcome;
}

std::vector<double> column_of(const fs::path& folder, const std::string& name) {
  std::ifstream file(folder / "history.csv");
  std::vector<double> values;
  int wanted = -1;
  for (std::string line; std::getline(file, line);) {
    std::istringstream cells(line);
    int place = 0;
    for (std::string cell; std::getline(cells, cell, ','); ++place) {
      if (place == wanted) values.push_back(std::stod(cell));
      if (cell == name) wanted = place;
    }
  }
  return values;
}

TEST(DeviceCase, TheLidFeelsWhatItDoesOnTheCpu) {
  const fs::path file = shared_folder() / "cases" / "lid.toml";
  if (!fs::exists(file)) GTEST_SKIP() << "no reference data";
  const CaseFolder folder;
  run_in(folder.path() / "cpu", file, {}, nullptr);
  run_in(folder.path() / "gpu", file, {}, test_device());
  const std::vector<double> expected = column_of(folder.path() / "cpu", "lid.fz");
  const std::vector<double> forces = column_of(folder.path() / "gpu", "lid.fz");
  ASSERT_EQ(forces.size(), 7);
  for (std::size_t row = 0; row < forces.size(); ++row) EXPECT_NEAR(forces[row] / expected[row], 1, 1e-4);
}

struct ShortTest {
  const char* name;
  const char* model;
  const char* grains;
  const char* apparatus;
  const char* loading;
  double scatter;  // of the peak angle in degrees: no more than its deviation among seeds on the CPU
};

class DeviceLaboratory : public ::testing::TestWithParam<ShortTest> {
 protected:
  fs::path case_with(const std::string& name, const std::string& specimen) {
    return folder.write(name, fmt::format(R"(
material.sand = {{ density = 2650, young_modulus = 1e9, friction = 0.5 }}
contact.model = "{}"
specimen = {{ material = "sand", {} }}
apparatus = {{ {} }}
stage = [{{ type = "consolidate", stress = 1e5 }}, {{ {} }}]
output = {{ frames = 2, checkpoint_every = 0 }}
)",
                                          GetParam().model, specimen, GetParam().apparatus, GetParam().loading));
  }

  CaseFolder folder;
};

// The device packs the specimen too.
TEST_P(DeviceLaboratory, ShearsItsSpecimenAsTheCpuDoes) {
  const std::string grains =
      fmt::format("grading = {{ sizes = [3.4e-3, 5.6e-3], percent_passing = [0, 100] }}, {}", GetParam().grains);
  const Outcome gpu = run_in(folder.path() / "gpu", case_with("fresh.toml", grains), {}, test_device());
  const Outcome cpu = run_in(folder.path() / "cpu", case_with("saved.toml", "saved = 'gpu/specimen'"), {}, nullptr);
  EXPECT_EQ(gpu.status, cpu.status);
  EXPECT_NEAR(gpu.results.at("initial_void_ratio"), cpu.results.at("initial_void_ratio"), 0.003);
  EXPECT_NEAR(gpu.results.at("peak_friction_angle_deg"), cpu.results.at("peak_friction_angle_deg"), GetParam().scatter);
}

INSTANTIATE_TEST_SUITE_P(
    Short, DeviceLaboratory,
    ::testing::Values(ShortTest{"Periodic", "hertz", "count = 300", "type = 'periodic'",
                                "type = 'triaxial', strain = 0.01", 0.5},
                      ShortTest{"Scanned", "hertz", "count = 100, shape = { type = 'irregular', variants = 2 }",
                                "type = 'box'", "type = 'triaxial', strain = 0.005", 0.68},
                      ShortTest{"DirectShear", "hard", "count = 100, shape = { type = 'voronoi' }",
                                "type = 'shear-box', size = [0.02, 0.02]", "type = 'shear', displacement = 1e-4", 2}),
    [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace riprap::testing
