package config

import (
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
)

const decisionsFormat = 1

// Decisions are what an organizer has decided on the server's pages, for one round.
// They are laid over contests.yaml, which is never rewritten, so every command follows them.
type Decisions struct {
	Format int `json:"format"`
	// Closed is when the round was closed. No deadline is later.
	Closed  time.Time  `json:"closed,omitzero"`
	Entries []Decision `json:"entries,omitempty"`
}

// A Decision is on one entry in one contest.
type Decision struct {
	Contest string `json:"contest"`
	Entry   string `json:"entry"`
	// Deadline is the first instant at which the entry is late.
	Deadline     time.Time `json:"deadline,omitzero"`
	Disqualified string    `json:"disqualified,omitempty"`
}

// DecisionsFile is where those of the event's round are kept.
func (e *Event) DecisionsFile() string { return e.Private("rounds", e.Round, "decisions.json") }

func (e *Event) readDecisions() (Decisions, error) {
	decisions := Decisions{Format: decisionsFormat}
	if err := disk.ReadJSON(e.DecisionsFile(), decisionsFormat, &decisions); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return decisions, err
	}
	return decisions, nil
}

// Decide stores a change. It holds for the events that are loaded from then on.
func (e *Event) Decide(change func(*Decisions)) error {
	decisions, err := e.readDecisions()
	if err != nil {
		return err
	}
	change(&decisions)
	return disk.WriteJSON(e.DecisionsFile(), decisions)
}

// Change changes the decision on an entry, and drops it if nothing is left of it.
func (d *Decisions) Change(contest, entry string, change func(*Decision)) {
	decision := Decision{Contest: contest, Entry: entry}
	if at := slices.IndexFunc(d.Entries, func(old Decision) bool { return old.Contest == contest && old.Entry == entry }); at >= 0 {
		decision = d.Entries[at]
		d.Entries = slices.Delete(d.Entries, at, at+1)
	}
	if change(&decision); !decision.Deadline.IsZero() || decision.Disqualified != "" {
		d.Entries = append(d.Entries, decision)
	}
}

// applyDecisions needs the contest's deadline and overrides.
func (c *Contest) applyDecisions() {
	decisions := c.Event.Decisions
	until := func(end time.Time) human.Moment {
		return human.Moment{Start: end.Add(-time.Second).In(c.Zone()), End: end.In(c.Zone()), Zoned: true}
	}
	for _, decision := range decisions.Entries {
		if decision.Contest != c.Name {
			continue
		}
		override := c.Override(decision.Entry)
		if !decision.Deadline.IsZero() {
			override.Deadline = until(decision.Deadline)
		}
		if decision.Disqualified != "" {
			override.Disqualified = decision.Disqualified
		}
		c.Overrides[disk.Fold(decision.Entry)] = override
	}
	if decisions.Closed.IsZero() {
		return
	}
	for name, override := range c.Overrides {
		if override.Deadline.End.After(decisions.Closed) {
			override.Deadline = until(decisions.Closed)
			c.Overrides[name] = override
		}
	}
	if c.Deadline.IsZero() || c.Deadline.End.After(decisions.Closed) {
		c.Deadline = until(decisions.Closed)
	}
}
