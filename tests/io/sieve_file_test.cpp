#include "io/sieve_file.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/case_files.hpp"
#include "support/scratch_file.hpp"

namespace riprap {
namespace {

auto curve_of(const std::string& text, std::optional<double> unit = {}, const TableChoice& choice = {}) {
  return read_sieve_curve(testing::ScratchFile("sieves.csv", text).path(), unit, choice).points;
}

void expect_the_soil(const std::string& text, const TableChoice& choice = {}) {
  const auto curve = curve_of(text, {}, choice);
  ASSERT_EQ(curve.size(), 3) << text;
  for (int i = 0; i < 3; ++i) {
    EXPECT_NEAR(curve[i].first, (std::array{0.5e-3, 2e-3, 4.75e-3})[i], 1e-15) << text;
    EXPECT_NEAR(curve[i].second, (std::array{0.1, 0.7, 1.0})[i], 1e-12) << text;
  }
}

// Of 500 g, 150 stay on 2 mm, 300 on 0.5 mm, and 50 reach the pan.
TEST(SieveFile, ReadsOneSoilHoweverALabWritesIt) {
  for (const char* text : {
           "size (mm),percent passing\n4.75,100\n2,70\n0.5,10\n",
           "Sample 12\nDate,2024-01-05\n\nSieve size;Passing\nmm;%\n0,5;10\n2;70\n4,75;100,0\n",
           "Sieve No.,Opening (mm),Retained (g)\n#4,4.75,0\n#10,2.00,150\n#35,0.500,300\nPan,,50\nTotal,7.25,500\n",
           "Size [\u00B5m]\t% retained\n4750\t-\n2000\t30\n500\t60\n0\t10\n",
           "Sieve,Cumulative % retained\n4.75 mm,0 %\n2 mm,30 %\n500 um,90 %\nPan,100 %\n",
           "Sieve (mm),Cumulative mass retained (g)\n4.75,0\n2,150\n0.5,450\npan,500\n",
           "d (mm),Sieve mass (g),Sieve + soil (g),% Finer,Lower limit\n4.75,4,4,100,90\n2,3,5,70,50\n0.5,3,6,10,0\n",
           "id,grain_diameter[mm],finer_by_weight[%]\n1,0.5,0.1\n1,2,0.7\n1,4.75,1\n\ntest,type,stress\nA,drained,50\n",
           "Korngr\u00F6\u00DFe [mm];Siebdurchgang [%]\r\n4,75;100\r\n2;70\r\n0,5;10\r\n",
           "Size (mm),% retained\n4.75,0\n2,30\n0.5,60\n",
           "Size,Weight\n[mm],[g]\nDate:,45300\nDry weight:,502\n4.75,\n2,150\n0.5,300\n<0.5,50\nd50 (mm),1.26\n",
           "Size (mm),% passing\n9.5,\n4.75,100\n2,70\nSize (mm),% passing\n0.5,10\nFines content,3\n",
       }) {
    expect_the_soil(text);
  }
  expect_the_soil("4.75 mm,0\n2 mm,30\n0.5 mm,90\n", {.columns = {{"size", "1"}, {"cumulative_retained", "2"}}});
  expect_the_soil("Tamis (mm),Refus (g)\n4.75,0\n2,150\n0.5,300\n0,50\n",
                  {.columns = {{"size", "tamis"}, {"retained", "refus"}}});
  EXPECT_EQ(curve_of("size,passing\n1,0\n2,100\n", 1e-3).back().first, 2e-3);
}

TEST(SieveFile, FindsASampleInAnyLayout) {
  for (const char* text : {
           "Sample,Size (mm),% passing\nA,1,0\nA,2,100\nB,4.75,100\nB,2,70\nB,0.5,10\n",
           "Size (mm),A % passing,B % passing\n4.75,100,100\n2,0,70\n0.5,0,10\n",
           ",Percent passing,\nSize (mm),A,B\n4.75,100,100\n2,0,70\n0.5,,10\n",
           "Sample A\nSize (mm),% passing\n2,100\n1,0\n\nSample B\nSize (mm),% passing\n4.75,100\n2,70\n0.5,10\n",
           "A,,,B\nSize (mm),Mass (g),,Size (mm),Mass (g)\n2,0,,4.75,0\n1,9,,2,150\nPan,1,,0.5,300\n,,,Pan,50\n",
           ("GROUP,GRAT\nHEADING,LOCA_ID,SAMP_TOP,GRAT_SIZE,GRAT_PERP\nUNIT,,m,mm,%\nTYPE,ID,2DP,3SF,0DP\n"
            "DATA,A,1.00,1,0\nDATA,B,1.00,0.5,10\nDATA,A,1.00,2,100\nDATA,B,1.00,2,70\nDATA,B,1.00,4.75,100\n"),
       }) {
    expect_the_soil(text, {"b"});
    EXPECT_THAT(testing::input_error([&] { curve_of(text); }), ::testing::HasSubstr("it holds 2 samples")) << text;
  }
}

TEST(SieveFile, NamesARowAtEitherEndThatIsLeftOut) {
  for (const char* text : {"Size (mm),Mass (g)\nl0,25\n4,0\n2,60\nPan,5\n", "Size (mm),passing\n1,0\n2,90\nl0,100\n"}) {
    const SieveCurve curve = read_sieve_curve(testing::ScratchFile("sieves.csv", text).path(), {}, {});
    EXPECT_THAT(curve.reading, ::testing::HasSubstr(R"(The row "l0" is taken for no sieve)"));
  }
}

TEST(SieveFile, NamesTheFault) {
  for (const auto& [text, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"1,0\n2,100\n", "no headings"},
           {"size,passing\n1,0\n2,100\n", ":2: the sizes have no unit"},
           {"size (mm),passing\n1,0\n2,n/a\n4,100\n", ":3: the amount is"},
           {"size (mm),passing\n1,0\nNo. 10,50\n4,100\n", ":3: the size is"},
           {"size (mm),passing\n1,100\n2,0\n", "less passes 2 mm than 1 mm"},
           {"size (mm),passing\n1,0\n2,140\n", "over 100%"},
           {"size (mm),passing\n1,0\n2,100\n1,5\n", ":4: the size"},
           {"size (mm),% retained\n4,0\n2,60\n1,100\n", "columns = { cumulative_retained = 2 }"},
           {"size (mm),retained (g)\n4,0\n2,60\nRest,5\n", ":4: this row has no size"},
           {"\"**PROJ\"\n\"*PROJ_ID\"\n\"1\"\n", "AGS3"},
           {"\"GROUP\",\"PROJ\"\n\"HEADING\",\"PROJ_ID\"\n", "no data in the group GRAT"},
           {"\xD0\xCF\x11\xE0 and so on", "old Excel workbook"},
           {"PK\x03\x04 and no more", "damaged or cut short"},
           {"size (mm),retained (g)\n1,-3\n2,0\n", "negative"},
           {"size (mm),retained (g)\n1,0\n2,0\n", "nothing lies between"},
           {"size (mm),passing\n1,100\n", "two sieves or more"},
       }) {
    EXPECT_THAT(testing::input_error([&] { curve_of(text); }), ::testing::HasSubstr(message)) << text;
  }
  EXPECT_THAT(testing::input_error([] { curve_of("size (um),passing\n1,0\n2,100\n", 1e-3); }),
              ::testing::HasSubstr("disagrees"));
}

}  // namespace
}  // namespace riprap
