#include <gtest/gtest.h>

#include <filesystem>

#include "fuzz/targets.hpp"
#include "io/input_file.hpp"

namespace riprap::testing {
namespace {

// The folders have the fuzzers' seeds, and the inputs on which they have found faults.
TEST(FuzzInputs, AreReadOrRefused) {
  for (const auto& target : fuzz_targets()) {
    int count = 0;
    for (const auto& file :
         std::filesystem::directory_iterator(RIPRAP_SOURCE_DIR "/tests/fuzz/inputs/" + target.first)) {
      EXPECT_NO_THROW(feed(target.first, read_input_file(file.path()))) << file.path();
      ++count;
    }
    EXPECT_GT(count, 0) << target.first;
  }
}

}  // namespace
}  // namespace riprap::testing
