package human

import (
	"strings"
	"testing"
	"time"
)

func TestDuration(t *testing.T) {
	for written, want := range map[string]time.Duration{
		"90s": 90 * time.Second, "3 min": 3 * time.Minute, "1,5s": 1500 * time.Millisecond, "0,250 s": 250 * time.Millisecond,
		"1h30m": 90 * time.Minute, "2 Hours 5 sec": 2*time.Hour + 5*time.Second, ".5s": time.Second / 2, "120\u00a0MS": 120 * time.Millisecond,
	} {
		if got, err := ParseDuration(written); got != want || err != nil {
			t.Errorf("%q: got %v, %v", written, got, err)
		}
	}
	for written, want := range map[string]string{
		"5": "has no unit", "1m30": "has no unit", "": "is not a duration", "-1s": "is not a duration", "1:30": "has no unit",
		"0s": "not above zero", "1,500s": "fraction or thousands", "1.000 ms": "fraction or thousands",
		"5 weeks": "unknown unit", "1s 1m": "is not a duration", "9999999999h": "too large",
	} {
		if _, err := ParseDuration(written); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "like 90s") {
			t.Errorf("%q: got %v, want %q and an example", written, err, want)
		}
	}
}

func TestSize(t *testing.T) {
	for written, want := range map[string]int64{"512 MB": 512 << 20, "512MiB": 512 << 20, "1,5 GB": 3 << 29, "64k": 64 << 10, "100 bytes": 100} {
		if got, err := ParseSize(written); got != want || err != nil {
			t.Errorf("%q: got %v, %v", written, got, err)
		}
	}
	if _, err := ParseSize("512"); err == nil || !strings.Contains(err.Error(), "has no unit; write a size like 512 MB") {
		t.Errorf("a bare number: got %v", err)
	}
}

func TestMoment(t *testing.T) {
	berlin, err := ParseZone("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	for written, wantEnd := range map[string]string{
		"2027-03-03T23:59:59+01:00":            "2027-03-03 23:00:00",
		"03.03.2027 23:59":                     "2027-03-03 23:00:00",
		"3.7.2027, 23:59":                      "2027-07-03 22:00:00",
		"2027-03-03":                           "2027-03-03 23:00:00",
		"2027-03-28":                           "2027-03-28 22:00:00",
		"13/03/2027 12:00 UTC":                 "2027-03-13 12:01:00",
		"03/13/2027 11:59 pm America/New_York": "2027-03-14 05:00:00",
		"2027-03-03 12:00:00.5 -0330":          "2027-03-03 15:30:01",
		"Wed, 3 Mar 2027 23:59:59 +0100 (CET)": "2027-03-03 23:00:00",
	} {
		got, err := ParseMoment(written, berlin)
		if end := got.End.UTC().Format(time.DateTime); err != nil || end != wantEnd {
			t.Errorf("%q ends at %s, %v; want %s", written, end, err, wantEnd)
		}
	}
	for written, want := range map[string]string{
		"03/04/2027 23:59": "day first or month first", "03.04.27": "four digits", "30.02.2027": "not a day and time that exists",
		"2027-03-03 24:30": "not a day and time that exists", "2027-10-31 02:30": "change of the clocks", "2027-03-28 02:30": "change of the clocks",
		"2027-03-03 12:00 CEST": "unknown time zone", "Wed, 3 Mar 2027 23:59:59 CET": "as an offset", "tomorrow": "is not a date", "1803": "is not a date",
	} {
		if _, err := ParseMoment(written, berlin); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", written, err, want)
		}
	}
}

func FuzzTyped(f *testing.F) {
	for _, seed := range []string{"1h 30m", "1,5 GB", "03.03.2027 23:59", "2027-03-03T23:59:59Z", "3 Mar 2027 10:00 +0100"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if d, err := ParseDuration(s); err == nil && d <= 0 {
			t.Errorf("the duration %v", d)
		}
		if size, err := ParseSize(s); err == nil && size <= 0 {
			t.Errorf("the size %v", size)
		}
		if m, err := ParseMoment(s, time.UTC); err == nil && m.End.Before(m.Start) {
			t.Errorf("the moment %v", m)
		}
	})
}

func TestADateEndsWithThatDayInEveryZone(t *testing.T) {
	// Some of these change their clocks at midnight.
	for _, name := range []string{"America/Santiago", "America/Havana", "America/Asuncion", "Asia/Beirut", "Africa/Cairo", "Atlantic/Azores", "Asia/Kathmandu", "Pacific/Kiritimati"} {
		zone, err := ParseZone(name)
		if err != nil {
			t.Fatal(err)
		}
		for day := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() == 2024; day = day.AddDate(0, 0, 1) {
			date := day.Format(time.DateOnly)
			isOn := func(t time.Time) bool { return t.In(zone).Format(time.DateOnly) == date }
			m, err := ParseMoment(date, zone)
			if err != nil || !isOn(m.Start) || isOn(m.Start.Add(-time.Second)) || !isOn(m.Last()) || isOn(m.End) {
				t.Errorf("%s in %s: from %v to %v: %v", date, name, m.Start, m.End, err)
			}
		}
	}
}
