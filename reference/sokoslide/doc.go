// Package sokoslide holds the rules, the level file, two solvers and a generator
// for Sokoslide, in which three pieces slide over ice to their targets. Every
// search stops when its context is cancelled.
//
// # The plain search
//
// [SolveBFS] searches breadth first from the start, and walks each slide cell by
// cell. Tests compare the fast search with it on generated levels, on scattered
// walls (many of them unsolvable) and on a level of over 100 moves, and they
// replay the moves of both.
//
// # The fast search
//
// [Solve] gives every reference answer. One search runs forward from the start and
// one backward from the goal, and the one with the smaller frontier takes the next
// step. Several times in a step, it looks whether it has reached the other's
// frontier, and stops if so. An empty frontier proves the level unsolvable.
//
//   - States that differ only in one piece share a 64-bit word, called a bundle, so
//     one OR moves either of the other pieces in all of them. States in which that
//     piece is in line with another are taken singly. The code calls it blue, but it
//     is whichever piece can reach its target from the most cells.
//   - Only free cells are numbered, and the likeliest resting places first. That
//     fills the words and keeps the busy part of the table small.
//   - The table has two bits for each state, and is only as large as the level's
//     free cells require, so a new one costs little.
//   - How far a piece can slide is a unary number for each direction, so the walls
//     and both other pieces combine with two ANDs.
//   - A piece that no other is in the way of takes its moves from a list for its cell.
//   - A move only sets its states' bits in the table, and tests nothing. After the
//     step, the bits are read in the order of memory, and the states that are new
//     become the next frontier.
//
// No parents are stored. The moves are traced afterwards, through the sorted layers
// of both sides.
//
// Nothing is pruned. The moves that each piece would need if it could stop anywhere
// are a lower bound, but rule out only 2% of the bundles even when the answer is known.
//
// # The generator
//
// [Generate] uses no floating point, map order or clock, so a seed gives the same
// level everywhere; testdata/seeds.txt holds the levels of five seeds.
//
//  1. It draws walls from whole shapes: pillars, bars and rooms with a door, often
//     with a mirrored or turned copy. Shapes do not touch each other, and the ice
//     stays connected. Long levels get a room and as many shapes as fit, since
//     crowded walls allow longer solutions.
//  2. It drops the pieces on the ice, draws a number of moves from the range, and
//     searches forward that far. This search ignores colours, so it visits each
//     three cells only once.
//  3. A state of the last layer becomes the targets, so the answer is exact. Targets
//     that stand free of walls come about where one piece has stopped another.
//  4. If the states run out below the range, it adds or replaces a shape, and keeps
//     the change unless it loses depth. It starts anew after 15 changes without
//     gain, and gives up after 600 layouts.
package sokoslide
