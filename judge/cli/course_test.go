package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheCourseGuideRuns(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"sh", "g++", "make", "valgrind", "cpplint"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("needs %s: the guide's checks run it", tool)
		}
	}
	if exec.Command("g++", "-E", "-include", "gtest/gtest_prod.h", "-xc++", os.DevNull).Run() != nil {
		t.Skip("needs GoogleTest: the guide's checks run it")
	}
	dir, said := runGuide(t, "course.md")
	filled, err := os.ReadFile(filepath.Join(dir, "cpp", "filled.csv"))
	if err != nil || strings.Contains(said, "warning: ") {
		t.Fatalf("%v:\n%s", err, said)
	}
	for i, points := range []string{"100.00", "83.00", "72.00", "0.00"} {
		if row := strings.Split(string(filled), "\n")[i+1]; !strings.Contains(row, `",`+points+",100.00,") {
			t.Errorf("%s lacks the grade %s", row, points)
		}
	}
}
