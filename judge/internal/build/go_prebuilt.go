package build

import (
	"debug/buildinfo"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

// usePlugin takes a plugin that the entrant has built.
func (j *job) usePlugin(file *source.File) error {
	if err := j.checkBinary(file); err != nil {
		return err
	}
	info, err := buildinfo.ReadFile(j.tree.Abs(file.Path))
	if err != nil {
		return faultf("%s is not a Go plugin; hand in the sources instead", file.Path)
	}
	g, err := j.findGo()
	if err != nil {
		return err
	}
	if theirs, _, _ := strings.Cut(info.GoVersion, " "); theirs != g.goTool.Version {
		return faultf("%s was built with %s, and the judge has %s: a plugin loads only under the version that built it; hand in the sources instead",
			file.Path, theirs, g.goTool.Version)
	}
	// Host and plugin must agree on this flag.
	if !slices.Contains(info.Settings, debug.BuildSetting{Key: "-trimpath", Value: "true"}) {
		g.flags = append(g.flags, "-trimpath=false")
	}
	host, obstacle, err := j.pluginHost(g)
	if err != nil {
		return err
	}
	if obstacle != "" {
		cause := fmt.Errorf("%w: a plugin's host cannot be built, as %s", errMissingTool, obstacle)
		return &MissingToolchain{Command: "a C compiler", Install: j.req.Policy.language("c").tool.install, Cause: cause}
	}
	return j.addGo(g, j.iface.Functions["go"], host, "./"+file.Path)
}
