#include <gtest/gtest.h>

#include "./brackets.h"

TEST(Balanced, Nested) { EXPECT_TRUE(balanced("{[()]}")); }

TEST(Balanced, Crossed) { EXPECT_FALSE(balanced("([)]")); }

TEST(Balanced, LeftOpen) { EXPECT_FALSE(balanced("(()")); }
