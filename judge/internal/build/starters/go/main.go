// This entry prints each line that it reads. Make it print the task's answer instead.
// Debug prints belong on standard error.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		fmt.Println(lines.Text())
	}
}
