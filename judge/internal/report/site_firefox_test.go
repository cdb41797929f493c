package report

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/chromedp/kb"
	"golang.org/x/net/websocket"
)

// firefox speaks WebDriver BiDi, one command at a time.
type firefox struct {
	socket   *websocket.Conn
	tab      string
	commands int
	complain func(string)
}

type object = map[string]any

func startFirefox(b *browser) driver {
	b.Helper()
	program, err := exec.LookPath("firefox-esr")
	if err != nil {
		b.Skip("needs firefox-esr: it runs the site's scripts")
	}
	// The pages are files, so the browser is to look up no host at all.
	const origin, settings = "http://127.0.0.1", `user_pref("network.dns.disabled", true);` + "\n"
	profile := b.TempDir()
	b.check(os.WriteFile(filepath.Join(profile, "user.js"), []byte(settings), 0o644))
	cmd := exec.Command(program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "--remote-allow-origins", origin)
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_HEADLESS_WIDTH=1280", "MOZ_HEADLESS_HEIGHT=900")
	log := must(cmd.StderrPipe())
	b.check(cmd.Start())
	deadline := time.AfterFunc(browserPatience, func() { _ = cmd.Process.Kill() })
	f := &firefox{complain: b.complain}
	b.Cleanup(func() {
		if f.socket == nil || f.call("browser.close", object{}, nil) != nil {
			_ = cmd.Process.Kill()
		}
		_ = cmd.Wait() // its exit status says nothing of the pages
		deadline.Stop()
	})

	address, found := "", false
	for lines := bufio.NewScanner(log); !found && lines.Scan(); {
		_, address, found = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	if !found {
		b.Fatal("Firefox ended without naming its address")
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	f.socket, err = websocket.Dial(address+"/session", "", origin)
	b.check(err)
	b.check(f.call("session.new", object{"capabilities": object{}}, nil))
	b.check(f.call("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil))
	var tab struct{ Context string }
	b.check(f.call("browsingContext.create", object{"type": "tab"}, &tab))
	f.tab = tab.Context
	return f
}

func (f *firefox) call(method string, params object, result any) error {
	f.commands++
	if err := websocket.JSON.Send(f.socket, object{"id": f.commands, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		var reply struct {
			Type, Message string
			Result        json.RawMessage
			Params        struct{ Text string }
		}
		switch err := websocket.JSON.Receive(f.socket, &reply); {
		case err != nil:
			return err
		case reply.Type == "event":
			f.complain(reply.Params.Text)
		case reply.Type == "error":
			return fmt.Errorf("%s: %s", method, reply.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(reply.Result, result)
		}
	}
}

func (f *firefox) navigate(address string) error {
	return f.call("browsingContext.navigate", object{"context": f.tab, "url": address, "wait": "complete"}, nil)
}

func (f *firefox) evaluate(expression string) (string, error) {
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	err := f.call("script.evaluate", object{"expression": expression, "target": object{"context": f.tab}, "awaitPromise": true}, &reply)
	if reply.ExceptionDetails != nil {
		err = errors.New(reply.ExceptionDetails.Text)
	}
	return reply.Result.Value, err
}

func (f *firefox) perform(device string, actions ...object) error {
	return f.call("input.performActions", object{"context": f.tab, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (f *firefox) press(keys string) error {
	codes := map[string]string{kb.End: "\ue010", kb.Home: "\ue011", kb.ArrowRight: "\ue014"}
	var actions []object
	for key := range strings.SplitSeq(keys, "") {
		if code, named := codes[key]; named {
			key = code
		}
		actions = append(actions, object{"type": "keyDown", "value": key}, object{"type": "keyUp", "value": key})
	}
	return f.perform("key", actions...)
}

func (f *firefox) drag(from, to point) error {
	return f.perform("pointer",
		object{"type": "pointerMove", "x": int(from.X), "y": int(from.Y)}, object{"type": "pointerDown", "button": 0},
		object{"type": "pointerMove", "x": int(to.X), "y": int(to.Y)}, object{"type": "pointerUp", "button": 0})
}
