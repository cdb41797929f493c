package server

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/round"
)

type feedLine struct {
	Type, ID, Token string
	Data            map[string]any
}

// readFeed checks what a resolver needs: that every object comes after those that it names.
func readFeed(t *testing.T, feed string) (lines []feedLine) {
	t.Helper()
	known := map[string]bool{}
	for text := range strings.Lines(feed) {
		var line feedLine
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			t.Fatal(err)
		}
		for key, kind := range map[string]string{
			"team_id": "teams", "problem_id": "problems", "language_id": "languages", "submission_id": "submissions", "judgement_type_id": "judgement-types",
		} {
			if id, names := line.Data[key]; names && !known[fmt.Sprint(kind, id)] {
				t.Errorf("%s comes before its %s", text, key)
			}
		}
		if line.ID != "" && !clicsIdentifier.MatchString(line.ID) {
			t.Errorf("%q is no id", line.ID)
		}
		known[line.Type+line.ID], lines = true, append(lines, line)
	}
	return lines
}

func fieldOf(lines []feedLine, kind, key string) string {
	var values []any
	for _, line := range lines {
		if line.Type == kind {
			values = append(values, line.Data[key])
		}
	}
	return fmt.Sprint(values)
}

func TestTheContestAPIFromASubmitClientToTheResolversFeed(t *testing.T) {
	const base = "/api/contests/round-1/"
	s := newSite(t, eventFile("live: hidden\noverall: icpc\nstart: "+inMinutes(-30), "deadline: "+inMinutes(60)))
	team, client := s.contestant("Größer & größer"), s.visitor()
	if got := client.get("/api/contests").want(http.StatusUnauthorized); !strings.HasPrefix(got.Header.Get("WWW-Authenticate"), "Basic") {
		t.Error("no client would send its name and token")
	}
	basic := func(name, token string) {
		call := client.request(http.MethodGet, "/", "", nil)
		call.SetBasicAuth(name, token)
		client.header.Set("Authorization", call.Header.Get("Authorization"))
	}
	basic("organizer", team.Token)
	client.get("/api/contests").want(http.StatusUnauthorized)
	basic(team.Team, team.Token)
	client.get("/api/contests").want(http.StatusOK, `"shortname":"round-1"`, `"scoreboard_type":"pass-fail"`, `"penalty_time":"0:20:00.000"`)
	client.get(base+"languages").want(http.StatusOK, `"entry_point_required":false,"extensions":["sh"],"id":"sh"`)
	client.get(base+"problems/sum").want(http.StatusOK, `"label":"sum"`, `"test_data_count":3`)
	client.get("/api/contests/round-2/problems").want(http.StatusNotFound)

	start := readFeed(t, client.get(base+"event-feed?stream=false").want(http.StatusOK).body)
	stream, err := client.client.Do(client.request(http.MethodGet, base+"event-feed?since_token="+start[len(start)-1].Token, "", nil))
	s.check(err)
	defer func() { _ = stream.Body.Close() }()
	client.get(base + "event-feed?since_token=unknown").want(http.StatusBadRequest)
	for _, script := range []string{guesser, adder} {
		var made Report
		client.send(base+"submissions", "problem", "sum", "language", "sh", "@main.sh", script).want(http.StatusCreated, `"time":"20`).decode(&made)
		team.await(Report{ID: made.ID})
		team.get("/team/submission/" + made.ID).want(http.StatusOK)
	}
	for lines := bufio.NewScanner(stream.Body); !strings.Contains(lines.Text(), `"judgement_type_id":"AC"`); {
		if !lines.Scan() || strings.Contains(lines.Text(), `"type":"problems"`) {
			t.Fatalf("the feed ended or began anew: %s", lines.Text())
		}
	}
	client.sees(base+"scoreboard", `"num_solved":1`).want(http.StatusOK, `"num_judged":2`, `"total_time":"0:5`)

	s.act("close")
	s.act("judge")
	stored, err := round.Load(s.event(), "round-1")
	s.check(err)
	feed, err := Feed(s.event(), stored)
	s.check(err)
	lines := readFeed(t, string(feed))
	if got := fieldOf(lines, "judgements", "judgement_type_id") + fieldOf(lines, "teams", "name"); got != "[WA AC][Größer & größer]" {
		t.Errorf("the feed has %s", got)
	}
	if last := lines[len(lines)-1]; last.Type != "state" || last.Data["finalized"] == nil || !slices.ContainsFunc(lines, func(l feedLine) bool { return l.ID == "winner" }) {
		t.Errorf("the feed ends with %v, or has no winner", last)
	}
}

func TestAFrozenJudgementIsInItsOwnTeamsFeedAlone(t *testing.T) {
	const base = "/api/contests/round-1/"
	s := newSite(t, eventFile("live: hidden\noverall: icpc\nstart: "+inMinutes(-30)+"\nfreeze: "+inMinutes(-5), "deadline: "+inMinutes(60)))
	team, rival := s.contestant("adder"), s.contestant("rival")
	team.judged(adder)
	for _, path := range []string{"event-feed?stream=false", "judgements"} {
		team.sees(base+path, `"judgement_type_id":"AC"`).lacks("rival")
		rival.get(base + path).want(http.StatusOK).lacks("judgement_type_id")
		s.organizer.sees(base+path, `"judgement_type_id":"AC"`)
	}
	for reader, want := range map[*visitor]string{team: "[adder]", rival: "[adder rival]", s.organizer: "[adder rival]"} {
		if got := fieldOf(readFeed(t, reader.get(base+"event-feed?stream=false").body), "teams", "name"); got != want {
			t.Errorf("%s knows the teams %s, want %s", reader.Team, got, want)
		}
	}
}

func TestAFeedOfScoresRanksAsTheRoundDoes(t *testing.T) {
	s := newSite(t, eventFile("", ""), map[string]string{
		"submissions/sum/adder/main.sh": adder, "submissions/sum/guesser/main.sh": guesser, "submissions/sum/twin/main.sh": guesser,
	})
	s.act("close")
	s.act("judge")
	stored, err := round.Load(s.event(), "round-1")
	s.check(err)
	feed, err := Feed(s.event(), stored)
	s.check(err)
	lines := readFeed(t, string(feed))
	got := fieldOf(lines, "contest", "penalty_time") + fieldOf(lines, "problems", "max_score") + fieldOf(lines, "submissions", "team_id") + fieldOf(lines, "judgements", "score")
	if want := "[<nil>][3][adder guesser twin][3 1 1]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
