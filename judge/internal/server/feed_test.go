package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/podium/podium/judge/results"
)

var feedStart = time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)

func roundWithSubmissions(count int) *clicsRound {
	c := &clicsRound{name: "round-1", start: feedStart, end: feedStart.Add(time.Hour), standings: &results.Overall{Method: results.ByICPC}, teams: map[string]string{}}
	for i := range count {
		id, entry := fmt.Sprint(i), fmt.Sprint("team", i%500)
		c.teams[entry] = entry
		c.submissions = append(c.submissions, clicsSubmission{id: id, contest: "sum", entry: entry, language: "c", at: feedStart, verdict: "AC", judgementID: id})
	}
	return c
}

// applyFeed does to a client's objects what the lines say, and returns the last line's type.
func applyFeed(t *testing.T, objects map[feedKey]string, shared, own []byte) (last string) {
	t.Helper()
	for line := range bytes.Lines(slices.Concat(shared, own)) {
		var event feedEvent
		if err := json.Unmarshal(line, &event); err != nil {
			t.Fatal(err)
		}
		if objects[event.key()], last = string(event.Data), event.Type; string(event.Data) == "null" {
			delete(objects, event.key())
		}
	}
	return last
}

func TestAClientThatFollowsTheFeedKnowsWhatANewOneIsSent(t *testing.T) {
	random, follower, known := rand.New(rand.NewPCG(1, 8)), newFeedClient(), map[feedKey]string{}
	for step := range 200 {
		c := roundWithSubmissions(random.IntN(5))
		for i, s := range c.submissions {
			if random.IntN(2) == 0 {
				c.submissions[i].verdict, c.ownJudged = "", append(c.ownJudged, s)
			}
		}
		if random.IntN(2) == 0 {
			c.finalized = c.end
		}
		shared := c.feed(c.end)
		if c.teams["team2"] == "" {
			c.ownTeams = []string{"team2"}
		}
		news, own := follower.news(shared, c, c.end)
		last, fresh := applyFeed(t, known, news, own), map[feedKey]string{}
		news, own = newFeedClient().news(shared, c, c.end)
		if applyFeed(t, fresh, news, own); !maps.Equal(known, fresh) {
			t.Fatalf("after step %d it knows %v, want %v", step, known, fresh)
		}
		if !c.finalized.IsZero() && last != "" && last != "state" {
			t.Fatalf("in step %d a line of %s follows the final state", step, last)
		}
		if news, own = follower.news(shared, c, c.end); len(news)+len(own) > 0 {
			t.Fatalf("without a change it is sent %s%s", news, own)
		}
	}
}

func TestAMistypedCenturyHasAContestTime(t *testing.T) {
	if got := relativeTime(feedStart.AddDate(-1000, 0, 0).Sub(feedStart)); got != "-2562047:47:16.854" {
		t.Errorf("got %s", got)
	}
}

func BenchmarkAChangeOfTheFeed(b *testing.B) {
	for _, count := range []int{1, 500} {
		b.Run(fmt.Sprint(count, " clients"), func(b *testing.B) {
			c, clients := roundWithSubmissions(5000), make([]*feedClient, count)
			first := c.feed(c.end)
			for i := range clients {
				clients[i] = &feedClient{shared: first, own: emptyFeed}
			}
			for b.Loop() {
				c.submissions[0].judgementID += "0"
				shared := c.feed(c.end)
				for _, client := range clients {
					client.news(shared, c, c.end)
				}
			}
		})
	}
}
