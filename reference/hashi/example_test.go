package hashi_test

import (
	"context"
	"fmt"
	"log"

	"github.com/podium/podium/reference/hashi"
)

func smallPuzzle() *hashi.Puzzle {
	puzzles, err := hashi.ReadPuzzles("small.plain", []byte("2 3 3\n\n1   1\n"))
	if err != nil {
		log.Fatal(err)
	}
	return puzzles[0]
}

func ExampleSolve() {
	bridges, solvable, err := hashi.Solve(context.Background(), smallPuzzle())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(solvable, bridges)
	// Output: true [0,0,0,2 0,0,2,0 2,0,4,0 2,0,4,0 4,0,4,2]
}

func ExampleCheck() {
	diagonal := hashi.Bridge{From: hashi.Point{X: 0, Y: 0}, To: hashi.Point{X: 4, Y: 2}}
	fmt.Println(hashi.Check(smallPuzzle(), []hashi.Bridge{diagonal})[0].Message)
	// Output: the bridge 0,0,4,2 does not run along a row or a column
}

func ExampleDeduce() {
	for step := range hashi.Deduce(smallPuzzle(), nil) {
		fmt.Println(step.Technique, step.Bridges)
	}
	// Output:
	// counting [0,0,2,0]
	// counting [2,0,4,0]
	// counting [4,0,2,0 4,0,4,2]
	// single neighbour [0,0,0,2]
}

func ExampleGenerate() {
	ctx := context.Background()
	puzzle, err := hashi.Generate(ctx, hashi.Options{Islands: 20, Unique: true}, 7)
	if err != nil {
		log.Fatal(err)
	}
	solutions, err := hashi.Count(ctx, puzzle, 0)
	fmt.Println(len(puzzle.Islands()), solutions, err)
	// Output: 20 1 <nil>
}
