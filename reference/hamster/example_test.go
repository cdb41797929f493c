package hamster_test

import (
	"context"
	"fmt"
	"log"

	"github.com/podium/podium/reference/hamster"
)

// twoFields has three grains of size 6 next to home.
func twoFields() *hamster.Maze {
	maze, err := hamster.Parse("two.maze", []byte(`maze 1
floor 0 0
+---+---+
|       |
+---+---+
home 0 0 0 E
corn 0 1 0 6 3
`))
	if err != nil {
		log.Fatal(err)
	}
	return maze
}

func ExampleRun() {
	run := hamster.NewRun(twoFields())
	for _, line := range []string{"forward", "take 6 3", "left", "left", "forward", "drop 6 3"} {
		command, err := hamster.ParseCommand([]byte(line))
		if err != nil {
			log.Fatal(err)
		}
		run.Do(command)
	}
	fmt.Println(run.Score(false).Points())
	// Output: 538
}

func ExampleBound() {
	// The corn earns 30 × 18 points, and it takes at least two steps to fetch.
	fmt.Println(hamster.Bound(context.Background(), twoFields()))
	// Output: 538 <nil>
}
