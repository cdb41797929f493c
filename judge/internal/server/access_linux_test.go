package server

import (
	"archive/zip"
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// addresses fills a route's pattern with each combination of some values.
func addresses(pattern string, values map[string][]string) []string {
	wildcard := regexp.MustCompile(`\{(\w+)(\.\.\.)?\}`).FindStringSubmatch(pattern)
	if wildcard == nil {
		return []string{strings.TrimSuffix(pattern, "{$}")}
	}
	if values[wildcard[1]] == nil {
		panic("the test has no value for " + wildcard[0])
	}
	var all []string
	for _, value := range values[wildcard[1]] {
		all = append(all, addresses(strings.Replace(pattern, wildcard[0], value, 1), values)...)
	}
	return all
}

// crawl returns all that a visitor can read, by address. Archives are unpacked.
func (v *visitor) crawl(values map[string][]string) map[string]string {
	v.Helper()
	pages := map[string]string{}
	for _, route := range new(Server).routes() {
		pattern, isGet := strings.CutPrefix(route.pattern, "GET ")
		if !isGet || pattern == "/updates" {
			continue
		}
		for _, address := range addresses(pattern, values) {
			queries := []string{"?stream=false&view=all"}
			if strings.HasPrefix(address, "/board") {
				queries = []string{"", "?view=all", "?view=all&part=1"}
			}
			for _, query := range queries {
				got := v.get(address + query)
				if got.StatusCode >= http.StatusInternalServerError {
					v.Errorf("%s fails: %s", address, got.body)
				}
				// A page repeats its own address, which may hold a guess.
				pages[address+query] = strings.ReplaceAll(unpacked(got.body), strings.ReplaceAll(address, "/", "%2f"), "")
				if got.StatusCode != http.StatusOK || got.Request.URL.Path == "/signin" {
					pages[address+query] = strings.ReplaceAll(pages[address+query], hiddenName, "")
				}
			}
		}
	}
	return pages
}

func unpacked(body string) string {
	archive, err := zip.NewReader(strings.NewReader(body), int64(len(body)))
	if err != nil {
		return body
	}
	var all strings.Builder
	for _, file := range archive.File {
		if content, err := file.Open(); err == nil {
			all.WriteString(file.Name)
			_, _ = io.Copy(&all, content) // what is missing fails the test that wants it
		}
	}
	return all.String()
}

func where(pages map[string]string, text string) (found []string) {
	for address, body := range pages {
		if strings.Contains(body, text) {
			found = append(found, address)
		}
	}
	return found
}

func TestNoRouteShowsAHiddenLevelARivalsWorkOrAFrozenResult(t *testing.T) {
	// The one accepted upload comes after the freeze.
	accepted := []string{`"judgement_type_id":"AC"`, `"num_solved":1`, `"solved":true,"time"`}
	t.Run("hidden", func(t *testing.T) { crawlAsEveryRole(t, "hidden", append(accepted, "3/3", "3 of 3"), nil) })
	t.Run("public", func(t *testing.T) {
		crawlAsEveryRole(t, "public", append(accepted, "1 of 1"), []string{"3/3", "3 of 3"})
	})
}

// crawlAsEveryRole takes the texts that tell the frozen result, and those that only the final judging gives.
func crawlAsEveryRole(t *testing.T, live string, result, final []string) {
	const wrong = "read a b; echo \"saw $a\" >&2; echo 0\n"
	const source, log, question, mail = "source-of-the-owner", "log-of-the-owner", "question-of-the-owner", "private@example.org"
	s := newSite(t, eventFile("signup: open\nlive: "+live+"\noverall: icpc\nstart: "+inMinutes(-60)+"\nfreeze: "+inMinutes(30), "deadline: "+inMinutes(60)))
	owner, rival := s.contestant("owner"), s.contestant("rival")
	_, err := s.db.Add(Account{Name: "listed", Mail: mail})
	s.check(err)
	own := "# " + source + "\necho log-of-the-own''er >&2\n"
	early := owner.judged(own + wrong)
	broken := Report{}
	owner.send("/api/submissions", "problem", "sum", "@main.sh", own, "@entry.yaml", source+": 1").want(http.StatusCreated).decode(&broken)
	owner.await(broken)
	rival.judged(wrong)
	owner.post("/messages", "text", question).want(http.StatusOK)

	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	s.write("contests.yaml", eventFile("signup: open\nlive: "+live+"\noverall: icpc\nstart: "+inMinutes(-60)+"\nfreeze: "+inMinutes(0), "deadline: "+inMinutes(60)))
	rival.sees("/board", "Frozen")
	frozen, trial := owner.judged(own+adder), owner.judged(own+adder, "try", "true")
	rival.sees("/board/sum", "1 pending")

	values := map[string][]string{
		"contest": {"sum"}, "round": {"round-1"}, "entry": {"owner"}, "secret": {"guess"}, "name": {"live.js"}, "page": {"entries.md"},
		"id": {early.ID, broken.ID, frozen.ID, trial.ID, "1", "4"}, "run": {"1", "2", "3"}, "collection": collections,
		"path": {"", "results.json", "figure.svg", "..%2fdata%2fsecret%2f" + hiddenName + ".in", "..%2f..%2fsum%2fdata%2fsecret%2f" + hiddenName + ".in"},
	}
	hidden, private := []string{hiddenInput, "73310918", hiddenName}, []string{source, log, question}
	check := func(when string) {
		staff := s.organizer.crawl(values)
		shown := slices.Concat([]string{mail}, private, result)
		if live == "hidden" { // otherwise no upload runs on them
			shown = append(shown, hidden...)
		} else if when != "while frozen" {
			shown = append(shown, final[0])
		}
		for _, text := range shown {
			if len(where(staff, text)) == 0 {
				t.Errorf("%s, not even the organizer sees %q, so the test proves nothing of it", when, text)
			}
		}
		for role, barred := range map[*visitor][][]string{s.visitor(): {hidden, private, result}, rival: {hidden, private, result}, owner: {hidden}} {
			pages := role.crawl(values)
			for _, texts := range append(barred, final, []string{mail}) {
				for _, text := range texts {
					if found := where(pages, text); len(found) > 0 {
						t.Errorf("%s, %q sees %q at %v", when, role.Team, text, found)
					}
				}
			}
			if role == owner && (len(where(pages, log)) == 0 || len(where(pages, result[0])) == 0) {
				t.Errorf("%s, the owner misses its own log or result", when)
			}
		}
	}
	check("while frozen")
	s.act("close")
	s.act("judge")
	check("after the final judging")
}

// wantedRoles says who may call each route, as the manual has it. It is written apart from the
// table of routes, so that a mistake there shows here. A spectator is whoever may see the board.
var wantedRoles = map[string]string{
	"anyone": `/, GET /assets/{name}, GET /healthz, GET /manual/{page}, GET /signin, POST /signin, GET /signin/{secret}, POST /signin/{secret},
		GET /signup, POST /signup, POST /signout, GET /oidc, GET /oidc/callback`,
	"this machine": `GET /metrics`,
	"spectator": `GET /{$}, GET /updates, GET /contests/{contest}, GET /contests/{contest}/kit.zip, GET /contests/{contest}/statement/{path...},
		GET /board, GET /board/{contest}, GET /board/{contest}/{entry}, GET /results/{path...}`,
	"contestant": `POST /contests/{contest}, GET /submissions/{id}, GET /submissions/{id}/runs/{run}, GET /submissions/{id}/source,
		GET /submissions/{id}/source.zip, GET /team/submission/{id}, GET /messages, POST /messages,
		GET /account, POST /account/token, POST /account/password, POST /team/invitation, POST /team/name, POST /team/leave,
		GET /join/{secret}, POST /join/{secret},
		GET /api, GET /api/{$}, POST /api/submissions, GET /api/submissions/{id}, GET /api/contests, GET /api/contests/{$},
		GET /api/contests/{round}, GET /api/contests/{round}/{$}, GET /api/contests/{round}/access, GET /api/contests/{round}/state,
		GET /api/contests/{round}/scoreboard, GET /api/contests/{round}/event-feed, GET /api/contests/{round}/{collection},
		GET /api/contests/{round}/{collection}/{id}, POST /api/contests/{round}/submissions, GET /api/contests/{round}/submissions/{id}/files`,
	"organizer": `GET /organize, GET /organize/submissions, GET /organize/log, GET /organize/projector, GET /organize/projector/{contest},
		GET /organize/people, POST /organize/people, POST /organize/people/link, POST /organize/people/team,
		GET /organize/decisions, POST /organize/decisions, GET /organize/grades, POST /organize/grades,
		POST /organize/messages, POST /organize/messages/{id}, POST /organize/retry, POST /organize/preview, POST /organize/rejudge,
		POST /organize/seal, POST /organize/close, POST /organize/reopen, POST /organize/judge, POST /organize/thaw,
		POST /organize/publish, POST /organize/reveal`,
}

func roleOfEachRoute(t *testing.T) map[string]string {
	roles, served := map[string]string{}, map[string]bool{}
	for role, patterns := range wantedRoles {
		for pattern := range strings.SplitSeq(patterns, ",") {
			roles[strings.TrimSpace(pattern)] = role
		}
	}
	for _, route := range new(Server).routes() {
		if served[route.pattern] = true; roles[route.pattern] == "" {
			t.Errorf("wantedRoles does not say who may call %s", route.pattern)
		}
	}
	for pattern := range roles {
		if !served[pattern] {
			t.Errorf("wantedRoles has %s, which is no route", pattern)
		}
	}
	return roles
}

// admitted says that a call got past the check of its role, whatever its handler made of it.
func (v *visitor) admitted(pattern string) bool {
	v.Helper()
	method, path, found := strings.Cut(pattern, " ")
	if !found {
		method, path = http.MethodGet, "/nothing"
	}
	call := v.request(method, regexp.MustCompile(`\{[^}]+\}`).ReplaceAllString(strings.TrimSuffix(path, "{$}"), "sum"), "", nil)
	call.Header.Set("Accept", "application/json")
	response, err := v.client.Do(call)
	v.check(err)
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusUnauthorized && response.StatusCode != http.StatusForbidden {
		return true // and a stream has no end to read to
	}
	said, err := io.ReadAll(response.Body)
	v.check(err)
	return !regexp.MustCompile(`Sign in first|organizers only|an organizer's token`).Match(said)
}

func TestEveryRouteAdmitsJustItsRoles(t *testing.T) {
	for _, public := range []bool{false, true} {
		s := unstartedSite(t, eventFile(fmt.Sprint("spectators: ", public), ""))
		s.network.BehindProxy = public
		s.start()
		_, err := s.db.Add(Account{Name: "adder"}, Account{Name: "tutor", Organizer: true})
		s.check(err)
		// Some routes end a token, so each call gets a new one.
		as := func(name string) *visitor {
			made, err := s.db.Reset(name)
			s.check(err)
			v := s.visitor()
			v.header.Set("Authorization", "Bearer "+made.Token)
			return v
		}
		for pattern, role := range roleOfEachRoute(t) {
			open := role == "anyone" || role == "spectator" && public || role == "this machine" && !public
			want := [3]bool{open, open || role == "spectator" || role == "contestant", true}
			if got := [3]bool{s.visitor().admitted(pattern), as("adder").admitted(pattern), as("tutor").admitted(pattern)}; got != want {
				t.Errorf("with spectators %t, %s admits a stranger, a contestant and an organizer: %v, want %v", public, pattern, got, want)
			}
		}
	}
}

func TestFormsFromOtherSitesAndOtherHostNamesAreRefused(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	contestant := s.contestant("adder")
	for pattern := range roleOfEachRoute(t) {
		if path, posts := strings.CutPrefix(pattern, "POST "); posts {
			call := s.organizer.request(http.MethodPost, strings.NewReplacer("{", "", "}", "").Replace(path), "", nil)
			call.Header.Set("Origin", "https://elsewhere.example")
			s.organizer.do(call).want(http.StatusForbidden, "another site")
		}
	}
	front := contestant.get("/")
	if policy := front.Header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	call := contestant.request(http.MethodGet, "/", "", nil)
	call.Host = "rebound.example"
	contestant.do(call).want(http.StatusMisdirectedRequest)
}

func TestNothingOfATaskIsServedBeforeItsStart(t *testing.T) {
	s := newSite(t, eventFile("overall: sum\nstart: "+inMinutes(60), ""), map[string]string{"submissions/sum/early-bird/main.sh": adder})
	early := s.contestant("eager")
	s.organizer.post("/organize/messages", "contest", "sum", "text", "A hint on the sum").want(http.StatusOK)
	s.organizer.sees("/board/sum?view=all", "early-bird")
	pages := early.crawl(map[string][]string{
		"contest": {"sum"}, "round": {"round-1"}, "entry": {"early-bird"}, "secret": {"guess"}, "name": {"live.js"}, "page": {"entries.md"},
		"id": {"sum"}, "run": {"1"}, "collection": collections, "path": {"figure.svg"},
	})
	for _, text := range []string{"two numbers", "rules.md\n", "<svg xmlns", "early-bird", `"sum"`, ">sum<", "A hint"} {
		if found := where(pages, text); len(found) > 0 {
			t.Errorf("%q is at %v", text, found)
		}
	}
	early.get("/").want(http.StatusOK, "Starts in")
	early.send("/api/submissions", "problem", "sum", "@main.sh", adder).want(http.StatusForbidden, "not started")
}

func TestEntrantsTextStaysText(t *testing.T) {
	const markup = `<img src=x onerror='alert(1)'>`
	s := newSite(t, eventFile("", ""))
	joker := s.contestant("joker & 'co'")
	var told Report
	joker.send("/api/submissions", "problem", "sum", "title", markup, "@main.sh", "echo \""+markup+"\" | tee /dev/stderr", "@entry.yaml", "name: \""+markup+"\"", "@"+markup+".txt", "").
		want(http.StatusCreated).decode(&told)
	joker.await(told)
	joker.post("/messages", "text", markup).want(http.StatusOK)
	joker.sees("/board", html.EscapeString(markup)[:8])
	pages := s.organizer.crawl(map[string][]string{
		"contest": {"sum"}, "round": {"round-1"}, "entry": {"joker%20&%20'co'"}, "secret": {"guess"}, "name": {"live.js"}, "page": {"entries.md"},
		"id": {told.ID}, "run": {"1"}, "collection": collections, "path": {""},
	})
	for _, address := range where(pages, "<img src=x") {
		if !strings.Contains(address, ".zip") && !strings.Contains(address, "/files") {
			t.Errorf("%s has markup of an entrant", address)
		}
	}
	if len(where(pages, "&lt;img src=x")) < 5 {
		t.Error("the entrant's text is shown in too few places for the test to mean much")
	}
}

func TestUpdatesReachAPageAndCarryNoContent(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	watcher, player := s.contestant("watcher"), s.contestant("player")
	address := html.UnescapeString(watcher.sees("/board", "public level").between(`data-updates="`, `"`))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	// What happens between a page's rendering and its connection is not missed.
	player.judged(adder)
	stream, err := watcher.client.Do(watcher.request(http.MethodGet, address, "", nil).WithContext(ctx))
	s.check(err)
	defer func() { _ = stream.Body.Close() }()
	var heard []byte
	for !regexp.MustCompile(`\nid: \d+\n(data: page\n\n)?data: board\n\n`).Match(heard) {
		part := make([]byte, 100)
		n, err := stream.Body.Read(part)
		s.check(err)
		heard = append(heard, part[:n]...)
	}
	watcher.sees("/board/sum?part=1", "player")
}

func TestWithheldNamesStayOffTheLiveBoardAndTheResults(t *testing.T) {
	s := newSite(t, eventFile("publish: {authors: false}\noverall: sum", ""))
	named, rival := s.contestant("Studentname"), s.contestant("rival")
	told := named.judged(adder)
	pseudonym := "entry-" + named.get("/account").between("<b>entry-", "<")
	values := map[string][]string{
		"contest": {"sum"}, "round": {"round-1"}, "entry": {pseudonym}, "secret": {"guess"}, "name": {"live.js"}, "page": {"entries.md"},
		"id": {told.ID}, "run": {"1"}, "collection": collections, "path": {"", "results.json"},
	}
	for _, step := range []string{"close", "judge", "thaw", "publish"} {
		s.act(step)
		rival.sees("/board/sum", pseudonym)
		if found := where(rival.crawl(values), "Studentname"); len(found) > 0 {
			t.Errorf("after the step %s the name is at %v", step, found)
		}
	}
	s.organizer.get("/board/sum?view=all").want(http.StatusOK, "Studentname")
}

func TestAStudentsIDStaysOffTheLiveBoard(t *testing.T) {
	s := newSite(t, eventFile("roster: roster.csv", ""), map[string]string{"roster.csv": "id,name\n9000001,Student 1\n"})
	s.contestant("adder").judged(adder, "@entry.yaml", "name: by 9000001")
	s.organizer.sees("/board/sum?view=all", "by 9000001")
	if board := s.contestant("rival").sees("/board/sum", "adder"); strings.Contains(board.body, "9000001") {
		t.Error(board.body)
	}
}

func TestAnOrganizersStatementBringsOnlyTheFilesThatItShows(t *testing.T) {
	s := newSite(t, "contests: {hashi: {statement: task.md}, hamster: {statement: task.pdf}, sokoslide: {}}", map[string]string{
		"task.md": "![A bridge](pictures/bridge.png)", "pictures/bridge.png": "a bridge", "solution.png": "secret", "task.pdf": "%PDF-1.4",
	})
	reader := s.contestant("reader")
	reader.get(reader.get("/contests/hashi").between(`<img src="`, `"`)).want(http.StatusOK, "a bridge")
	reader.get("/contests/hashi/statement/solution.png").want(http.StatusNotFound)
	if pdf := reader.get(reader.get("/contests/hamster").between(`<iframe src="`, "#")).want(http.StatusOK, "%PDF"); pdf.Header.Get("Content-Type") != "application/pdf" {
		t.Errorf("the PDF comes as %s", pdf.Header.Get("Content-Type"))
	}
	reader.get("/contests/sokoslide").want(http.StatusOK, `<h1 id="sokoslide">Sokoslide</h1>`)
}
