// Package hashi holds the rules, file formats, solver and generator of Hashi
// (Hashiwokakero, Bridges). A [Puzzle] is valid once it exists. Every call that can
// take long ends when its context does.
//
// [Check] judges bridges by the rules alone and shares no logic with the solver, so
// each of the two tests the other. Tests also compare the search and the deductions
// with brute force on random puzzles, and the judge checks the solver's solution of
// every level.
//
// # Deduction
//
// [Deduce] reasons in steps that a person can follow. It gives the explanations,
// the game's hints and the grades. For one island it lists the ways to place the
// bridges that the island lacks, and builds what all of them share. The [Technique]
// is the name of that pattern. When no island yields anything, it also drops the
// ways that would close a group off. It keeps nothing but the bridges, so it can
// start from any position.
//
// # Search
//
// [Solve] is complete: it learns clauses from conflicts. Hashi is NP-complete, so
// its time stays in proportion to the size only for puzzles that deduction solves.
// Each pair of islands that see each other is an edge with two booleans: at least
// one bridge, and two bridges.
//
//   - Before any guess, the sum must be even and allow a spanning tree. The pairs
//     1-1 and 2=2 are ruled out, and the rules below are propagated.
//   - An island's bounds are 16 bits, and a population count says what its sum
//     forces. Reasons are built only for a conflict.
//   - A bridge rules out the edges that cross it.
//   - For connectivity, each island has a height, and a lower neighbour over an edge
//     that is not ruled out. One that loses its last looks for a new way down. If
//     there is none, the edges around its part become the conflict. Backtracking
//     needs no repair.
//   - Four rounds of belief propagation over sums and crossings rate each value, and
//     the surest edges are decided first. On the benchmark's puzzles this avoids
//     about two conflicts in three. Beliefs are renewed at growing intervals.
//   - Clauses are learnt at the first unique implication point and minimized. The
//     search uses activities, saved phases and restarts.
//   - After each solution, [Solutions] reverses the last decision that has not been
//     reversed. No clause blocks a solution, so memory does not grow with the count.
//
// # The generator
//
// [Generate] works in four steps.
//
//  1. Islands grow from one cell, each joined to an earlier one by a bridge. Some
//     further bridges are added and some doubled. The numbers follow from this solution.
//  2. For an easy, medium or unique puzzle, the solution is changed on a few edges
//     that deduction leaves open, or on which a second solution differs. This repeats
//     until none is left.
//  3. For an unsolvable puzzle, one unit of a number moves to a neighbour, until the
//     search proves that no solution is left. The sum stays even, and no island has a
//     number that its neighbours could not serve.
//  4. A puzzle of the wrong grade is dropped. After a bounded number of attempts, the
//     generator says that it found none.
//
// Unique and unsolvable puzzles need a whole search for each change, and get slow
// beyond a few thousand islands.
//
// A seed gives the same puzzle on every platform: effort is counted in conflicts,
// and the beliefs round each product so that no processor fuses it with a sum.
// TestSeedsAreStable checks this. A change to the search's heuristics changes the
// unique puzzles of a seed, but never a round's stored levels.
package hashi
