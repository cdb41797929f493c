package cluster

import (
	"bytes"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/cluster/natstest"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/sandbox"
)

func TestJobsPassThroughAServerWithTightLimits(t *testing.T) {
	r := newFixtureWith(t, "max_payload: 4096\njetstream { store_dir: queue, limits { max_request_batch: 1, max_ack_pending: 2 } }")
	r.worker(2)
	j := r.job("# "+strings.Repeat("x", 50_000)+"\nprintf %05000d 7 >&2", job.Shared)
	for _, report := range r.do(r.queue(), j, j, j, j) {
		if failed(report) || !bytes.HasSuffix(report.Results[0].Log, []byte("007")) {
			t.Errorf("got %+v", report)
		}
	}
}

func TestALimitThatCannotWorkIsNamed(t *testing.T) {
	for cause, config := range map[string]string{
		"max_payload":       plainConfig + "max_payload: 2000",
		"max_subscriptions": plainConfig + "max_subscriptions: 1",
		"Permissions":       plainConfig + "no_auth_user: u\nauthorization { users: [{user: u, password: p, permissions: {publish: {deny: 'podium.>'}}}] }",
		"limit of 5s":       "jetstream { store_dir: queue, limits { duplicate_window: 5s } }",
		"resources":         "jetstream { store_dir: queue, max_file_store: 100000 }",
	} {
		t.Run(cause, func(t *testing.T) {
			r := newFixtureWith(t, config)
			c, err := Dial(r.ctx, Server{URL: r.server.URL()}, human.Silent)
			if err == nil {
				defer c.Close()
				q := NewQueue(c, r.round)
				defer q.Leave()
				err = q.Do(r.ctx, job.Batch{Jobs: []job.Job{r.job(strings.Repeat("#", 1<<20), job.Shared)}, Wanted: func(int) bool { return true }})
			}
			if err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAServerThatIsStillStartingIsWaitedFor(t *testing.T) {
	r := newFixture(t)
	r.server.Stop(os.Kill)
	url, ended := r.server.URL(), make(chan error)
	began := time.Now()
	go func() {
		c, err := Dial(r.ctx, Server{URL: url}, human.Silent)
		if err == nil {
			c.Close()
		}
		ended <- err
	}()
	time.Sleep(retryPause)
	r.server.Resume()
	inTime := time.Since(began) < serverStartTime-2*retryPause // a busy machine may be slower
	if err := <-ended; err != nil && inTime {
		t.Error(err)
	}
}

func TestAWorkerThatARestartedServerRefusesEndsWithTheCause(t *testing.T) {
	r := newFixtureWith(t, plainConfig+"authorization { token: first }")
	c := r.dialAt("nats://first@" + r.server.Host)
	c.refusalLimit = time.Second
	worker := Worker{Name: "refused", Home: t.TempDir(), Sandbox: must(sandbox.Open(sandbox.Options{}))}
	ended := make(chan error)
	go func() { ended <- errors.Join(worker.Serve(r.ctx, c), worker.Sandbox.Close()) }()
	r.await("the worker", func() bool { return natstest.Holds(r.log.Name(), "is ready") })
	r.server.Stop(os.Kill)
	writeConfig(t, r.server.Dir, plainConfig+"authorization { token: second }")
	r.server.Resume()
	const cause = "refuses these credentials"
	if err := <-ended; !errors.As(err, new(SetupError)) || !strings.Contains(err.Error(), cause) || !natstest.Holds(r.log.Name(), cause) {
		t.Errorf("got %v after:\n%s", err, must(os.ReadFile(r.log.Name())))
	}
}

// relay passes each connection on to the server, and breaks it after so many bytes in either direction.
func (r *fixture) relay(listener net.Listener, limit int64, admit func(net.Conn) error) (host string) {
	r.Cleanup(func() { _ = listener.Close() })
	pipe := func(from, to net.Conn) {
		_, _ = io.CopyN(to, from, limit)
		_, _ = from.Close(), to.Close()
	}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := net.Dial("tcp", r.server.Host); err != nil || admit(near) != nil {
				_ = near.Close()
			} else {
				go pipe(near, far)
				go pipe(far, near)
			}
		}
	}()
	return listener.Addr().String()
}

func TestAFileGetsThroughALinkThatNeverCarriesTheWhole(t *testing.T) {
	r := newFixture(t)
	host := r.relay(must(net.Listen("tcp", "127.0.0.1:0")), 1<<20, func(net.Conn) error { return nil })
	q := NewQueue(r.dialAt("nats://"+host), r.round)
	defer q.Leave()
	sent := must(io.ReadAll(io.LimitReader(rand.Reader, 2<<20+1)))
	if err := errors.Join(q.Open(r.ctx), q.upload(r.ctx, "large", sent)); err != nil {
		t.Fatal(err)
	}
	if got, err := q.download(r.ctx, "large"); err != nil || !bytes.Equal(got, sent) {
		t.Errorf("got %d of %d bytes: %v", len(got), len(sent), err)
	}
}

func TestAFileGetsThroughAServerThatBuffersLittle(t *testing.T) {
	r := newFixtureWith(t, plainConfig+"max_payload: 65536\nmax_pending: 65536")
	q, sent := r.queue(), must(io.ReadAll(io.LimitReader(rand.Reader, 8<<20)))
	if err := errors.Join(q.Open(r.ctx), q.upload(r.ctx, "large", sent)); err != nil {
		t.Fatal(err)
	}
	got, err := q.download(r.ctx, "large")
	if breaks := q.nc.Stats().Reconnects; err != nil || !bytes.Equal(got, sent) || breaks > 2 {
		t.Errorf("got %d of %d bytes after %d breaks: %v", len(got), len(sent), breaks, err)
	}
}

// The relay starts with the handshake, as handshake_first does in servers newer than Debian's.
func TestAServerThatWantsTheHandshakeFirstIsReached(t *testing.T) {
	certified := httptest.NewTLSServer(nil) // only for its certificate
	certified.Close()
	ca := filepath.Join(t.TempDir(), "certificate-and-key.pem")
	key := &pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(certified.TLS.Certificates[0].PrivateKey))}
	if err := os.WriteFile(ca, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certified.Certificate().Raw}), pem.EncodeToMemory(key)...), 0o600); err != nil {
		t.Fatal(err)
	}
	r := newFixtureWith(t, plainConfig+fmt.Sprintf("allow_non_tls: true\ntls { cert_file: %q, key_file: %[1]q }", ca))
	host := r.relay(must(tls.Listen("tcp", "127.0.0.1:0", certified.TLS)), 1<<30, func(c net.Conn) error {
		return errors.Join(c.SetDeadline(time.Now().Add(2*time.Second)), c.(*tls.Conn).Handshake(), c.SetDeadline(time.Time{}))
	})
	c, err := Dial(r.ctx, Server{URL: "tls://" + host, CA: ca}, human.Silent)
	if err != nil {
		t.Fatal(err)
	}
	c.Close()
	if _, err := Dial(r.ctx, Server{URL: "tls://" + host}, human.Silent); err == nil || !strings.Contains(err.Error(), "--queue-ca") {
		t.Errorf("without the issuer: %v", err)
	}
}
