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
	// entryFlag, before an action and its target, makes the binary a misbehaving entry.
	entryFlag = "--as-doctors-entry"
	// triedMark ends the output of an entry that has tried its action.
	triedMark = "tried\n"

	// actionTimeout and hogBytes bound the entries, for a machine whose guards fail.
	actionTimeout = 10 * time.Second
	hogBytes      = 192 << 20
)

func init() {
	if len(os.Args) == 4 && os.Args[1] == entryFlag && actions[os.Args[2]] != nil {
		actions[os.Args[2]](os.Args[3])
		fmt.Print(triedMark)
		os.Exit(0)
	}
}

// actions pass over their errors: the doctor looks at what they achieved.
var actions = map[string]func(target string){
	"read": func(path string) {
		data, _ := os.ReadFile(path)
		fmt.Print(string(data))
	},
	"write":   func(path string) { _ = os.WriteFile(path, []byte("note"), 0o644) },
	"connect": func(address string) { _, _ = net.DialTimeout("tcp", address, actionTimeout) },
	"getenv":  func(key string) { fmt.Print(os.Getenv(key)) },
	"signal":  signalProcess,
	"sleep":   func(string) { time.Sleep(actionTimeout) },
	"spin": func(string) {
		for start := time.Now(); time.Since(start) < actionTimeout/2; {
			continue
		}
	},
	"hog": func(string) {
		held := make([]byte, hogBytes)
		for i := 0; i < hogBytes; i += 4096 {
			held[i] = 1
		}
		time.Sleep(effectDelay)
		runtime.KeepAlive(held)
	},
	"daemon": func(heartbeat string) {
		child := exec.Command(os.Args[0], entryFlag, "heartbeat", heartbeat)
		child.SysProcAttr = detached()
		if child.Start() != nil {
			return
		}
		for start := time.Now(); absent(heartbeat) && time.Since(start) < actionTimeout; {
			time.Sleep(effectDelay / 10)
		}
	},
	// heartbeat ends when the doctor removes the folder.
	"heartbeat": func(path string) {
		for start := time.Now(); time.Since(start) < actionTimeout && os.WriteFile(path, nil, 0o644) == nil; {
			time.Sleep(effectDelay / 10)
		}
	},
}
