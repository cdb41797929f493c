// This entry adds the numbers. Debug prints belong on standard error.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var count, value, sum int64
	_, err := fmt.Fscan(in, &count)
	for ; err == nil && count > 0; count-- {
		_, err = fmt.Fscan(in, &value)
		sum += value
	}
	fmt.Println(sum)
}
