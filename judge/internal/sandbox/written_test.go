package sandbox

import "testing"

func TestOnlyWhatAProgramWritesIsCounted(t *testing.T) {
	spec := act("write", "new", "changed", "given/changed")
	spec.Dir, spec.CountWritten = folderWith(t, "changed", "kept"), true
	spec.Files = map[string][]byte{"given/changed": []byte("1234"), "given/kept": []byte("12345")}
	if usage := expect(t, open(t), spec, "written", "written", "written"); usage.Written != 3*int64(len("note")) {
		t.Errorf("got %d bytes", usage.Written)
	}
}
