package sandbox

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// openRunner tries each level with a whole run, since hosts refuse at any step:
// some let a user namespace be made and then deny every mount in it.
func openRunner(options Options) (runner, support, error) {
	baseView, err := newBaseView(options.Hide)
	if err != nil {
		return nil, support{}, err
	}
	// A new user namespace keeps these two as the limits on all that is in it.
	liftSoftLimits(unix.RLIMIT_NPROC, unix.RLIMIT_SIGPENDING)
	liftSoftLimits(unix.RLIMIT_FSIZE) // the input of a run is a file that the judge writes
	var advice []string
	for _, level := range []Isolation{Full, Landlock, None} {
		p := newPool(level, baseView)
		if err = p.probe(); err != nil && strings.Contains(err.Error(), listenerTaken) {
			p.config.NoListener = true
			err = p.probe()
		}
		if err == nil {
			return p, support{level: level, advice: strings.Join(advice, "; "), gaps: p.config.gaps()}, nil
		}
		_ = p.close()
		advice = append(advice, adviceFor(level, err))
	}
	return nil, support{}, fmt.Errorf("sandbox: no program can be started: %w", err)
}

// probe launches a file that does not exist. The kernel can say so only after all
// of the set-up has worked, and this needs no program of the host's.
func (p *pool) probe() error {
	ours, theirs, err := newStreams(nil)
	if err != nil {
		return err
	}
	defer ours.close()
	defer theirs.close()
	_, err = p.start(Spec{Command: []string{"./absent"}}, theirs)
	if refused, ok := errors.AsType[*CommandError](err); ok && refused.Reason == noSuchFile {
		return nil
	}
	return err
}

func (c config) gaps() (gaps []string) {
	if c.Isolation == Landlock && c.User == 0 && os.Geteuid() == 0 {
		gaps = append(gaps, "entries run as root, without its capabilities, since there is no other user to change to: judge as an ordinary user")
	}
	return append(gaps, c.lossWarnings()...)
}

// adviceFor says why a level is not offered, and what would help.
func adviceFor(level Isolation, cause error) string {
	if level != Full {
		return fmt.Sprintf("Landlock cannot be set up (%v): it needs Linux 5.13 or later, with landlock in the boot option lsm=", cause)
	}
	how := "they need Linux 5.12 or later, and a container must allow them (Docker: --security-opt seccomp=unconfined --security-opt systempaths=unconfined, and on a Debian or Ubuntu host also --security-opt apparmor=unconfined)"
	for _, setting := range []struct{ name, blocks, allows string }{
		{"kernel.apparmor_restrict_unprivileged_userns", "1", "0"},
		{"kernel.unprivileged_userns_clone", "0", "1"},
		{"user.max_user_namespaces", "0", "15000"},
	} {
		value, _ := os.ReadFile("/proc/sys/" + strings.ReplaceAll(setting.name, ".", "/"))
		if strings.TrimSpace(string(value)) == setting.blocks {
			how = fmt.Sprintf("allow them with `sudo sysctl %s=%s`", setting.name, setting.allows)
		}
	}
	return fmt.Sprintf("namespaces cannot be set up (%v): %s", cause, how)
}

// availableMemory is the machine's, or less where a container has a limit.
func availableMemory() int64 {
	info, _ := os.ReadFile("/proc/meminfo")
	available := field(info, "MemAvailable") << 10
	for _, path := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		text, _ := os.ReadFile(path)
		if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
			available = min(available, limit)
		}
	}
	return available
}

const (
	systemPath   = "/usr/local/bin:/usr/bin:/bin"
	errBadLoader = unix.ELIBBAD
)
