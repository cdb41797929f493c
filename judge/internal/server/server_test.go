package server

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/store"
)

func TestTheQueueFollowsItsOwnListAndOwnersTakeTurns(t *testing.T) {
	for seed := range uint64(50) {
		random, queue := rand.New(rand.NewPCG(seed, 0)), newFairQueue[string]()
		for i := range 30 {
			owner := string(rune('a' + random.IntN(1+random.IntN(4))))
			queue.push(owner, fmt.Sprintf("%s%02d", owner, i))
		}
		listed, served, most := queue.list(), map[byte]int{}, 0
		for i, item := range listed {
			if place := queue.place(item[:1], item); place != i+1 {
				t.Fatalf("seed %d: %s has the place %d in %v", seed, item, place, listed)
			}
		}
		for i, want := range listed {
			got, done, err := queue.take(t.Context())
			if err != nil || got != want {
				t.Fatalf("seed %d: item %d is %s, listed as %s (%v)", seed, i, got, want, err)
			}
			done()
			if served[got[0]]++; served[got[0]] < most {
				t.Fatalf("seed %d: %s came after a rival had %d turns: %v", seed, got, most, listed)
			}
			most = served[got[0]]
		}
	}
}

func TestAThawStepTellsNothingOfThePlacesAbove(t *testing.T) {
	table := func(order []int) (board boardTable) {
		board.Columns = []report.Column{{Title: "Rank"}, {Title: "Entry"}, {Title: "Score"}}
		for i, entry := range order {
			name := fmt.Sprint("entry-", entry)
			board.Rows = append(board.Rows, boardRow{Entry: name, rank: i + 1, Cells: []report.Cell{{Text: fmt.Sprint(i + 1)}, {Text: name}, {Text: fmt.Sprint(100 - i)}}})
		}
		return board
	}
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		frozen, final, steps := table(random.Perm(6)), random.Perm(8), random.IntN(9)
		other := slices.Clone(final)
		random.Shuffle(len(other)-steps, reflect.Swapper(other))
		got := thawed(frozen, table(final), steps)
		if !reflect.DeepEqual(got, thawed(frozen, table(other), steps)) {
			t.Fatalf("seed %d: after %d steps the board tells %v from %v", seed, steps, final, other)
		}
		for place := len(final) - steps; place < len(final); place++ {
			if got.Rows[place].Entry != fmt.Sprint("entry-", final[place]) {
				t.Fatalf("seed %d: place %d has %s", seed, place+1, got.Rows[place].Entry)
			}
		}
	}
}

func TestOnlyLoopbackGoesWithoutTLS(t *testing.T) {
	for want, networks := range map[string][]Network{
		"": {
			{Address: DefaultAddress}, {Address: "[::1]:80"}, {Address: "localhost:0"}, {Address: ":443", Autocert: "judge.example"},
			{Address: ":443", CertFile: "c", KeyFile: "k"}, {Address: ":80", BehindProxy: true, URL: "https://judge.example/"},
		},
		"one domain name":      {{Address: ":443", Autocert: "https://judge.example"}, {Address: ":443", Autocert: "localhost"}},
		"connects to port 443": {{Address: DefaultAddress, Autocert: "judge.example"}, {Address: ":8443", Autocert: "judge.example"}},
		"needs TLS":            {{Address: ":8080"}, {Address: "0.0.0.0:80"}, {Address: "192.0.2.1:80", URL: "https://judge.example"}},
		"needs the address":    {{Address: ":80", BehindProxy: true}},
		"start with https":     {{Address: ":80", BehindProxy: true, URL: "http://judge.example"}},
		"without a path":       {{Address: ":80", BehindProxy: true, URL: "https://judge.example/podium"}},
		"add --behind-proxy":   {{Address: DefaultAddress, URL: "https://judge.example"}},
		"give both":            {{Address: ":443", CertFile: "c"}},
		"HOST:PORT":            {{Address: "8080"}},
	} {
		for _, network := range networks {
			if err := network.Check(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("%+v: got %v, want %q", network, err, want)
			}
		}
	}
}

func TestAClientSendsNoTokenInTheClear(t *testing.T) {
	for _, c := range [][3]string{
		{"http://judge.example", "token", "use https://"}, {"judge.example", "token", "the site's address"}, {"https://judge.example", " ", "set PODIUM_TOKEN"},
	} {
		if _, err := NewClient(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %q", c[0], err, c[2])
		}
	}
}

func TestOnlyAStatedProxyNamesTheClient(t *testing.T) {
	call := httptest.NewRequest(http.MethodGet, "/", nil)
	call.Header.Set("X-Forwarded-For", "198.51.100.1, 2001:db8::7")
	if got := (Network{}).clientAddress(call); got != "192.0.2.1" {
		t.Errorf("without a proxy the client is %s", got)
	}
	if got := (Network{BehindProxy: true}).clientAddress(call); got != "2001:db8::/64" {
		t.Errorf("behind a proxy the client is %s", got)
	}
}

func FuzzLocalPath(f *testing.F) {
	for _, next := range []string{"/board?view=all", "//a.example", `/\a.example`, "https://a.example", "/\t/a.example", "/%2f/a.example", "/./\x00"} {
		f.Add(next)
	}
	f.Fuzz(func(t *testing.T, next string) {
		if got := localPath(next); !strings.HasPrefix(got, "/") || strings.HasPrefix(got, "//") || strings.ContainsAny(got, "\\\t\n\r") {
			t.Errorf("%q leads to %q", next, got)
		}
	})
}

func FuzzReceive(f *testing.F) {
	part := func(disposition, content string) string {
		return "--b\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n" + content + "\r\n"
	}
	f.Add(part(`name="code"; filename="a/main.c"`, "x") + part(`name="code"; filename="a/b.c"`, "y") + "--b--\r\n")
	f.Add(part(`name="filename"`, "main.c") + part(`name="source"`, "x") + "--b--\r\n")
	f.Add(part(`name="code"; filename="../a.zip"`, "PK\x03\x04"))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, body string) {
		call := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
		call.Header.Set("Content-Type", "multipart/form-data; boundary=b")
		d, err := receive(&request{Request: call, w: httptest.NewRecorder()}, dir, 1<<10)
		if err == nil {
			var tree store.Tree
			tree, err = d.tree()
			d.close()
			if slices.ContainsFunc(tree, func(file store.File) bool { return !filepath.IsLocal(file.Path) }) {
				t.Errorf("a path leads outside: %v", tree)
			}
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 || err != nil && !errors.As(err, new(*Refusal)) {
			t.Errorf("got %v, and left %v", err, left)
		}
	})
}
