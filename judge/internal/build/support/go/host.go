// Package host runs an entry in Go under its game's driver. Podium does not link
// it: it is built with the entry's toolchain, and so always matches a plugin.
package host

import (
	"fmt"
	"io"
	"os"
)

// The exit statuses by which a build learns why an entry is of no use.
const (
	wrongSignature = 71
	unloadable     = 72
)

// protocol is the real standard output. It is set aside before any of the
// entry's code runs, whose prints then go to the log.
var protocol = divert()

// Serve lets the driver play with the entry's function. With the argument
// "check" it only tells whether the function has the right type.
func Serve(function any, check func(any) error, drive func(any, io.Reader, io.Writer) error) {
	if err := check(function); err != nil {
		quit(wrongSignature, err)
	}
	if os.Args[len(os.Args)-1] == "check" {
		return
	}
	if err := drive(function, os.Stdin, protocol); err != nil {
		quit(1, err)
	}
}

func quit(status int, err error) {
	fmt.Fprintln(os.Stderr, err)
	os.Exit(status)
}
