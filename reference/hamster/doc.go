// Package hamster holds the rules of the Hamster contest: mazes and their file
// format, a run with its score, the protocol's two kinds of line, an upper bound
// on the score, and a seeded generator.
//
// A [Maze] is plain data. A [Run] applies commands to it one at a time and never
// changes it, so that the referee, the viewers and the tests share one copy of the
// rules. Generating, reading and bounding a maze take a time in proportion to its
// fields.
//
// # How close the bound is
//
// [Bound] gives a score that no run can pass, and results show scores as a share of
// it. Its comment has the method. In a small maze without loops, whose grains pack
// without gaps, it is the best score. It leaves out the steps of exploring, the
// energy of turns, the cap on energy, and ways from pile to pile inside one zone.
// So it is loosest where corn is sparse or the maze is vast.
//
// Tests compare it with a search of all runs in tiny mazes, with long hauls that
// need food, and with every run of the example hamsters.
package hamster
