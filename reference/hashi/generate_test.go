package hashi

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
)

func TestGeneratedPuzzlesFitTheirOptions(t *testing.T) {
	for _, size := range []Options{{Width: 7, Height: 7, Islands: 10}, {Width: 20, Height: 9, Islands: 30}, {Width: 49, Height: 49, Islands: 400}} {
		for _, difficulty := range []Difficulty{AnyDifficulty, Easy, Medium, Hard} {
			for seed := range uint64(6) {
				o := size
				o.Difficulty, o.Unique, o.Unsolvable = difficulty, seed%3 == 1, seed%3 == 2
				p, err := Generate(t.Context(), o, seed)
				if err != nil {
					t.Fatalf("%+v: %v", o, err)
				}
				if complaint := misfit(t, p, o); complaint != "" {
					t.Errorf("%+v, seed %d: %s\n%s", o, seed, complaint, p.Plain())
				}
			}
		}
	}
}

func misfit(t *testing.T, p *Puzzle, o Options) string {
	sum := 0
	for _, island := range p.islands {
		sum += island.Count
		for _, step := range steps {
			if _, ok := p.At(island.plus(step)); ok {
				return "islands are side by side"
			}
		}
	}
	switch count, err := Count(t.Context(), p, 2); {
	case err != nil || o.Unsolvable != (count == 0) || o.Unique && count != 1:
		return fmt.Sprint("solutions: ", count, err)
	case p.width != o.Width || p.height != o.Height || len(p.islands) != o.Islands:
		return "the size is wrong"
	case sum%2 != 0:
		return "the sum is odd"
	case o.Difficulty != AnyDifficulty && gradeOf(p) != o.Difficulty:
		return "it is " + string(gradeOf(p))
	}
	return ""
}

// The last two depend on the path of the search, and so hold that to be the same on every platform.
func TestSeedsAreStable(t *testing.T) {
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{}, "862246c91685c4e3"},
		{Options{Width: 25, Height: 15, Difficulty: Easy}, "62b48e575adc6e54"},
		{Options{Islands: 400, Difficulty: Medium}, "31ad6dec97912825"},
		{Options{Width: 20, Difficulty: Hard, Unsolvable: true}, "f06f9aaf86fa396e"},
		{Options{Width: 30, Unique: true}, "fa514b47804478b8"},
		{Options{Islands: 400, Difficulty: Hard, Unique: true}, "d22a981323df0d4c"},
	} {
		p, err := Generate(t.Context(), c.options, 2027)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%x", sha256.Sum256(p.XY()))[:16]; got != c.want {
			t.Errorf("%+v: got %s, want %s", c.options, got, c.want)
		}
	}
}

func TestImpossibleOptions(t *testing.T) {
	for want, o := range map[string]Options{
		"each side must be 3 to 1000":   {Width: 2000},
		"takes 2 to 16 islands, not 40": {Width: 7, Islands: 40},
		"both unique and unsolvable":    {Unique: true, Unsolvable: true},
		`no difficulty "evil"`:          {Difficulty: "evil"},
		"ask for more islands":          {Width: 40, Islands: 2, Difficulty: Hard},
	} {
		if _, err := Generate(t.Context(), o, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
