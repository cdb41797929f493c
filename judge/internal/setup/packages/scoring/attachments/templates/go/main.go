// This entry visits the towns as they are listed. Debug prints go to standard error.
package main

import "fmt"

func main() {
	var count int
	if _, err := fmt.Scan(&count); err != nil {
		panic(err)
	}
	for town := 1; town <= count; town++ {
		fmt.Println(town)
	}
}
