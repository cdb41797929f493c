package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	// newRoot is where the new root is put together: any folder that always exists.
	newRoot = "/dev"
	// stagedScratch holds the parts of a view that belong in the scratch folder.
	stagedScratch = "/.tmp"
)

// devices maps each device of a program to the host's. Zeros come from /dev/full,
// because a shared mapping of /dev/zero is memory that cannot be counted.
var devices = map[string]string{"null": "null", "zero": "full", "full": "full", "random": "random", "urandom": "urandom"}

var deviceLinks = []alias{
	{"/dev/fd", "/proc/self/fd"}, {"/dev/shm", scratchMount},
	{"/dev/stdin", "/proc/self/fd/0"}, {"/dev/stdout", "/proc/self/fd/1"}, {"/dev/stderr", "/proc/self/fd/2"},
}

// A detachedMount is a detached mount, and its place in the new root.
type detachedMount struct {
	fd     int
	at     string
	folder bool
}

// A rootBuilder puts a root together. After a failure its steps do nothing.
type rootBuilder struct {
	mounts []detachedMount
	// covers are the empty folders laid over hidden ones.
	covers []string
	err    error
}

// enterRoot gives the calling thread a mount namespace with only the view in it.
func enterRoot(v *view) error {
	var b rootBuilder
	defer func() {
		for _, g := range b.mounts {
			closeFD(g.fd)
		}
	}()
	b.do("make a mount namespace", func() error { return unix.Unshare(unix.CLONE_NEWNS) })
	b.do("make mounts private", func() error { return unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "") })
	for name, source := range devices {
		b.clone("/dev/"+source, "/dev/"+name, false, unix.MOUNT_ATTR_RDONLY)
	}
	for _, g := range v.Grants {
		b.grant(g)
	}
	b.do("mount the root", func() error { return unix.Mount("root", newRoot, "tmpfs", unix.MS_NOSUID, "mode=755") })
	for _, folder := range []string{"/proc", scratchMount, stagedScratch} {
		b.do("make "+folder, func() error { return os.Mkdir(newRoot+folder, 0o755) })
	}
	for _, g := range b.mounts {
		b.do("mount "+g.at, g.attach)
	}
	b.do("mount /proc", func() error {
		return unix.Mount("proc", newRoot+"/proc", "proc", unix.MS_RDONLY|unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "hidepid=ptraceable,subset=pid")
	})
	b.do("change the root", func() error {
		return errors.Join(unix.Chdir(newRoot), unix.PivotRoot(".", "."), unix.Unmount(".", unix.MNT_DETACH), unix.Chdir("/"))
	})
	b.do("make links", func() error { return makeLinks(v.Aliases) })
	for _, folder := range append(b.covers, "/") {
		b.do("seal "+folder, func() error {
			return unix.MountSetattr(unix.AT_FDCWD, folder, 0, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
		})
	}
	return b.err
}

func (b *rootBuilder) do(what string, step func() error) {
	if b.err != nil {
		return
	}
	if err := step(); err != nil {
		b.err = fmt.Errorf("%s: %w", what, cause(err))
	}
}

func (b *rootBuilder) grant(g grant) {
	const noDevices, readOnly = unix.MOUNT_ATTR_NODEV, unix.MOUNT_ATTR_RDONLY
	switch at := staged(g.Path); {
	case g.Access == writable:
		b.clone(g.Path, at, g.Folder, noDevices)
	case g.Access == readable:
		b.clone(g.Path, at, g.Folder, noDevices|readOnly)
	case g.Folder:
		b.cover(at)
	default: // a device on a mount without devices cannot be opened
		b.clone("/dev/null", at, false, noDevices|readOnly)
	}
}

func (b *rootBuilder) clone(source, at string, folder bool, attributes uint64) {
	b.do("mount "+source, func() error {
		fd, err := unix.OpenTree(unix.AT_FDCWD, source, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
		if err != nil {
			return err
		}
		b.mounts = append(b.mounts, detachedMount{fd, at, folder})
		return unix.MountSetattr(fd, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: attributes | unix.MOUNT_ATTR_NOSUID})
	})
}

func (b *rootBuilder) cover(at string) {
	b.do("hide "+at, func() error {
		context, err := unix.Fsopen("tmpfs", unix.FSOPEN_CLOEXEC)
		if err != nil {
			return err
		}
		defer closeFD(context)
		if err := unix.FsconfigCreate(context); err != nil {
			return err
		}
		fd, err := unix.Fsmount(context, unix.FSMOUNT_CLOEXEC, unix.MOUNT_ATTR_NOSUID|unix.MOUNT_ATTR_NODEV)
		if err == nil {
			b.mounts, b.covers = append(b.mounts, detachedMount{fd, at, true}), append(b.covers, at)
		}
		return err
	})
}

func (g detachedMount) attach() error {
	at := newRoot + g.at
	if err := os.MkdirAll(filepath.Dir(at), 0o755); err != nil {
		return err
	}
	if _, err := os.Lstat(at); err != nil {
		if err := makeMountPoint(at, g.folder); err != nil {
			return err
		}
	}
	return unix.MoveMount(g.fd, "", unix.AT_FDCWD, at, unix.MOVE_MOUNT_F_EMPTY_PATH)
}

func makeMountPoint(path string, folder bool) error {
	if folder {
		return unix.Mkdir(path, 0o755)
	}
	return unix.Mknod(path, unix.S_IFREG|0o644, 0)
}

// makeLinks runs inside the new root, where no link leads to the host.
func makeLinks(aliases []alias) error {
	for _, a := range deviceLinks {
		if err := os.Symlink(a.Target, a.Name); err != nil {
			return err
		}
	}
	for _, a := range aliases {
		// This fails where the name is on view already, or lies beneath another alias.
		name := staged(a.Name)
		if _, err := os.Lstat(name); err != nil && os.MkdirAll(filepath.Dir(name), 0o755) == nil {
			_ = os.Symlink(a.Target, name)
		}
	}
	return nil
}

// staged is the place of a host's path in the new root.
func staged(path string) string {
	for _, scratch := range []string{scratchMount, "/dev/shm"} {
		if inside(path, scratch) {
			return stagedScratch + strings.TrimPrefix(path, scratch)
		}
	}
	return path
}

// restage shows a staged name in a new scratch folder.
func restage(from, to string, kind fs.FileMode) error {
	if kind == fs.ModeSymlink {
		return os.Symlink(from, to)
	}
	if err := makeMountPoint(to, kind.IsDir()); err != nil {
		return err
	}
	return unix.Mount(from, to, "", unix.MS_BIND|unix.MS_REC, "")
}
