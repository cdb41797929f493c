package cli

import (
	"encoding/pem"
	"net"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/cluster/natstest"
)

// These tests put an address on this machine wherever the guides name a host.
const guideHost = "judge.example.org"

func TestTheLiveContestsGuideRuns(t *testing.T) {
	t.Parallel()
	needTools(t, "the guide's commands run it", "curl", "rsync", "sqlite3", "tar")
	block := func(words string) string { return guideBlock(t, "server.md", words) }

	dir := t.TempDir()
	runShell(t, dir, strings.Replace(block("podium init"), "podium serve\n", "", 1))
	dir = filepath.Join(dir, "spring")
	site := serveIn(t, dir)
	wantMatches(t, runShell(t, dir, block("add mapper")), `mapper`, regexp.QuoteMeta(site.url))
	wantMatches(t, runShell(t, dir, block("--roster")+"cat links.csv; podium accounts list"), `Student 2,.*http`, `Student 1 .*greedy`, `Student 2 .*greedy`)
	site.stop(os.Interrupt)

	// A contestant hands in through the proxy, as the pages for contestants and on the API say.
	public, certificate := serveBehindProxy(t, dir, block("ExecStart"))
	token := regexp.MustCompile(`"token": *"(.*?)"`).FindStringSubmatch(runIn(t, dir, exitDone, nil, "accounts", "reset", "mapper", "--format", "json"))[1]
	home := t.TempDir()
	handIn := func(script string) string {
		script = strings.NewReplacer("https://"+guideHost, public, "entry.zip", "entry.tar.gz", "export PODIUM_TOKEN=...\n", "").Replace(script)
		return runShell(t, home, "export PODIUM_TOKEN="+token+" SSL_CERT_FILE="+certificate+" CURL_CA_BUNDLE="+certificate+"\n"+script)
	}
	wantMatches(t, handIn("podium new hamster mine\n"+guideBlock(t, "contestants.md", "--server")), `the server has`, `3 of 3 levels|points`)
	upload, fetch, _ := strings.Cut(guideBlock(t, "api.md", "curl"), "\n")
	id := regexp.MustCompile(`"id": *"(.*?)"`).FindStringSubmatch(handIn("tar czf entry.tar.gz mine\n" + upload))
	if id == nil {
		t.Fatal("the API's example got no id")
	}
	wantMatches(t, handIn(strings.Replace(fetch, "/ID?", "/"+id[1]+"?", 1)), `"fate": *"counts"`)

	backup := filepath.Join(t.TempDir(), "backup")
	runShell(t, dir, strings.ReplaceAll(block("sqlite3"), "/backup", backup))
	restored := serveIn(t, backup)
	if kept := restored.list(token, "submissions"); !slices.ContainsFunc(kept, func(s map[string]any) bool { return s["id"] == id[1] }) {
		t.Errorf("the backup lacks the upload %s: %v", id[1], kept)
	}
	restored.stop(os.Interrupt)

	// The schedule is moved far ahead, so that the contest has not started.
	writeFiles(t, backup, map[string]string{"contests.yaml": strings.ReplaceAll(block("freeze:"), "2027-", "2127-")})
	if problems := serveIn(t, backup).list(token, "problems"); len(problems) != 0 {
		t.Errorf("the tasks are served before the start: %v", problems)
	}
}

// serveBehindProxy starts the command of a systemd unit, and returns the proxy's URL and the file of its certificate.
func serveBehindProxy(t *testing.T, dir, unit string) (public, certificate string) {
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	proxy := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: free.Addr().String()}))
	t.Cleanup(proxy.Close)
	certificate = filepath.Join(t.TempDir(), "proxy.pem")
	must(t, os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw}), 0o600))

	line := regexp.MustCompile(`ExecStart=\S+/podium (.*)`).FindStringSubmatch(unit)[1]
	args := append(strings.Fields(strings.ReplaceAll(line, "https://"+guideHost, proxy.URL)), "--listen", free.Addr().String())
	must(t, free.Close())
	startServing(t, podium(dir, args...))
	return proxy.URL, certificate
}

func TestTheWorkersGuideRuns(t *testing.T) {
	t.Parallel()
	needTools(t, "the guide makes a certificate with it", "openssl")
	block := func(words string) string { return guideBlock(t, "cluster.md", words) }
	judgeOnWorker := func(dir, worker, run string) {
		runShell(t, dir, worker+"\ntrap 'kill $!; wait' EXIT\n"+run)
		stored, err := os.ReadFile(filepath.Join(dir, "results", "round-1", "results.json"))
		must(t, err)
		wantMatches(t, string(stored), `"worker": "`)
	}

	lines := strings.Split(strings.ReplaceAll(block("nats://"), "nats://127.0.0.1:4333", natstest.Start(t).URL()), "\n")
	judgeOnWorker(patientEvent(t, 1, 1, ""), lines[1], lines[2])

	// The test starts the secured server itself, on a free port, and passes the password in its config.
	dir := patientEvent(t, 1, 1, "")
	credentials, _, _ := strings.Cut(block("openssl req"), "PODIUM_PASSWORD=")
	runShell(t, dir, strings.Replace(credentials, "DNS:"+guideHost, "IP:127.0.0.1", 1))
	password, err := os.ReadFile(filepath.Join(dir, "password"))
	must(t, err)
	writeFiles(t, dir, map[string]string{"nats.conf": "PODIUM_PASSWORD: " + string(password) + block("jetstream")})
	worker := strings.TrimSpace(strings.Replace(block("tls://"), guideHost+":4333", natstest.StartIn(t, dir, "-c", "nats.conf").Host, 1))
	judgeOnWorker(dir, worker+" &", strings.Replace(worker, "podium worker", "podium run", 1))
}
