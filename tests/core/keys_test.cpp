#include "core/keys.hpp"

#include <gmock/gmock.h>

#include "core/forms.hpp"
#include "io/toml.hpp"
#include "support/case_files.hpp"

namespace riprap {
namespace {

using ::testing::StartsWith;

struct SpringKeys : Keys {
  double stiffness = required("stiffness", form::positive(dimension::stiffness), "Force over stretch.");
  double length = with_default("length", "2 mm", form::not_negative(dimension::length), "At rest.");
  std::optional<int> ends = optional("ends", form::choice({"open", "closed"}), "Of the coil.");
};

std::string resolved(std::string_view text) {
  Value document = parse_toml(text, "spring.toml");
  Reading reading;
  read<SpringKeys>(Entry(document, "spring", reading));
  return to_text(document);
}

std::string refusal(std::string_view text) {
  return testing::input_error([&] { resolved(text); });
}

TEST(Keys, ReadingLeavesSiValuesAndDefaultsInDeclaredOrder) {
  EXPECT_EQ(resolved("ends = 'open'\nstiffness = '3 kN/m'"), R"({ stiffness = 3000, length = 0.002, ends = "open" })");
}

TEST(Keys, AMistypedKeyIsNamedBeforeTheKeyThatItLeavesMissing) {
  EXPECT_EQ(refusal("\nstifness = 1"), "spring.toml:2: spring.stifness: unknown key. Did you mean stiffness?");
  EXPECT_EQ(refusal("colour = 1"), "spring.toml:1: spring.colour: unknown key. Use stiffness, length or ends.");
  EXPECT_THAT(refusal(""), StartsWith("spring.toml: spring: stiffness is missing. Give a stiffness, above 0."));
  EXPECT_EQ(refusal("stiffness = 0"), "spring.toml:1: spring.stiffness: expected a stiffness, above 0, not 0.");
}

TEST(Keys, TheSameDeclarationDescribesItself) {
  const KeyDescription length = describe<SpringKeys>("[spring]", "").keys.at(1);
  EXPECT_EQ(length.name, "length");
  EXPECT_EQ(length.form, "a length, at least 0");
  EXPECT_EQ(length.fallback, R"(`"2 mm"`)");
  EXPECT_EQ(length.meaning, "At rest.");
}

}  // namespace
}  // namespace riprap
