package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// A namespaceBackend is the level Full. The supervisor is process 1 of its namespaces,
// and the thread that makes the backend enters a root with only the view in it.
type namespaceBackend struct {
	*supervisor
	// beneathScratch names what the view has in /tmp, where each run mounts its own.
	beneathScratch []os.DirEntry
	// mounted says that there is a scratch folder, of scratchBytes. Between runs it is an unused one.
	mounted      bool
	scratchBytes int64
	listener     int
}

const scratchMount = "/tmp"

func newNamespaceBackend(w *supervisor, spec Spec) (backend, error) {
	c := &namespaceBackend{supervisor: w}
	if err := enterRoot(w.view); err != nil {
		return nil, err
	}
	var err error
	if c.beneathScratch, err = os.ReadDir(stagedScratch); err != nil {
		return nil, err
	}
	if err := unix.Sethostname([]byte("podium")); err != nil {
		return nil, fmt.Errorf("set the host name: %w", err)
	}
	if err := w.dropPrivileges(); err != nil {
		return nil, err
	}
	c.listener, err = w.applyFilter(spec)
	return c, err
}

func (c *namespaceBackend) prepare(spec Spec) (string, error) {
	if size := spec.maxFileBytes(); !c.mounted || size != c.scratchBytes {
		if err := c.mountScratch(size); err != nil {
			return "", err
		}
	}
	if c.lastPID >= 0 {
		// Or the next id would tell how often the run before had forked.
		_, _ = unix.Pwrite(c.lastPID, []byte("1"), 0)
	}
	return scratchMount, nil
}

// mountScratch puts a new, empty scratch folder in the place of the last. A size of 0 is no cap.
func (c *namespaceBackend) mountScratch(size int64) error {
	if c.mounted {
		if err := unix.Unmount(scratchMount, unix.MNT_DETACH); err != nil {
			return err
		}
	}
	options := fmt.Sprintf("mode=1777,nr_inodes=%d", maxFiles)
	if size > 0 {
		options += fmt.Sprintf(",size=%d", size)
	}
	if err := unix.Mount("scratch", scratchMount, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, options); err != nil {
		return err
	}
	c.mounted, c.scratchBytes = true, size
	for _, entry := range c.beneathScratch {
		if err := restage(filepath.Join(stagedScratch, entry.Name()), filepath.Join(scratchMount, entry.Name()), entry.Type()); err != nil {
			return err
		}
	}
	return nil
}

func (c *namespaceBackend) confine(_ Spec, fork func() error) (int, error) { return c.listener, fork() }

func (c *namespaceBackend) onConfinedThread(func()) {}

func (c *namespaceBackend) processes() []int {
	return slices.DeleteFunc(listNumbers("/proc"), func(pid int) bool { return pid == 1 })
}

func (c *namespaceBackend) killAll() {
	if os.Getpid() != 1 {
		panic("the supervisor is outside a namespace of its own")
	}
	_ = unix.Kill(-1, unix.SIGKILL) // it fails when none is left
}

func (c *namespaceBackend) scratchSize() (int64, bool) {
	var disk unix.Statfs_t
	if unix.Statfs(scratchMount, &disk) != nil {
		return 0, false
	}
	return int64(disk.Blocks-disk.Bfree) * int64(disk.Bsize), true //nolint:unconvert // it is narrower on some processors
}

func (c *namespaceBackend) clear() error { return nil }

// reset has the next run's scratch folder ready before that is asked for.
func (c *namespaceBackend) reset() error { return c.mountScratch(c.scratchBytes) }

func (c *namespaceBackend) close() { closeFD(c.listener) }
