package human

import (
	"fmt"
	"net/mail"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // zone names must work on a machine without the database

	"github.com/podium/podium/reference/text"
)

// A Moment is a day, a minute or a second, as exactly as it was typed.
type Moment struct {
	// Start is its first instant, and End the first instant after it: a deadline
	// of 23:59 is met by all that comes before End.
	Start, End time.Time
	// Zoned says that the text named its own time zone.
	Zoned bool
}

// IsZero says that no moment was given.
func (m Moment) IsZero() bool { return m.End.IsZero() }

// Last is the last whole second of the moment.
func (m Moment) Last() time.Time { return m.End.Add(-time.Second) }

var momentPattern = regexp.MustCompile(`(?i)^(\d{1,4})([-./]) ?(\d{1,2})[-./] ?(\d{1,4})` +
	`(?:(?:T|,? +)(\d{1,2}):(\d{2})(?::(\d{2})(?:[.,]\d+)?)? ?([ap]m\b)?)? *(\S*)$`)

// ParseMoment reads a date with or without a time and a zone: 2027-03-03T23:59:59+01:00,
// "03.03.2027 23:59", "2027-03-03 23:59 Europe/Berlin", "Mittwoch, 3. März 2027, 23:59", or the date line of a mail.
// The zone applies where the text names none.
func ParseMoment(s string, zone *time.Location) (Moment, error) {
	moment, cause := parseMoment(strings.Join(strings.Fields(s), " "), zone)
	if cause != "" {
		return Moment{}, fmt.Errorf("%s %s; write it like 2027-03-03 23:59 +01:00", text.Quote(s), cause)
	}
	return moment, nil
}

func parseMoment(s string, zone *time.Location) (moment Moment, cause string) {
	match := momentPattern.FindStringSubmatch(s)
	if match == nil {
		if match = momentPattern.FindStringSubmatch(withMonthNumber(s)); match == nil {
			return parseMailDate(s)
		}
	}
	year, month, day, cause := parseDate(match[1], match[2], match[3], match[4])
	if cause != "" {
		return Moment{}, cause
	}
	if moment.Zoned = match[9] != ""; moment.Zoned {
		var err error
		if zone, err = ParseZone(match[9]); err != nil {
			return Moment{}, "has an unknown time zone"
		}
	}
	hour, minute, second := number(match[5]), number(match[6]), number(match[7])
	if half := strings.ToLower(match[8]); half != "" {
		if hour < 1 || hour > 12 {
			return Moment{}, "has no such hour"
		}
		if hour %= 12; half == "pm" {
			hour += 12
		}
	}
	written := time.Date(year, time.Month(month), day, hour, minute, second, 0, time.UTC)
	if int(written.Month()) != month || written.Day() != day || written.Hour() != hour || written.Minute() != minute {
		return Moment{}, "is not a day and time that exists"
	}
	moment.Start = time.Date(year, time.Month(month), day, hour, minute, second, 0, zone)
	switch {
	case match[5] == "":
		moment.Start, moment.End = startOfDay(written, zone), startOfDay(written.AddDate(0, 0, 1), zone)
	case atClockChange(moment.Start, written):
		return Moment{}, "is skipped or repeated by a change of the clocks, and needs its offset"
	case match[7] == "":
		moment.End = moment.Start.Add(time.Minute)
	default:
		moment.End = moment.Start.Add(time.Second)
	}
	return moment, ""
}

var (
	// monthNames has the starts of each month's English and German names.
	monthNames = [][]string{
		{"jan", "jän"}, {"feb"}, {"mar", "mär", "mrz"}, {"apr"}, {"may", "mai"}, {"jun"},
		{"jul"}, {"aug"}, {"sep"}, {"oct", "okt"}, {"nov"}, {"dec", "dez"},
	}
	longDate = regexp.MustCompile(`^(?:\pL+\.?,? )??(?:(\d+)\.? (\pL+)\.?|(\pL+)\.? (\d+)),? (\d{4}),?(?: (?:um |at )?([\d:]+(?: ?[ap]m)?)(?: uhr)?)?$`)
)

// withMonthNumber rewrites a date that names its month and no zone. It returns "" for any other text.
func withMonthNumber(s string) string {
	if match := longDate.FindStringSubmatch(strings.ToLower(s)); match != nil {
		for month, starts := range monthNames {
			if slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(match[2]+match[3], start) }) {
				return fmt.Sprintf("%s-%d-%s %s", match[5], month+1, match[1]+match[4], match[6])
			}
		}
	}
	return ""
}

// startOfDay returns the first instant of a date, also where the clocks skip or repeat midnight.
func startOfDay(date time.Time, zone *time.Location) time.Time {
	const step = 15 * time.Minute // clocks change by a multiple of it
	day := func(t time.Time) string { return t.Format(time.DateOnly) }
	t := time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, zone).Add(-2 * time.Hour)
	for day(t) < day(date) {
		t = t.Add(step)
	}
	return t
}

// parseDate takes a date with dots as day first, as all who write it so do.
func parseDate(first, separator, second, third string) (year, month, day int, cause string) {
	a, b := number(first), number(second)
	switch {
	case len(first) == 4:
		return a, b, number(third), ""
	case len(third) != 4:
		return 0, 0, 0, "needs a year of four digits"
	case separator == "." || a > 12 || a == b:
		return number(third), b, a, ""
	case b > 12:
		return number(third), a, b, ""
	}
	return 0, 0, 0, "could be day first or month first"
}

func atClockChange(t, written time.Time) bool {
	reads := func(t time.Time) bool { return t.Format(time.DateTime) == written.Format(time.DateTime) }
	return !reads(t) || reads(t.Add(time.Hour)) || reads(t.Add(-time.Hour))
}

var mailZone = regexp.MustCompile(`( [-+]\d{4}| GMT| UTC?)( \(.*\))?$`)

func parseMailDate(s string) (Moment, string) {
	t, err := mail.ParseDate(s)
	if err != nil {
		return Moment{}, "is not a date"
	}
	// The library takes an abbreviation that it does not know for UTC.
	if !mailZone.MatchString(s) {
		return Moment{}, "needs its time zone as an offset"
	}
	return Moment{Start: t, End: t.Add(time.Second), Zoned: true}, ""
}

var offsetPattern = regexp.MustCompile(`^(?:UTC|GMT)?([-+])(\d{1,2}):?(\d{2})?$`)

// ParseZone reads a time zone: a name such as Europe/Berlin, UTC, or an offset.
func ParseZone(s string) (*time.Location, error) {
	upper := strings.ToUpper(s)
	if upper == "Z" || upper == "UTC" || upper == "GMT" {
		return time.UTC, nil
	}
	if match := offsetPattern.FindStringSubmatch(upper); match != nil && number(match[2]) <= 14 && number(match[3]) < 60 {
		return time.FixedZone("", number(match[1]+"1")*(number(match[2])*3600+number(match[3])*60)), nil
	}
	// An abbreviation such as CET or EST may or may not include summer time.
	if zone, err := time.LoadLocation(s); err == nil && strings.Contains(s, "/") {
		return zone, nil
	}
	return nil, fmt.Errorf("%s is not a time zone; write it like Europe/Berlin, UTC or +01:00", text.Quote(s))
}

// number reads digits that a pattern has matched; none count as 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
