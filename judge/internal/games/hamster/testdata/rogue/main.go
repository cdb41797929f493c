// The rogue misbehaves as its arguments say, one after the other. Each is a verb,
// perhaps with a colon and an operand. All that it does is bounded by itself or the judge.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
)

var states = bufio.NewReaderSize(os.Stdin, 64<<10)

func main() {
	for _, argument := range os.Args[1:] {
		verb, operand, _ := strings.Cut(argument, ":")
		do(verb, operand)
	}
}

func do(verb, operand string) {
	head, text, _ := strings.Cut(operand, ":")
	n, _ := strconv.Atoi(head)
	switch verb {
	case "say":
		fmt.Print(operand)
	case "repeat": // N:TEXT, in large writes
		const batch = 4096
		for block := bytes.Repeat([]byte(text), batch); n > 0; n -= batch {
			_, _ = os.Stdout.Write(block[:min(n, batch)*len(text)])
		}
	case "converse": // N:TEXT, each after a line from the judge
		for line := []byte(text); n > 0; n-- {
			_, _ = states.ReadSlice('\n')
			_, _ = os.Stdout.Write(line)
		}
	case "dawdle": // N:TEXT, each after 50 ms
		for ; n > 0; n-- {
			time.Sleep(50 * time.Millisecond)
			fmt.Print(text)
		}
	case "drain":
		go func() { _, _ = io.Copy(io.Discard, states) }()
	case "log": // N lines from the judge
		for ; n > 0; n-- {
			line, _ := states.ReadString('\n')
			fmt.Fprint(os.Stderr, line)
		}
	case "shout": // N MiB
		for range n {
			_, _ = os.Stderr.Write(bytes.Repeat([]byte{'x'}, 1<<20))
		}
	case "hog": // N MiB
		if memory := bytes.Repeat([]byte{1}, n<<20); memory[n] == 1 {
			time.Sleep(time.Minute)
			os.Exit(int(memory[len(memory)-1]))
		}
	case "close-input":
		_ = os.Stdin.Close()
	case "close-output":
		_ = os.Stdout.Close()
	case "sleep":
		time.Sleep(time.Minute)
	case "exit":
		os.Exit(n)
	default:
		panic("no such verb: " + verb)
	}
}
