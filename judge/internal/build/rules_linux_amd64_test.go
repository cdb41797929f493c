package build_test

import (
	"testing"

	"github.com/podium/podium/judge/internal/build"
)

func TestRulesOnIntrinsics(t *testing.T) {
	wantFindings(t, files{"a.c": `#include <xmmintrin.h> // finds intrinsics from
int main(void) {
	_mm_pause(); // finds intrinsic _mm_pause
	__builtin_ia32_pause(); // finds intrinsic __builtin_ia32_pause
	return __builtin_ctz(1);
}
`}, build.Policy{}, "gcc")
}
