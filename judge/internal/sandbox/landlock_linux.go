package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Rights to files. Landlock's libraries restrict every thread of a process, and a
// supervisor must keep its others free.
const (
	readRights = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR
	// fileRights are all that apply to what is no folder.
	fileRights = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE |
		unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	// allRights are those of version 3. Each version adds higher bits.
	allRights = unix.LANDLOCK_ACCESS_FS_TRUNCATE<<1 - 1
)

// scopedABI is the first version of Landlock that can keep signals within a tree.
const scopedABI = 6

// hostFiles are granted beside a view. The rest of /proc would show other processes.
var hostFiles = []grant{
	{Path: "/dev/null", Access: writable}, {Path: "/dev/full", Access: writable},
	{Path: "/dev/zero", Access: readable}, {Path: "/dev/random", Access: readable}, {Path: "/dev/urandom", Access: readable},
	{Path: "/proc/cpuinfo", Access: readable}, {Path: "/proc/meminfo", Access: readable},
}

// landlockABI is the kernel's version of Landlock, or 0.
func landlockABI() int {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(version)
}

// A ruleset is a Landlock policy in the making.
type ruleset struct {
	fd      int
	handled uint64
	// hidden lists the paths that no rule may reach over.
	hidden []string
}

// restrictFiles confines the calling thread to a view and a scratch folder.
func restrictFiles(c config, v *view, scratch string) error {
	set := ruleset{handled: allRights}
	switch c.LandlockABI {
	case 0:
		return errors.New("the kernel does not offer it")
	case 1:
		set.handled = unix.LANDLOCK_ACCESS_FS_REFER - 1
	case 2:
		set.handled = unix.LANDLOCK_ACCESS_FS_TRUNCATE - 1
	}
	attributes := unix.LandlockRulesetAttr{Handled_access_fs: set.handled}
	if c.NoListener && c.LandlockABI >= scopedABI {
		attributes.Scoped = unix.LANDLOCK_SCOPE_SIGNAL
	}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attributes)), unsafe.Sizeof(attributes), 0)
	if errno != 0 {
		return fmt.Errorf("make a ruleset: %w", errno)
	}
	set.fd = int(fd)
	defer closeFD(set.fd)
	for _, g := range v.Grants {
		if g.Access == hidden {
			set.hidden = append(set.hidden, g.Path)
		}
	}
	for _, g := range slices.Concat(hostFiles, v.Grants, []grant{{scratch, writable, true}}) {
		if err := set.allowAround(g); err != nil {
			return fmt.Errorf("grant %s: %w", g.Path, err)
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, fd, 0, 0); errno != 0 {
		return fmt.Errorf("apply the ruleset: %w", errno)
	}
	return nil
}

// allowAround grants a path but for what is hidden in it. Landlock can only
// allow, so a folder with something hidden is granted child by child.
func (set ruleset) allowAround(g grant) error {
	if slices.Contains(set.hidden, g.Path) {
		return nil
	}
	if !slices.ContainsFunc(set.hidden, func(path string) bool { return inside(path, g.Path) }) {
		return set.allow(g)
	}
	children, _ := os.ReadDir(g.Path) // what cannot be listed stays closed
	for _, child := range children {
		if child.Type() == os.ModeSymlink {
			continue
		}
		if err := set.allowAround(grant{filepath.Join(g.Path, child.Name()), g.Access, child.IsDir()}); err != nil {
			return err
		}
	}
	return nil
}

func (set ruleset) allow(g grant) error {
	fd, err := unix.Open(g.Path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.EACCES) {
		return nil
	} else if err != nil {
		return err
	}
	defer closeFD(fd)
	rule := unix.LandlockPathBeneathAttr{Allowed_access: set.handled, Parent_fd: int32(fd)}
	if g.Access == readable {
		rule.Allowed_access &= readRights
	}
	if !g.Folder {
		rule.Allowed_access &= fileRights
	}
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, uintptr(set.fd), unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
		return errno
	}
	return nil
}
