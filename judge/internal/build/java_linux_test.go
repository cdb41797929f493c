package build_test

import (
	"os/exec"
	"testing"

	"github.com/podium/podium/judge/internal/build"
)

func TestJavaStartsWithALargeStackUnderALimitOnData(t *testing.T) {
	t.Parallel()
	entry := files{"A.java": `class A { public static void main(String[] x) { System.out.print(7); } }`}
	spec := newRig(t, "javac").build(entry, build.Request{Stack: 1 << 30}, build.Interface{}).Programs[0].Spec
	java := exec.Command("/bin/sh", append([]string{"-c", `ulimit -d 6000000; exec "$@"`, "sh"}, spec.Command...)...)
	java.Dir, java.Env = spec.Dir, append([]string{"LANG=C.UTF-8"}, spec.Env...)
	if output, err := java.CombinedOutput(); err != nil || string(output) != "7" {
		t.Errorf("%v: %s", err, output)
	}
}
