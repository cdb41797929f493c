// Package natstest runs the real nats-server for tests, on loopback.
package natstest

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"
)

// A Server is a nats-server that ends with its test.
type Server struct {
	// Dir is its working folder, and Host its address with the port.
	Dir, Host string

	t       testing.TB
	args    []string
	port    string
	process *exec.Cmd
}

// Start starts a server with JetStream, which lets anyone in.
func Start(t testing.TB) *Server {
	return StartIn(t, t.TempDir(), "-js", "-sd", "queue")
}

// StartIn starts a server in a folder, on a free port.
func StartIn(t testing.TB, dir string, args ...string) *Server {
	t.Helper()
	if _, err := exec.LookPath("nats-server"); err != nil {
		t.Skip("needs nats-server: the queue is tested against the real one")
	}
	s := &Server{Dir: dir, t: t, args: args, port: "-1"}
	t.Cleanup(func() { s.Stop(os.Kill) })
	s.Resume()
	return s
}

// URL is the address for a client without TLS.
func (s *Server) URL() string { return "nats://" + s.Host }

var listening = regexp.MustCompile(`(?s)client connections on (127\.0\.0\.1:(\d+)).*Server is ready`)

// Resume starts a stopped server again, with its port and its disk.
func (s *Server) Resume() {
	s.t.Helper()
	log := filepath.Join(s.t.TempDir(), "log")
	s.process = exec.Command("nats-server", append([]string{"-a", "127.0.0.1", "-p", s.port, "-l", log}, s.args...)...)
	s.process.Dir = s.Dir
	if err := s.process.Start(); err != nil {
		s.t.Fatal(err)
	}
	var logged []byte
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		logged, _ = os.ReadFile(log) // it may not be there yet
		if match := listening.FindSubmatch(logged); match != nil {
			s.Host, s.port = string(match[1]), string(match[2])
			return
		}
	}
	s.t.Fatalf("nats-server did not start:\n%s", logged)
}

// Stop ends the server with a signal, and returns its state once it is gone.
func (s *Server) Stop(signal os.Signal) *os.ProcessState {
	if s.process.Process != nil && s.process.Process.Signal(signal) == nil {
		_ = s.process.Wait() // the signal is its status
	}
	return s.process.ProcessState
}

// Holds says that some file beneath a folder has a text in it.
func Holds(dir, text string) (found bool) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { // files come and go meanwhile
		data, _ := os.ReadFile(path)
		found = found || bytes.Contains(data, []byte(text))
		return nil
	})
	return found
}
