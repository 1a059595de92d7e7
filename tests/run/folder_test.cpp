#include "run/folder.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "run/sweep_index.hpp"
#include "support/case_files.hpp"

namespace riprap {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::UnorderedElementsAre;

class Folder : public ::testing::Test {
 protected:
  void write_result(const std::string& name) {
    root.write(name + "/case.toml", single.runs.front().spec.resolved);
    root.write(name + "/summary.json", R"({"format": 1, "status": "ok", "warnings": []})");
    root.write(name + "/history.csv", "time,stage\n");
    root.write(name + "/report.html", "<title>Riprap</title>");
    for (const char* file : {"0.vtkhdf", "frames.vtkhdf.series", "shapes.h5"}) root.write(name + "/frames/" + file);
  }

  [[nodiscard]] std::vector<std::string> contents() const {
    std::vector<std::string> names;
    for (const auto& item : fs::recursive_directory_iterator(out)) names.push_back(item.path().lexically_relative(out));
    return names;
  }

  [[nodiscard]] std::string refusal(const Study& study, bool force) const {
    return testing::input_error([&] { prepare_folder(study, out, force); });
  }

  testing::CaseFolder root;
  fs::path out = root.path() / "out";
  Study single = read_study(root.write("test.toml", testing::lab_case), {});
  Study sweep = read_study(single.file, {"sweep.seed=[1, 2]"});
};

TEST_F(Folder, AnEarlierResultNeedsForceAndOtherFilesStay) {
  write_result("out");
  root.write("out/notes.txt");
  root.write("out/frames/view.png");
  EXPECT_THAT(refusal(single, false), HasSubstr("--force"));
  EXPECT_EQ(contents().size(), 10U);
  prepare_folder(single, out, true);
  EXPECT_THAT(contents(), UnorderedElementsAre("notes.txt", "frames", "frames/view.png"));
  EXPECT_NO_THROW(prepare_folder(single, out, false));
}

TEST_F(Folder, AForeignFileWithAResultsNameIsNeverTouched) {
  for (const std::string name : {"case.toml", "summary.json", "sweep.json", "history.csv", "report.html"}) {
    root.write("out/" + name, "time,riprap");
    EXPECT_THAT(refusal(single, true), HasSubstr(name + " is in the way"));
    fs::remove_all(out);

    write_result("out");
    root.write("out/" + name, "mine");
    const std::size_t count = contents().size();
    EXPECT_THAT(refusal(single, true), HasSubstr(name + " is in the way"));
    EXPECT_EQ(contents().size(), count);
    fs::remove_all(out);
  }
  root.write("out");
  EXPECT_THAT(refusal(single, true), HasSubstr("out is in the way"));
}

TEST_F(Folder, TheCaseBeingRunIsNeverReplaced) {
  write_result("out");
  EXPECT_THAT(refusal(read_study(out / "case.toml", {}), true), HasSubstr("overwrite the case file"));
}

TEST_F(Folder, ASweepIsListedAndReplacedWithItsRuns) {
  prepare_folder(sweep, out, false);
  write_result("out/1-seed-1");
  write_result("out/2-seed-2");
  root.write("out/2-seed-2/notes.txt");
  write_sweep_index(sweep, {{Status::ok}, {Status::failed}}, out);
  std::ostringstream index;
  index << std::ifstream(out / "sweep.json").rdbuf();
  EXPECT_THAT(index.str(), AllOf(HasSubstr(R"("folder": "2-seed-2")"), HasSubstr(R"("seed": 2)"),
                                 HasSubstr(R"("status": "failed")")));

  EXPECT_THAT(refusal(sweep, false), HasSubstr("--force"));
  prepare_folder(single, out, true);
  EXPECT_THAT(contents(), UnorderedElementsAre("2-seed-2", "2-seed-2/notes.txt"));
}

TEST_F(Folder, AnEditedIndexDeletesNothingElsewhere) {
  write_result("other");
  write_result("out/kept");
  root.write("out/sweep.json", R"({"format": 1, "title": "", "runs": [{"folder": "../other"}, {"folder": 1}, 2]})");
  prepare_folder(single, out, true);
  EXPECT_TRUE(fs::exists(root.path() / "other/summary.json"));
  EXPECT_THAT(contents(), Contains("kept/summary.json"));
}

}  // namespace
}  // namespace riprap
