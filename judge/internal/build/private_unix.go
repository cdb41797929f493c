//go:build unix

package build

import (
	"os"
	"syscall"
)

// private says whether a folder is this user's, and nobody else may write to it.
func private(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && info.Mode().Perm()&0o022 == 0 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid()
}
