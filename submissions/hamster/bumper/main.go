// The bumper is a faulty hamster. It walks on without looking, lets each wall turn
// it left, and never eats, so that it starves in every maze.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
)

func main() {
	for states := bufio.NewScanner(os.Stdin); states.Scan() && !strings.HasPrefix(states.Text(), "dead"); {
		fmt.Println("forward")
	}
}
