#include "core/units.hpp"

#include <gmock/gmock.h>

#include "core/vector.hpp"
#include "support/case_files.hpp"

namespace riprap {
namespace {

using ::testing::HasSubstr;
using testing::input_error;

TEST(Units, DecimalUnitsGiveTheBitsOfTheBareNumber) {
  EXPECT_EQ(parse_quantity("3.4 mm", dimension::length), 0.0034);
  EXPECT_EQ(parse_quantity("58.8 kPa", dimension::stress), 58800);
  EXPECT_EQ(parse_quantity("2.65 g/cm^3", dimension::density), 2650);
  EXPECT_EQ(parse_quantity("10 %/s", dimension::rate), 0.1);
  EXPECT_EQ(parse_length_unit("µm"), 1e-6);
}

// Expected values follow from the units' definitions.
TEST(Units, ConvertsOtherUnits) {
  EXPECT_DOUBLE_EQ(parse_quantity("6 mm/min", dimension::speed), 1e-4);
  EXPECT_DOUBLE_EQ(parse_quantity("90°", dimension::angle), pi / 2);
  EXPECT_DOUBLE_EQ(parse_quantity("60 rpm", dimension::angular_speed), 2 * pi);
  EXPECT_NEAR(parse_quantity("1 psi", dimension::stress), 6894.757, 1e-3);
  EXPECT_DOUBLE_EQ(parse_quantity("144 psf", dimension::stress), parse_quantity("1 lbf/in^2", dimension::stress));
}

TEST(Units, TakesEverySpelling) {
  for (const char* text : {"150kPa", " +150 kPa ", "1.5e2 kPa", "150\u00a0kPa", "150 kN/m²", "150 kN / m2",
                           "150 kN·m⁻²", "150 kN*m**-2", "0.15 N/mm^2", "150000 kg/m s^2"}) {
    EXPECT_EQ(parse_quantity(text, dimension::stress), 150000) << text;
  }
  for (const char* text : {"80 1/s", "80/s", "80 s^-1", "80 Hz"}) {
    EXPECT_EQ(parse_quantity(text, dimension::rate), 80) << text;
  }
  EXPECT_EQ(parse_quantity("−5 μm", dimension::length), -5e-6);
}

TEST(Units, NamesTheFault) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"150 mm", R"(Expected a stress, such as "150 kPa")"},
      {"150", "no unit"},
      {"150 mPa", "Did you mean MPa?"},
      {"1,5 kPa", "decimal point"},
      {"1 500 kPa", "not one number"},
      {"1 kN/m^", "not one number"},
      {"1 kPa/", "not one number"},
      {"kPa", "finite number"},
      {"inf Pa", "finite number"},
      {"1e305 GPa", "too large"},
  };
  for (const auto& fault : faults) {
    EXPECT_THAT(input_error([&] { parse_quantity(fault.first, dimension::stress); }), HasSubstr(fault.second));
  }
  EXPECT_THAT(input_error([] { parse_quantity("10 deg", dimension::fraction); }), HasSubstr("a fraction"));
  EXPECT_THAT(input_error([] { parse_length_unit("kg"); }), HasSubstr("not a unit of length"));
}

}  // namespace
}  // namespace riprap
