package watch

import (
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestATapHasPassedOnAllThatCameBeforeItCaughtUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		var got, want strings.Builder
		logReader := startLogReader(r, w, func(line string) {
			if got.WriteString(line); len(line) > 2*longestLine {
				got.WriteString("too long")
			}
		})
		defer logReader.close()
		lengths := rapid.OneOf(rapid.IntRange(0, 3), rapid.IntRange(longestLine-40, longestLine+40))
		for _, length := range rapid.SliceOfN(lengths, 1, 10).Draw(t, "lengths") {
			text := strings.Repeat("\x00", length)
			want.WriteString(text)
			if _, err := w.WriteString(text + rapid.SampledFrom([]string{"", "\n", "\r\n"}).Draw(t, "end")); err != nil {
				t.Fatal(err)
			}
			if logReader.catchUp(); got.String() != want.String() {
				t.Fatalf("%d bytes were passed on, of %d", got.Len(), want.Len())
			}
		}
	})
}
