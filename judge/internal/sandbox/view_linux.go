package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// systemPatterns match what every program may read: the system's programs and
// libraries, and of /etc only what loaders and toolchains need.
var systemPatterns = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store",
	"/etc/alternatives", "/etc/ld.so.*", "/etc/ld-musl-*", "/etc/localtime", "/etc/os-release", "/etc/debian_version",
	"/etc/java*", "/etc/crypto-policies", "/etc/python*", "/etc/clang*", "/etc/perl", "/etc/php*", "/etc/mono", "/etc/R",
	"/etc/ssl/openssl.cnf", "/etc/fpc*.cfg", "/var/lib/ghc",
}

// An access says what a program may do beneath a path.
type access int

const (
	hidden access = iota
	readable
	writable
)

// A grant gives an access to a path without links. A deeper grant overrules it.
type grant struct {
	Path   string
	Access access
	Folder bool
}

// An alias is a name by which a granted path was asked for.
type alias struct{ Name, Target string }

// A view is the part of the host's files that a run sees.
type view struct {
	// Grants has parents before their children, and none that changes nothing.
	Grants  []grant
	Aliases []alias
	// Override gives programs root's power over file modes, within the grants. Without it a
	// program of another user could not use what root keeps private.
	Override bool

	viewRequest viewRequest
	stamps      map[string]stamp
}

// A viewRequest is the part of a spec that decides its view.
type viewRequest struct {
	dir         string
	inPlace     bool
	read, write []string
	// sockets are the host's, where no supervisor can keep a program from connecting to them.
	sockets []string
}

func (c config) viewRequestOf(spec Spec) viewRequest {
	r := viewRequest{dir: spec.Dir, inPlace: spec.InPlace, read: spec.Read, write: spec.Write}
	if c.Isolation == Full && c.NoListener && !spec.builds() {
		r.sockets = hostSockets()
	}
	return r
}

func (r viewRequest) equal(other viewRequest) bool {
	return r.dir == other.dir && r.inPlace == other.inPlace &&
		slices.Equal(r.read, other.read) && slices.Equal(r.write, other.write) && slices.Equal(r.sockets, other.sockets)
}

// A stamp tells a file from one that took its place. A missing file has the zero stamp.
type stamp struct {
	device, inode uint64
	changed       unix.Timespec
}

func stampOf(path string) stamp {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return stamp{}
	}
	return stamp{uint64(stat.Dev), stat.Ino, stat.Ctim} //nolint:unconvert // it is narrower on some processors
}

// serves reports whether the view, which may be nil, is still the right one for a request.
func (v *view) serves(r viewRequest) bool {
	if v == nil || !v.viewRequest.equal(r) {
		return false
	}
	for path, then := range v.stamps {
		if stampOf(path) != then {
			return false
		}
	}
	return true
}

// A baseView holds what all views of one sandbox share.
type baseView struct {
	system view
	hide   []string
}

func newBaseView(hide []string) (baseView, error) {
	var s baseView
	for _, pattern := range systemPatterns {
		paths, _ := filepath.Glob(pattern) // the patterns are well formed
		for _, path := range paths {
			_, _ = s.system.add(path, readable) // what the judge cannot reach, no program needs
		}
	}
	for _, path := range hide {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return s, &HideError{Path: path, Reason: err.Error()}
		}
		resolved := resolve(absolute)
		needed := func(g grant) bool { return g.Path == resolved }
		if slices.ContainsFunc(s.system.Grants, needed) || resolved == "/usr/include" || resolved == "/usr/share" {
			return s, &HideError{Path: path, Reason: "it holds the system's programs or libraries, which they need"}
		}
		s.hide = append(s.hide, resolved)
	}
	return s, nil
}

// resolve follows the links in as much of a path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
}

func (s baseView) view(r viewRequest, c config) (*view, error) {
	v := &view{Grants: slices.Clone(s.system.Grants), Aliases: slices.Clone(s.system.Aliases), viewRequest: r, stamps: map[string]stamp{}}
	asked := map[access][]string{readable: slices.Clone(r.read), writable: slices.Clone(r.write)}
	if r.inPlace {
		asked[writable] = append(asked[writable], r.dir)
	} else if r.dir != "" {
		asked[readable] = append(asked[readable], r.dir)
	}
	private := c.Isolation == None || !c.leadsTo(filepath.Join(c.TempDir, "scratch"))
	for access, paths := range asked {
		for _, path := range paths {
			v.stamps[path] = stampOf(path)
			resolved, err := v.add(path, access)
			if errors.Is(err, fs.ErrNotExist) && access == readable && path != r.dir {
				continue
			} else if err != nil {
				return nil, err
			}
			private = private || access == writable || !openToAll(resolved, path == r.dir) || !c.leadsTo(resolved) || !c.leadsTo(path)
		}
	}
	v.Override = c.User != 0 && private
	v.hide(s.hide)
	for _, path := range r.sockets {
		if info, err := os.Stat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
			v.hide([]string{resolve(path)})
		}
	}
	v.simplify()
	return v, nil
}

func (v *view) add(path string, a access) (resolved string, err error) {
	if resolved, err = filepath.EvalSymlinks(path); err != nil {
		return "", err
	}
	if slices.Contains([]string{"/", "/tmp", "/dev", "/dev/shm", "/proc"}, resolved) {
		return "", fmt.Errorf("the sandbox cannot show all of %s to a program; name a folder inside it", path)
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return "", err
	}
	v.Grants = append(v.Grants, grant{resolved, a, info.IsDir()})
	if resolved != path {
		v.Aliases = append(v.Aliases, alias{path, resolved})
	}
	return resolved, nil
}

// hide adds a grant for each path to hide that lies in a folder on view.
func (v *view) hide(hide []string) {
	shown := v.Grants
	for _, path := range hide {
		if !slices.ContainsFunc(shown, func(g grant) bool { return inside(path, g.Path) }) {
			continue
		}
		v.stamps[path] = stampOf(path)
		if info, err := os.Lstat(path); err == nil {
			v.Grants = append(v.Grants, grant{path, hidden, info.IsDir()})
		}
	}
}

// simplify orders the grants and drops those without effect. Of several for one
// path the widest holds, and a readable path inside a writable one is writable.
func (v *view) simplify() {
	slices.SortFunc(v.Grants, func(a, b grant) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(b.Access, a.Access)) })
	var kept []grant
	for _, g := range slices.CompactFunc(v.Grants, func(a, b grant) bool { return a.Path == b.Path }) {
		around := hidden
		for _, parent := range kept {
			if inside(g.Path, parent.Path) {
				around = parent.Access
			}
		}
		if g.Access > around || g.Access == hidden && around != hidden {
			kept = append(kept, g)
		}
	}
	v.Grants = kept
}

// inside reports whether path lies beneath folder.
func inside(path, folder string) bool {
	return len(path) > len(folder) && path[len(folder)] == '/' && strings.HasPrefix(path, folder)
}

// openToAll reports whether any user may read and execute a path as its owner
// may: the path alone, or deeply all that it holds.
func openToAll(path string, deeply bool) (open bool) {
	walk(path, func(f walkEntry) bool {
		owners := f.Mode() >> 6 & 0o5
		open = f.Mode()&owners == owners
		return open && deeply
	})
	return open
}

// leadsTo reports whether any user can pass the folders above a path. At the level
// Full they are not the host's.
func (c config) leadsTo(path string) bool {
	for c.Isolation != Full && path != "/" {
		path = filepath.Dir(path)
		if info, err := os.Stat(path); err != nil || info.Mode()&0o001 == 0 {
			return false
		}
	}
	return true
}
