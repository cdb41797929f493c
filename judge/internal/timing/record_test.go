package timing

import (
	"encoding/json"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
)

func fixture(tb testing.TB) string {
	tb.Helper()
	data, err := os.ReadFile("testdata/format-1.json")
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// A published record must give the same standings for good.
func TestFormat1(t *testing.T) {
	var record Record
	if err := json.Unmarshal([]byte(fixture(t)), &record); err != nil {
		t.Fatal(err)
	}
	result := record.Analyze()
	own := result.Times[1]
	got := []float64{own.Seconds, own.Low, own.High, result.Compare(1, 2).Overall.Ratio, result.NoiseFloor}
	for i, want := range []float64{0.023669971, 0.017860764, 0.031368621, 1.5275972, 0.10265347} {
		if math.Abs(got[i]/want-1) > 1e-6 {
			t.Fatalf("got %.8g", got)
		}
	}
	if !ranked(1, 3, 1, 0)(result) {
		t.Errorf("ranks are %v", allRanks(result))
	}
}

func TestARecordSurvivesJSON(t *testing.T) {
	record := trial{machine: awful, seconds: field(mixedLevels, 1, 2)}.run(t, 1)
	data, err := json.Marshal(record)
	if err != nil {
		t.Fatal(err)
	}
	var decoded Record
	if err := json.Unmarshal(data, &decoded); err != nil || !reflect.DeepEqual(record, decoded) {
		t.Errorf("decoded %+v (error: %v)", decoded, err)
	}
}

func TestADamagedRecordIsRefused(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{`"format":1`, `"format":2`, "format 2"},
		{`"racers":4`, `"racers":0`, "needs one of each"},
		{`"racers":4`, `"racers":2000000000`, "must hold every entry"},
		{`"levels":2`, `"levels":2000000000`, "has only"},
		{`"index":3`, `"index":4`, "block 3: it is numbered 4"},
		{`"level":1`, `"level":2`, "no level 2"},
		{`"order":[`, `"order":[0,`, "5 laps for 6 runs"},
		{`-1`, `0`, "runs twice"},
		{`"control":`, `"control":-1,"was":`, "does not run twice"},
		{`"ns":`, `"ns":-`, "negative time"},
	} {
		err := json.Unmarshal([]byte(strings.Replace(fixture(t), c.old, c.replacement, 1)), new(Record))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.replacement, err, c.want)
		}
	}
}

func FuzzRecord(f *testing.F) {
	f.Add([]byte(fixture(f)))
	f.Add([]byte(`{"format":1,"racers":2,"levels":1,"blocks":[{"order":[0,1,-1],"laps":[{},{"ns":9000000000000000000},{"ns":5}]},` +
		`{"index":1,"order":[-1,1],"control":1,"laps":[{"ns":9000000000000000000},{}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var record Record
		if json.Unmarshal(data, &record) == nil {
			checkConsistent(t, record.Analyze())
		}
	})
}
