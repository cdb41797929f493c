//go:build !unix

package host

import "os"

func divert() *os.File {
	saved := os.Stdout
	os.Stdout = os.Stderr
	return saved
}
