package cli

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/docs"
	"github.com/podium/podium/judge/internal/cluster/natstest"
	"github.com/podium/podium/judge/results"
)

func selfSigned(t *testing.T) (certificate, key string) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	template.Subject.CommonName = "queue"
	signed, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
}

func TestTheManualsServerNeedsTLSAndAPasswordThatShowsNowhere(t *testing.T) {
	t.Parallel()
	page, err := docs.Page("cluster.md")
	if err != nil {
		t.Fatal(err)
	}
	config := regexp.MustCompile("(?s)```conf\n(.*?)```").FindSubmatch(page)[1]
	home, password := t.TempDir(), "pw"+rand.Text()
	certificate, key := selfSigned(t)
	// The server looks for a variable in its config first, and then in the environment, which parallel tests share.
	writeFiles(t, home, map[string]string{
		"nats.conf":  "PODIUM_PASSWORD: " + password + "\n" + string(config),
		"server.pem": certificate, "server.key": key, "password": password + "\r\n",
	})
	server := natstest.StartIn(t, home, "-c", "nats.conf")
	ca, passwordFile := filepath.Join(home, "server.pem"), filepath.Join(home, "password")
	inURL := func(password string) string { return "tls://podium:" + password + "@" + server.Host }

	for advice, flags := range map[string][]string{
		"refuses these credentials": {"--queue", inURL(password + "x"), "--queue-ca", ca},
		"with --queue-ca":           {"--queue", inURL(password)},
		"must be percent-encoded":   {"--queue", inURL(password + "%/")},
		"go together":               {"--queue", inURL(password), "--queue-cert", ca},
		"takes no arguments":        {inURL(password)},
		"must be nats://HOST":       {"--queue", ""},
	} {
		refused := lab{server, t, flags}.worker("refused")
		if refused.status() != exitBadInput || !strings.Contains(refused.said(), advice) || strings.Contains(refused.said(), password) {
			t.Errorf("want %q and no password, got %v: %s", advice, refused.ProcessState, refused.said())
		}
	}

	dir := patientEvent(t, 1, 1, "env >&2")
	// Only a sandbox can keep a file from an entry.
	writeFiles(t, dir, map[string]string{"submissions/hamster/nosy.sh": "#!/bin/sh\ngrep -q pw " + passwordFile + " && exit 3\necho left\n"})
	organizer := lab{server, t, []string{"--queue", inURL(password), "--queue-ca", ca}}.organizer(dir)
	organizer.awaitWords("podium worker --queue tls://" + server.Host)
	worker := lab{server, t, []string{"--queue", "tls://podium@" + server.Host, "--queue-ca", ca, "--queue-password-file", passwordFile}}.worker("trusted")
	round := organizer.judged(exitDone)
	if run := runsOf(round)["hamster nosy m0"]; (run.Verdict == results.OK) == (round.Sandbox == "none") {
		t.Errorf("with the sandbox %s, an entry that opens the password file gets %s", round.Sandbox, run.Verdict)
	}
	shown, err := podium(dir, "show", "hamster", "walk-0", "--level", "m0").CombinedOutput()
	if err != nil || !strings.Contains(string(shown), "PATH=") {
		t.Fatalf("the entry's log is missing: %v: %s", err, shown)
	}
	if said := organizer.said() + worker.said() + string(shown); strings.Contains(said, password) || natstest.Holds(dir, password) || natstest.Holds(worker.cache, password) {
		t.Errorf("the password got out:\n%s", said)
	}
}
