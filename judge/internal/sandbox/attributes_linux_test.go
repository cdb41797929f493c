//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func init() {
	// change-attributes tries each way to the mode and the time of a file.
	acts["change-attributes"] = func(args []string) {
		must(os.Symlink(args[0], "link"))
		file, err := os.Open(args[0])
		must(err)
		for _, path := range []string{args[0], "link", linkTo(int(file.Fd()))} {
			_, _ = os.Chmod(path, 0o777), os.Chtimes(path, time.Time{}, time.Unix(1, 0))
			_ = unix.UtimesNano(path, nil)
		}
		_ = file.Chmod(0o777)
	}
	acts["own-attributes"] = func([]string) {
		must(errors.Join(os.WriteFile("own", nil, 0o600), os.Symlink("own", "link"), os.Chmod("link", 0o751), os.Chtimes("own", time.Time{}, time.Unix(7, 0))))
		must(unix.Lutimes("link", []unix.Timeval{{Sec: 9}, {Sec: 9}}))
		for _, name := range []string{"own", "link"} {
			info, err := os.Lstat(name)
			must(err)
			fmt.Println(info.Mode(), info.ModTime().Unix())
		}
	}
	// size asks for that of a file in each way.
	acts["size"] = func(args []string) {
		var stat unix.Stat_t
		var extended unix.Statx_t
		must(os.Symlink(args[0], "link"))
		fd, _ := unix.Open(args[0], unix.O_PATH, 0)
		for _, err := range []error{
			unix.Lstat(args[0], &stat), unix.Stat("link", &stat), unix.Fstat(fd, &stat), unix.Stat(linkTo(fd), &stat),
			unix.Statx(fd, "", unix.AT_EMPTY_PATH, unix.STATX_SIZE, &extended),
		} {
			tell(fmt.Sprint(stat.Size+int64(extended.Size)), err)
		}
	}
}

func TestBuildCannotChangeOtherFilesAttributes(t *testing.T) {
	dir := folderWith(t, "file")
	must(errors.Join(os.Chmod(dir+"/file", 0o666), os.Chtimes(dir+"/file", time.Time{}, time.Unix(5, 0))))
	spec := building(t, "change-attributes", dir+"/file")
	spec.Read = append(spec.Read, dir)
	expect(t, guarded(t), spec)
	if info, err := os.Stat(dir + "/file"); err != nil || info.Mode() != 0o666 || info.ModTime().Unix() != 5 {
		t.Errorf("got %+v, %v", info, err)
	}
}

func TestOwnFilesAttributesCanBeChanged(t *testing.T) {
	for _, spec := range []Spec{act("own-attributes"), building(t, "own-attributes")} {
		expect(t, open(t), spec, "-rwxr-x--x 7 Lrwxrwxrwx 9")
	}
}

func TestSizeOfAnUnseenFileIsUnknown(t *testing.T) {
	dir := folderWith(t, "shown", "event/answer")
	s := guarded(t, dir+"/event")
	for _, path := range []string{dir + "/event/answer", folderWith(t, "answer") + "/answer"} {
		spec := act("size", path)
		spec.Read = append(spec.Read, dir)
		expect(t, s, spec, refused, refused, refused, refused, refused)
	}
	spec := act("size", dir+"/shown")
	spec.Read = append(spec.Read, dir)
	expect(t, s, spec, "10 10 10 10 10")
}
