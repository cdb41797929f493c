package job

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
)

// release is set by the linker in a release build.
var release string

// Version is podium's version: the release, the module's version, or "devel".
func Version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// BinaryID tells this podium from every other that might judge differently. It is the
// version, with a hash of the binary where the version does not pin the source.
func BinaryID() (string, error) {
	version := Version()
	if version != "devel" && !strings.HasSuffix(version, "+dirty") {
		return version, nil
	}
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	binary, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = binary.Close() }()
	sum := sha256.New()
	_, err = io.Copy(sum, binary)
	return fmt.Sprintf("%s (%x)", version, sum.Sum(nil)[:6]), err
}
