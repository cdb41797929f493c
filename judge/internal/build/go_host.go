package build

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/podium/podium/judge/internal/source"
)

const goMain = `package main

import (
	"%[1]s/driver"
	"%[1]s/host"
	%[2]s
)

func main() { host.Serve(%[3]s, driver.Check, driver.Drive) }
`

// goWarmUp imports what nearly every entry does.
const goWarmUp = `package main

import (
	_ "bufio"
	_ "fmt"
	_ "os"
	_ "slices"
	_ "sort"
	_ "strings"
)

func main() {}
`

// unpackGoHost writes a main package that serves a function with the game's driver.
func (j *job) unpackGoHost(folder, importPath, imports, function string) error {
	_, hostErr := j.unpack(support, "support/go", path.Join(folder, "host"))
	_, driverErr := j.unpack(j.iface.Files, "drivers/go", path.Join(folder, "driver"))
	return errors.Join(hostErr, driverErr, j.tree.Write(path.Join(folder, "main.go"), fmt.Sprintf(goMain, importPath, imports, function)))
}

// pluginHost returns the game's plugin host, or says what keeps plugins from this machine.
func (j *job) pluginHost(g goTools) (host, obstacle string, err error) {
	switch {
	case !slices.Contains([]string{"linux", "darwin", "freebsd"}, runtime.GOOS):
		return "", "Go has no plugins on " + runtime.GOOS, nil
	case g.cc.Path == "":
		return "", "no C compiler is installed", nil
	}
	function := j.iface.Functions["go"].Name
	shared, sharedErr := hashFiles(support, "support/go")
	driver, driverErr := hashFiles(j.iface.Files, "drivers/go")
	if err := errors.Join(sharedErr, driverErr); err != nil {
		return "", "", err
	}
	// Plugins and programs each need the standard library compiled in their own way.
	var both errgroup.Group
	both.Go(func() error {
		_, err := j.buildShared(g, true, "warm", writeGoWarmUp, "-buildmode=plugin")
		return err
	})
	both.Go(func() (err error) {
		if err = j.warmGo(g); err == nil {
			host, err = j.buildShared(g, true, function+shared+driver, func(own *job) error {
				return own.unpackGoHost(".", "podium", "", fmt.Sprintf("host.Load(%q)", function))
			})
		}
		return err
	})
	if err = both.Wait(); errors.Is(err, errBrokenGo) {
		j.result.Log += err.Error() + "\n"
		return "", "the C compiler cannot link a plugin", nil
	}
	return host, "", err
}

func writeGoWarmUp(own *job) error { return own.tree.Write("main.go", goWarmUp) }

// warmGo compiles the standard library once, where entries that are built side
// by side would each do it. It also shows that the toolchain works, so that no
// entrant is blamed for one that does not.
func (j *job) warmGo(g goTools) error {
	_, err := j.buildShared(g, false, "warm", writeGoWarmUp)
	return err
}

// digestSuffix names the file beside a shared program that shows whether it is damaged.
const digestSuffix = ".sha256"

var errBrokenGo = errors.New("the Go toolchain cannot build the judge's own code")

// lockShared locks the place, in the cache that all jobs share, of what depends on these values.
func (j *job) lockShared(values ...any) (shared cache, key string, unlock func(), err error) {
	shared = cache(filepath.Dir(j.goCache))
	if key, err = hashValues(values...); err == nil {
		unlock, err = shared.lock(j.ctx, key)
	}
	return shared, key, unlock, err
}

// buildShared returns a program of the judge's own, which all jobs share. It is
// built anew each day, since Go drops from its cache what has not been used.
func (j *job) buildShared(g goTools, cgo bool, content string, write func(*job) error, args ...string) (string, error) {
	compiler := ""
	if cgo {
		compiler = g.cc.Stamp
	}
	shared, key, unlock, err := j.lockShared(revision, g.goTool.Stamp, compiler, g.flags, content, args)
	if err != nil {
		return "", err
	}
	defer unlock()
	program := filepath.Join(shared.folder(key), "program")
	if info, err := os.Stat(program); err == nil && time.Since(info.ModTime()) < day {
		recorded, _ := os.ReadFile(program + digestSuffix)
		if digest, err := digestOf(program); err == nil && digest == string(recorded) {
			return program, nil
		}
	}
	dir, err := shared.newBuild(key)
	if err != nil {
		return "", err
	}
	own := &job{Builder: j.Builder, ctx: j.ctx, iface: j.iface, limits: j.Builder.limits, dir: dir, tree: &source.Tree{Dir: dir}}
	err = errors.Join(own.tree.Write("go.mod", "module podium\n\ngo 1.21\n"), write(own))
	if err == nil {
		err = own.buildSharedProgram(g, cgo, program, args)
	}
	return program, errors.Join(err, removeAll(dir))
}

func (j *job) buildSharedProgram(g goTools, cgo bool, program string, args []string) error {
	spec, err := j.goBuild(g, cgo, ".", reservedPath("program"), append(args, ".")...)
	if err != nil {
		return err
	}
	end, err := j.attempt(spec)
	switch {
	case err != nil:
		return err
	case end.Exceeded != "" || end.Signal != "":
		return fmt.Errorf("building the judge's own Go code was cut short (%s%s)", end.Exceeded, end.Signal)
	case !end.ok():
		return fmt.Errorf("%w:\n%s", errBrokenGo, end.log)
	}
	digest, err := digestOf(j.tree.Abs(reservedPath("program")))
	return errors.Join(err, os.WriteFile(program+digestSuffix, []byte(digest), 0o644), os.Rename(j.tree.Abs(reservedPath("program")), program))
}

// linkShared puts a shared program into the tree, where it lasts as long as the build.
func (j *job) linkShared(program, name string) error {
	if err := os.MkdirAll(filepath.Dir(j.tree.Abs(name)), 0o755); err != nil {
		return err
	}
	if os.Link(program, j.tree.Abs(name)) == nil {
		return nil
	}
	data, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	return os.WriteFile(j.tree.Abs(name), data, 0o755)
}
