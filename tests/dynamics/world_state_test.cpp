#include <gtest/gtest.h>

#include "dynamics/survey.hpp"
#include "support/piles.hpp"

namespace riprap::testing {
namespace {

constexpr double step = 1e-5;

// Whether the grains are solids, and whether contact is hard.
class SavedPile : public ::testing::TestWithParam<std::tuple<bool, bool>> {
 protected:
  static LawTable laws() { return pile_laws(std::get<1>(GetParam()) ? ContactModel::hard : ContactModel::hertz, 0.2); }

  static World pile() {
    World world =
        world_of(laws(), imploding_pile(std::get<0>(GetParam()) ? Shape::box({1, 1.2, 0.9}) : Shape::sphere(), 4));
    // Under a drag towards its middle, they stay in touch.
    world.set_drag({.rate = 300, .strain_rate = {-20, -20, -20}});
    advance(world, 4000, step);
    return world;
  }
};

TEST_P(SavedPile, GoesOnToTheLastBit) {
  World world = pile();
  World twin(laws());
  EXPECT_TRUE(load(twin, saved(world)));
  for (World* one : {&world, &twin}) advance(*one, 500, step);
  EXPECT_EQ(state_hash(twin), state_hash(world));
}

TEST_P(SavedPile, AnotherEngineTakesItUpFromThePhysicalStateAlone) {
  World world = pile();
  State::Columns columns = saved(world);
  std::erase_if(columns, [](const auto& column) { return column.first.starts_with("/layout"); });
  std::get<std::vector<std::uint8_t>>(columns.at("/engine/text")).front() = '?';
  World twin(laws());
  EXPECT_FALSE(load(twin, columns));

  const auto remembered = [](const World& one) {
    double sum = 0;
    for (const ContactRecord& record : one.contact_records()) sum += norm(record.history.sliding);
    return sum;
  };
  ASSERT_GT(remembered(world), 0);
  EXPECT_NEAR(remembered(twin) / remembered(world), 1, 0.05);
  for (World* one : {&world, &twin}) advance(*one, 20, step);
  double error = 0;
  for (const BodyState& body : states_of(twin)) error += norm(body.velocity - states_of(world)[body.id].velocity) / 64;
  EXPECT_LT(error, 0.01 * 0.3);  // of the speed at which neighbours close
}

INSTANTIATE_TEST_SUITE_P(Laws, SavedPile, ::testing::Combine(::testing::Bool(), ::testing::Bool()),
                         [](const auto& test) {
                           return std::string(std::get<0>(test.param) ? "Solids" : "Spheres") +
                                  (std::get<1>(test.param) ? "Hard" : "Soft");
                         });

TEST(State, ANameThatAFileLacksLeavesItsMemberAndOneThatRunsOutIsAnError) {
  double old = 3;
  State saving;
  saving("old", old);
  State loading(saving.columns(), "the file");
  double added = 7;
  loading("added", added);
  loading("old", old = 0);
  EXPECT_EQ(added, 7);
  EXPECT_EQ(old, 3);
  EXPECT_THROW(loading("old", old), InputError);
}

}  // namespace
}  // namespace riprap::testing
