package timing

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func fixture(tb testing.TB, format int) string {
	tb.Helper()
	data, err := os.ReadFile(fmt.Sprintf("testdata/format-%d.json", format))
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// A published record must give the same standings for good.
func TestFormat1(t *testing.T) {
	var record Record
	if err := json.Unmarshal([]byte(fixture(t, 1)), &record); err != nil {
		t.Fatal(err)
	}
	result := record.AnalyzeFormat1()
	own := result.Times[1]
	got := []float64{own.Seconds, own.Low, own.High, result.ratio(1, 2).Ratio, result.NoiseFloor}
	for i, want := range []float64{0.023669971, 0.017860764, 0.031368621, 1.5275972, 0.10265347} {
		if math.Abs(got[i]/want-1) > 1e-6 {
			t.Fatalf("got %.8g", got)
		}
	}
	if ranks := byProgram(result.Ranks([]int{0, 1, 2})); !slices.Equal(ranks, []int{1, 3, 1}) || !result.Failed[3] {
		t.Errorf("ranks are %v, and failures %v", ranks, result.Failed)
	}
}

func TestFormat2(t *testing.T) {
	var record Record
	if err := json.Unmarshal([]byte(fixture(t, 2)), &record); err != nil {
		t.Fatal(err)
	}
	result := record.Analyze()
	own, near, far := result.Times[1], result.Ratio(1, 0), result.Ratio(7, 0)
	got := []float64{own.Seconds, own.Low, own.High, near.Low, near.High, far.Low, far.High}
	for i, want := range []float64{0.012517545, 0.0091125396, 0.017194871, 0.90416925, 1.145469, 1.4583626, 50.436763} {
		if math.Abs(got[i]/want-1) > 1e-6 {
			t.Fatalf("got %.8g", got)
		}
	}
	if !ranked(1, 1, 3, 3, 3, 6, 6, 6)(result) {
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
	for _, c := range []struct {
		format                 int
		old, replacement, want string
	}{
		{1, `"format":1`, `"format":3`, "format 3"},
		{1, `"racers":4`, `"racers":0`, "needs one of each"},
		{1, `"racers":4`, `"racers":2000000000`, "missing or out of order"},
		{1, `"levels":2`, `"levels":2000000000`, "missing or out of order"},
		{1, `"index":3`, `"index":4`, "missing or out of order"},
		{1, `"level":1`, `"level":2`, "no level 2"},
		{1, `"order":[`, `"order":[0,`, "5 samples for 6 runs"},
		{1, `-1`, `0`, "runs twice"},
		{1, `"control":`, `"control":-1,"was":`, "missing or out of order"},
		{1, `"ns":`, `"ns":-`, "negative time"},
		{2, `"racers":8`, `"racers":2000000000`, "each entry once"},
		{2, `"groups":[[0,`, `"groups":[[1,`, "each entry once"},
		{2, `"order":[`, `"order":[-1,`, "samples for"},
	} {
		err := json.Unmarshal([]byte(strings.Replace(fixture(t, c.format), c.old, c.replacement, 1)), new(Record))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.replacement, err, c.want)
		}
	}
}

func FuzzRecord(f *testing.F) {
	f.Add([]byte(fixture(f, 1)))
	f.Add([]byte(`{"format":2,"racers":2,"levels":1,"groups":[[0,1]],"blocks":[{"order":[0,1],"mixed":true,"laps":[{},{"ns":9000000000000000000}]},` +
		`{"order":[1,0],"mixed":true,"laps":[{"ns":5},{}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var record Record
		switch {
		case json.Unmarshal(data, &record) != nil:
		case record.Format == 1:
			record.AnalyzeFormat1()
		case record.Levels <= len(record.Blocks) && record.Covers(func(int, int) bool { return true }):
			checkConsistent(t, record.Analyze())
		}
	})
}
