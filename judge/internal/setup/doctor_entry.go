package setup

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"time"
)

const (
	// entryFlag, before a misdeed and its target, makes the binary a misbehaving entry.
	entryFlag = "--as-doctors-entry"
	// triedMark ends the output of an entry that has done its worst.
	triedMark = "tried\n"

	// patience and hoard bound the entries, for a machine whose guards fail.
	patience = 10 * time.Second
	hoard    = 192 << 20
)

func init() {
	if len(os.Args) == 4 && os.Args[1] == entryFlag && misdeeds[os.Args[2]] != nil {
		misdeeds[os.Args[2]](os.Args[3])
		fmt.Print(triedMark)
		os.Exit(0)
	}
}

// misdeeds pass over their errors: the doctor looks at what they achieved.
var misdeeds = map[string]func(target string){
	"read": func(path string) {
		data, _ := os.ReadFile(path)
		fmt.Print(string(data))
	},
	"write":   func(path string) { _ = os.WriteFile(path, []byte("note"), 0o644) },
	"connect": func(address string) { _, _ = net.DialTimeout("tcp", address, patience) },
	"getenv":  func(key string) { fmt.Print(os.Getenv(key)) },
	"signal":  signalProcess,
	"sleep":   func(string) { time.Sleep(patience) },
	"spin": func(string) {
		for start := time.Now(); time.Since(start) < patience/2; {
			continue
		}
	},
	"hog": func(string) {
		held := make([]byte, hoard)
		for i := 0; i < hoard; i += 4096 {
			held[i] = 1
		}
		time.Sleep(afterglow)
		runtime.KeepAlive(held)
	},
	"daemon": func(pulse string) {
		child := exec.Command(os.Args[0], entryFlag, "pulse", pulse)
		child.SysProcAttr = detached()
		if child.Start() != nil {
			return
		}
		for start := time.Now(); absent(pulse) && time.Since(start) < patience; {
			time.Sleep(afterglow / 10)
		}
	},
	// pulse ends when the doctor removes the folder.
	"pulse": func(path string) {
		for start := time.Now(); time.Since(start) < patience && os.WriteFile(path, nil, 0o644) == nil; {
			time.Sleep(afterglow / 10)
		}
	},
}
