// This entry halves the range with each guess. Debug prints belong on standard error.
package main

import "fmt"

func main() {
	low, high := 1, 0
	_, err := fmt.Scan(&high)
	for reply := ""; err == nil && reply != "correct"; {
		guess := low + (high-low)/2
		fmt.Println(guess)
		if _, err = fmt.Scan(&reply); reply == "higher" {
			low = guess + 1
		} else {
			high = guess - 1
		}
	}
}
