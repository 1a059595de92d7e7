#include "io/toml.hpp"

#include <gmock/gmock.h>

#include "support/case_files.hpp"

namespace riprap {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t c : text) {
    bytes += static_cast<char>(big_endian ? c >> 8 : c & 0xff);
    bytes += static_cast<char>(big_endian ? c & 0xff : c >> 8);
  }
  return bytes;
}

std::string refusal(std::string_view bytes) {
  return testing::input_error([&] { parse_toml(bytes, "a.toml"); });
}

TEST(Toml, ReadsAFileHoweverItWasSaved) {
  for (const std::string& bytes : {std::string("z = 1\nunit = 'µm'"), std::string("\ufeffz = 1\r\nunit = 'µm'\r\n"),
                                   std::string("z =\u00a01\nunit = 'µm'"), std::string("z = 1\runit = '\xb5m'\r"),
                                   utf16(u"\ufeffz = 1\r\nunit = 'µm'", false),
                                   utf16(u"\ufeffz = 1\nunit = 'µm'", true), utf16(u"z = 1\nunit = 'µm'", false)}) {
    const Value document = parse_toml(bytes, "a.toml");
    EXPECT_EQ(to_text(document), R"({ z = 1, unit = "µm" })");
    EXPECT_EQ(document.items.back().origin, "a.toml:2");
  }
}

TEST(Toml, NamesTheLineAndTheLikelyFix) {
  EXPECT_THAT(refusal("a = 1\nstate = “dense”"), AllOf(HasSubstr("a.toml:2"), HasSubstr("curly (smart) quotes")));
  EXPECT_THAT(refusal("stress = 150 kPa"), HasSubstr("go in quotes"));
  EXPECT_THAT(refusal(R"(file = "scans\grain.stl")"), HasSubstr("forward slashes"));
  EXPECT_THAT(refusal("[stage]\n[stage]"), HasSubstr("double brackets"));
  EXPECT_THAT(refusal(std::string_view("PK\3\4\0\0", 6)), HasSubstr("not a text file"));
}

TEST(Toml, WhatItWritesReadsBack) {
  const Value document = parse_toml(R"(numbers = [0.1, 0.30000000000000004, 1e-300, 1e22, 9007199254740993]
text = "a\t\"b\"\\"
[material."wet sand"]
on = true
[[stage]]
until = { column = "q" }
[[stage]]
)",
                                    "a.toml");
  const Value again = parse_toml(write_toml(document), "b.toml");
  EXPECT_EQ(to_text(again), to_text(document));
  EXPECT_EQ(std::next(again.items.front().items.begin())->number, 0.1 + 0.2);
  EXPECT_EQ(again.items.front().items.back().integer, 9007199254740993);
}

}  // namespace
}  // namespace riprap
