#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cctype>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "run/case_file.hpp"

namespace riprap {
namespace {

constexpr std::string_view command = "RIPRAP_UPDATE_DOCS=1 build/test_run --gtest_filter='KeyReference.*'";

std::string key_tables() {
  std::string text;
  for (Section& section : case_sections()) {
    std::string& heading = section.heading;
    heading.front() = static_cast<char>(std::toupper(heading.front()));
    text += fmt::format("\n### {}\n\n{}\n\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n",
                        heading.starts_with('[') ? "`" + heading + "`" : heading, section.introduction);
    for (const KeyDescription& key : section.keys) {
      text += fmt::format("| `{}` | {} | {} | {} |\n", key.name, key.form, key.fallback, key.meaning);
    }
  }
  return text;
}

TEST(KeyReference, MatchesTheDeclarations) {
  const auto path = std::filesystem::path(RIPRAP_SOURCE_DIR) / "docs" / "case-file.md";
  std::ostringstream content;
  content << std::ifstream(path).rdbuf();
  const std::string page = content.str();
  const std::size_t mark = page.find(command);
  ASSERT_NE(mark, std::string::npos);

  const std::string expected = page.substr(0, page.find('\n', mark) + 1) + key_tables();
  if (std::getenv("RIPRAP_UPDATE_DOCS") != nullptr) {
    ASSERT_TRUE(std::ofstream(path) << expected);
  } else {
    EXPECT_EQ(page, expected) << "docs/case-file.md is stale. Regenerate it with: " << command;
  }
}

}  // namespace
}  // namespace riprap
