#include "io/packing_file.hpp"

#include <gmock/gmock.h>

#include "core/error.hpp"
#include "support/scratch_file.hpp"
#include "support/shared_data.hpp"

namespace riprap {
namespace {

using ::testing::HasSubstr;

std::vector<PackedSphere> read(std::string_view text) {
  return read_packing(testing::ScratchFile("packing.csv", text).path(), 1e-3);
}

std::string complaint(std::string_view text) {
  try {
    read(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

std::string utf16(std::string_view ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char letter : ascii) {
    bytes += {letter, '\0'};
  }
  return bytes;
}

TEST(PackingFile, ReadsTheSameHoweverItWasSaved) {
  for (const std::string& text : std::vector<std::string>{
           "x,y,z,r\n1.5,-2,1234.5,0.25\n3,4,5,1.125\n", "\xEF\xBB\xBFx,y,z,r\r\n1.5,-2,1234.5,0.25\r\n3,4,5,1.125",
           "x,y,z,r\r1.5,-2,1234.5,0.25\r3,4,5,1.125\r", "sep=;\nx;y;z;r\n1,5;-2;1.234,5;0,25\n3;4;5;1,125\n;;;\n",
           utf16("X\tY\tZ\tRadius\r\n1,5\t-2\t1 234,5\t0,25\r\n3\t4\t5\t1,125\r\n"),
           "# x y z r\n  1.5  -2\t1.2345D+03 2.5E-1\n+3 4. 5 1.125\n",
           "Beads, run 3\n\nx,y,z,r\nmm,mm,mm,[mm]\n1.5,-2,1234.5,0.25\n# moved\n\n3,4,5,1.125\nChecked in May\n",
           "# x, y, z, radius\nr,z,y,x\n0.25,1234.5,-2,1.5\nr,z,y,x\n1.125,5,4,3\n",
           "id,D (mm),vx,z,y,pos_x\n1,0.5,,1234.5,\u22122,1.5\n2,2.25,9,5,4,3\nTotal,2.75,9,1239.5,2,4.5\n",
           "\"note\",\"x\",\"y\",\"z\",\"r\"\n\"a, \"\"b\"\"\nc\",\"1,5\",-2,\"1234,5\",\"0,25\"\n,3,4,5,\"1,125\"\n",
           "Points:0,Points:1,Points:2,radius,diameter\n1.5, -2, \"1,234.5\", 0.25, 0.5,\n3, 4, 5, 1.125, 2.25,\n"}) {
    SCOPED_TRACE(text);
    const auto spheres = read(text);
    ASSERT_EQ(spheres.size(), 2);
    EXPECT_EQ(spheres[0].position, (1e-3 * Vec3{1.5, -2, 1234.5}));
    EXPECT_EQ(spheres[1].position, (1e-3 * Vec3{3, 4, 5}));
    EXPECT_EQ(spheres[0].radius, 1e-3 * 0.25);
    EXPECT_EQ(spheres[1].radius, 1e-3 * 1.125);
  }
}

TEST(PackingFile, ErrorsNameTheLineAndTheValue) {
  EXPECT_THAT(complaint("x,y,z,r\n1,2,3,4\n\n1,2o,3,4\n"), HasSubstr("packing.csv:4: y is \"2o\""));
  EXPECT_THAT(complaint("x,y,z,r\n1,2,nan,4\n"), HasSubstr(":2: z is \"nan\""));
  EXPECT_THAT(complaint("x,y,z,r\n1,2,3,4\n#N/A,2,3,4\n"), HasSubstr(":3: x is \"#N/A\""));
  EXPECT_THAT(complaint("x,y,z,r\n1,2,3,4\n#REF!,2,3,4\n"), HasSubstr(":3: x is \"#REF!\""));
  EXPECT_THAT(complaint("x,y,z,r\n1,2,3,-4\n"), HasSubstr(":2: radius is \"-4\", but must be positive"));
  EXPECT_THAT(complaint("x,y,z,r\n1,2,3,4\n1,2"), HasSubstr(":3: z has no value"));
  EXPECT_THAT(complaint("x,y,r\n1,2,3\n"), HasSubstr(":1: no column for z"));
  EXPECT_THAT(complaint("x,y,z,r\n"), HasSubstr("no spheres"));
  EXPECT_THAT(complaint(""), HasSubstr("empty"));
  EXPECT_THAT(complaint(std::string("PK\3\4\24\0\0\0", 8)), HasSubstr("save a workbook as CSV"));
}

TEST(PackingFile, NeverGuesses) {
  EXPECT_THAT(complaint("1,2,3,4\n"), HasSubstr("no headings"));
  EXPECT_THAT(complaint("x,y,z,r\n1,5,2,3,0,5\n"), HasSubstr("6 values under 4 headings"));
  EXPECT_THAT(complaint("x y z r id\n1 2 4 7\n"), HasSubstr("4 values under 5 headings"));
  EXPECT_THAT(complaint("x,y,z,r\n\"1,234\",2,3,4\n"), HasSubstr("decimals or thousands"));
  EXPECT_THAT(complaint("x;y;z;r\n1.234;2;3;0,5\n"), HasSubstr("decimals or thousands"));
  EXPECT_THAT(complaint("x,y,z,r,d\n1,2,3,4,5\n"), HasSubstr("disagree"));
  EXPECT_THAT(complaint("x,y,z,r,X\n1,2,3,4,5\n"), HasSubstr("two columns give x"));
  EXPECT_THAT(complaint("x,y,z,r [m]\n1,2,3,4\n"), HasSubstr("\"r [m]\" disagrees with the packing's unit"));
  EXPECT_THAT(complaint("x,y,z,r\nmm,mm,mm,\xB5m\n1,2,3,4\n"), HasSubstr("\"\u00B5m\" disagrees"));
  EXPECT_THAT(complaint("id,x,y,z,r\nsum,1,2,3,4\n1,1,2,3,4\n"), HasSubstr(":2: a row of totals"));
}

// The counts are those that come with the files.
TEST(PackingFile, ReadsTheReferencePackings) {
  const auto folder = testing::shared_folder() / "data" / "packings";
  if (!std::filesystem::exists(folder)) {
    GTEST_SKIP() << "no reference data";
  }
  EXPECT_EQ(read_packing(folder / "jammed-box.csv", 1).size(), 10000);
  EXPECT_EQ(read_packing(folder / "jammed-periodic.csv", 1).size(), 3000);
  const auto beads = read_packing(folder / "beads.csv", 1e-3);
  ASSERT_EQ(beads.size(), 2163);
  EXPECT_DOUBLE_EQ(beads[0].radius, 0.002);
}

}  // namespace
}  // namespace riprap
