package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestOutputKeepsItsOrderWhenWorkEndsInReverse(t *testing.T) {
	const count = 4
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(count))
	ended := make([]chan struct{}, count+1)
	for i := range ended {
		ended[i] = make(chan struct{})
	}
	close(ended[count])
	var got []int
	err := inOrder(t.Context(), slices.All(ended[:count]), func(_ context.Context, i int, own chan struct{}) (func() error, error) {
		<-ended[i+1] // this needs all to run at once
		defer close(own)
		if i >= 2 {
			return nil, fmt.Errorf("item %d", i)
		}
		return func() error { got = append(got, i); return nil }, nil
	})
	if fmt.Sprint(got, err) != "[0 1] item 2" {
		t.Errorf("got %v and the error %v", got, err)
	}
}

func TestAFailureOrAnInterruptEndsTheOtherWork(t *testing.T) {
	for _, want := range []error{io.ErrClosedPipe, context.Canceled} {
		ctx, interrupt := context.WithCancel(t.Context())
		err := inOrder(ctx, levelSeeds(1, 1<<30), func(ctx context.Context, i int, _ uint64) (func() error, error) {
			if i > 0 {
				<-ctx.Done()
			}
			return func() error {
				if errors.Is(want, context.Canceled) {
					interrupt()
					return nil
				}
				return want
			}, nil
		})
		if interrupt(); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func mustPrint(t *testing.T, line string) string {
	t.Helper()
	var out, messages bytes.Buffer
	if status := Main(strings.Fields(line), &out, &messages); status != exitDone {
		t.Fatalf("podium %s: status %d\n%s", line, status, &messages)
	}
	return out.String()
}

func TestGameToolsGiveTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	all := func(cores int) string {
		runtime.GOMAXPROCS(cores)
		t.Chdir(t.TempDir())
		if err := os.WriteFile("levels.txt", []byte(mustPrint(t, "sokoslide generate --count 12 --max-moves 12")), 0o666); err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		for _, line := range []string{
			"sokoslide solve --moves levels.txt", "hamster generate --count 8 --out mazes", "hashi generate --count 12 --out puzzles",
			"hashi solve puzzles --explain", "hashi solve puzzles --count", "hashi solve puzzles --all", "hashi solve puzzles puzzles --out solved",
		} {
			got.WriteString(mustPrint(t, line))
		}
		files, _ := filepath.Glob("*/*")
		for _, file := range append(files, "levels.txt") {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			fmt.Fprintf(&got, "%s\n%s", file, data)
		}
		return got.String()
	}
	if one, many := all(1), all(8); one != many {
		t.Errorf("one core gives\n%s\nand eight give\n%s", one, many)
	}
}

func TestAnAnswerTooLongToHoldIsPrintedWholeAndOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	mustPrint(t, "hashi generate --size 50 --count 2 --out puzzles")
	out := mustPrint(t, "hashi solve puzzles --all --limit 300")
	if got := strings.Count(out, "# (xy.solution)"); got != 600 || strings.Count(out, "-seed-") != 2 || len(out) < 3*longestHeldAnswer {
		t.Errorf("%d solutions in %d bytes", got, len(out))
	}
}
