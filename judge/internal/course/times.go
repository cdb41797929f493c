package course

import (
	"regexp"
	"time"

	"github.com/podium/podium/judge/internal/human"
)

// These match Moodle's column Status.
var (
	submittedStatus = regexp.MustCompile(`(?i)^(submitted|zur bewertung abgegeben)`)
	absentStatus    = regexp.MustCompile(`(?i)^(no submission|keine abgabe)`)
	draftStatus     = regexp.MustCompile(`(?i)^(draft|entwurf)`)
	extendedStatus  = regexp.MustCompile(`(?i)extension|erweiter|verläng`)
	lateStatus      = regexp.MustCompile(`(?i)\blate\b|zu spät|verspätet`)
)

// parseTime reads the time of a hand-in.
func parseTime(written string, zone *time.Location) (human.Moment, error) {
	moment, err := human.ParseMoment(written, zone)
	// Moodle gives no offset. In the hour that the clocks repeat, the student has the benefit of the doubt.
	if clock, noTime := human.ParseMoment(written, time.UTC); err != nil && noTime == nil {
		_, before := clock.Start.AddDate(0, 0, -1).In(zone).Zone()
		return human.ParseMoment(written, time.FixedZone("", before))
	}
	return moment, err
}

// A stamp is what a roster says about a person's hand-in.
type stamp struct {
	// at is zero if it gives no time.
	at human.Moment
	// status is Moodle's, as in "Submitted for grading - 2 hours late".
	status string
}

// latestStamp returns the last of the stamps of some people, by their indexes.
func (r *Roster) latestStamp(people []int, zone *time.Location) (latest stamp, err error) {
	for i, at := range people {
		row, s := r.rowOf(at), stamp{}
		if r.Platform == Moodle {
			s.status = row.cell(r.table.column("status"))
		}
		if written := row.cell(r.table.column(timeHeadings...)); written != "" && written != "-" {
			if s.at, err = parseTime(written, zone); err != nil {
				return stamp{}, r.table.errorf(row, "%v", err)
			}
		}
		if i == 0 || s.at.Start.After(latest.at.Start) {
			latest = s
		}
	}
	return latest, nil
}
