// Podium judges programming contests. Run `podium help` for its commands.
package main

import (
	"os"

	"github.com/podium/podium/judge/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
}
