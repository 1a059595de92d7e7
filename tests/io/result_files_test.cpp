#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <iterator>
#include <string>

#include "core/error.hpp"
#include "io/frame_file.hpp"
#include "io/history_file.hpp"
#include "io/text_file.hpp"

namespace riprap {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class ResultFiles : public ::testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder); }
  void TearDown() override { fs::remove_all(folder); }

  std::string read(const std::string& name) const {
    std::ifstream file(folder / name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }
  std::ptrdiff_t files() const { return std::distance(fs::directory_iterator(folder), {}); }

  const fs::path folder = fs::temp_directory_path() / ("riprap-result-files-" + std::to_string(getpid()));
};

TEST_F(ResultFiles, AHistoryRowIsOnDiskAtOnceWithTheShortestExactNumbers) {
  HistoryFile history(folder / "history.csv", {"p", "q"});
  history.append(0.1, "triaxial", std::array{1e5, 0.1 + 0.2});
  EXPECT_EQ(read("history.csv"), "time,stage,p,q\n0.1,triaxial,100000,0.30000000000000004\n");
}

TEST_F(ResultFiles, NamesAreQuotedAsRfc4180Asks) {
  HistoryFile history(folder / "history.csv", {"a,b.x"});
  history.append(0, "2\" down", std::array{1.0});
  EXPECT_EQ(read("history.csv"), "time,stage,\"a,b.x\"\n0,\"2\"\" down\",1\n");
}

TEST_F(ResultFiles, AnAtomicWriteReplacesTheFileAndLeavesNothingElse) {
  write_file_atomically(folder / "summary.json", "the first, longer text");
  write_file_atomically(folder / "summary.json", "the second");
  EXPECT_EQ(read("summary.json"), "the second");
  EXPECT_EQ(files(), 1);
}

TEST_F(ResultFiles, AFailureNamesTheFile) {
  const fs::path missing = folder / "missing";
  EXPECT_THAT([&] { HistoryFile(missing / "history.csv", {}); }, ThrowsMessage<RunError>(HasSubstr("history.csv")));
  EXPECT_THAT([&] { write_file_atomically(missing / "case.toml", ""); },
              ThrowsMessage<RunError>(HasSubstr("case.toml")));
  FrameWriter writer(missing, {});
  fs::remove_all(missing);
  EXPECT_THAT([&] { writer.write({}); }, ThrowsMessage<RunError>(HasSubstr("frame_000000.vtkhdf")));
  EXPECT_EQ(files(), 0);
}

}  // namespace
}  // namespace riprap
