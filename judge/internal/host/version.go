// Package host describes this binary and the machine that it runs on.
package host

import "runtime/debug"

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
