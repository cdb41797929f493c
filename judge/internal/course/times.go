package course

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/human"
)

var (
	// monthNames has the starts of each month's English and German names.
	monthNames = [][]string{
		{"jan", "jän"}, {"feb"}, {"mar", "mär", "mrz"}, {"apr"}, {"may", "mai"}, {"jun"},
		{"jul"}, {"aug"}, {"sep"}, {"oct", "okt"}, {"nov"}, {"dec", "dez"},
	}
	longDate = regexp.MustCompile(`^(?:\pL+\.?,? )??(?:(\d{1,2})\.? (\pL+)\.?|(\pL+)\.? (\d{1,2})),? (\d{4}),? (?:um |at )?(.*?)(?: uhr)?$`)
	// These match Moodle's column Status.
	submittedStatus = regexp.MustCompile(`(?i)^(submitted|zur bewertung abgegeben)`)
	absentStatus    = regexp.MustCompile(`(?i)^(no submission|keine abgabe)`)
	draftStatus     = regexp.MustCompile(`(?i)^(draft|entwurf)`)
	extendedStatus  = regexp.MustCompile(`(?i)extension|erweiter|verläng`)
	lateStatus      = regexp.MustCompile(`(?i)\blate\b|zu spät|verspätet`)
)

// parseTime reads Moodle's dates, as in "Mittwoch, 13. März 2024, 10:15", and all that contests.yaml takes.
func parseTime(written string, zone *time.Location) (human.Moment, error) {
	if match := longDate.FindStringSubmatch(strings.ToLower(strings.Join(strings.Fields(written), " "))); match != nil {
		month := slices.IndexFunc(monthNames, func(starts []string) bool {
			return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(match[2]+match[3], start) })
		})
		if month >= 0 {
			written = fmt.Sprintf("%s-%d-%s %s", match[5], month+1, match[1]+match[4], match[6])
		}
	}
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
