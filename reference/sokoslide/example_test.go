package sokoslide_test

import (
	"context"
	"fmt"
	"log"

	"github.com/podium/podium/reference/sokoslide"
)

func ExampleSolve() {
	records, err := sokoslide.Read("sample.txt", []byte(`
################
#..G..B........#
#........#.....#
#b#.......g....#
#..............#
#..............#
#...#........#.#
#..............#
#..............#
#..............#
#..............#
#...###r###....#
#...###.###....#
#...###.###....#
#.R............#
################
`))
	if err != nil {
		log.Fatal(err)
	}
	moves, err := sokoslide.Solve(context.Background(), records[0].Level)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(moves), "moves")
	fmt.Println("the pieces end at", records[0].Level.Positions(moves)[len(moves)])
	// Output:
	// 9 moves
	// the pieces end at [[14 2] [1 3] [1 6]]
}

func ExampleGenerate() {
	ctx := context.Background()
	record, err := sokoslide.Generate(ctx, 7, sokoslide.Range{Min: 12, Max: 12})
	if err != nil {
		log.Fatal(err)
	}
	moves, err := sokoslide.Solve(ctx, record.Level)
	fmt.Println(record.Answer, len(moves), err)
	// Output: 12 12 <nil>
}
