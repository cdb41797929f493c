package course

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/podium/podium/judge/internal/disk"
)

// A handIn is the work of one student or team within a download.
type handIn struct {
	// label and number are how the platform names its owner.
	label, number string
	team          bool
	parts         []*part
}

// A part is a file or a folder of a download that belongs to a hand-in.
type part struct {
	path  string
	isDir bool
	// as is the file's name in the hand-in, or the folder that its files go into.
	as string
	// late says that the platform marks it so, and text that it was typed into the platform.
	late, text bool
	// order rises with the time of the upload, where the platform tells.
	order int
	items []item
}

// A layout finds the hand-in and the part that a path belongs to. The last name of a folder's path is empty.
type layout func(names []string) (handIn, part, bool)

func partAt(names []string, depth int) part {
	return part{path: path.Join(names[:depth+1]...), isDir: depth < len(names)-1}
}

var moodleName = regexp.MustCompile(`^(.*?)(?:_(\d+))?_assignsubmission_([a-z]+)_?(.*)$`)

func moodleLayout(names []string) (handIn, part, bool) {
	for depth, name := range names[:min(len(names), 3)] {
		if match := moodleName.FindStringSubmatch(name); match != nil {
			p := partAt(names, depth)
			p.as, p.text = match[4], match[3] != "file"
			return handIn{label: match[1], number: match[2]}, p, true
		}
	}
	return handIn{}, part{}, false
}

var canvasName = regexp.MustCompile(`^([^_]*(?:_[^\d_][^_]*)*?)(_LATE|_late)?_(\d+)_(?:(\d+)_(.+)|(?:text|link)\.html)$`)

// canvasAnonymous matches the files of an assignment with anonymous grading, which name nobody.
var canvasAnonymous = regexp.MustCompile(`^(?:LATE_)?(anon_[[:alnum:]]{5})_(?:\d+_.|(?:text|link)\.html$)`)

// canvasLayout has all files at one depth.
func canvasLayout(depth int) layout {
	return func(names []string) (handIn, part, bool) {
		if match := canvasAnonymous.FindStringSubmatch(names[len(names)-1]); match != nil && len(names)-1 == depth {
			return handIn{label: match[1]}, partAt(names, depth), true
		}
		match := canvasName.FindStringSubmatch(names[len(names)-1])
		if match == nil || len(names)-1 != depth {
			return handIn{}, part{}, false
		}
		p := partAt(names, depth)
		p.as, p.late, p.text = match[5], match[2] != "", match[5] == ""
		p.order, _ = strconv.Atoi(match[4])
		return handIn{label: match[1], number: match[3]}, p, true
	}
}

// plainLayout has a folder, an archive or a source file for each hand-in.
func plainLayout(depth int) layout {
	return func(names []string) (handIn, part, bool) {
		if len(names) <= depth || names[depth] == "" || disk.Ignored(names[depth]) {
			return handIn{}, part{}, false
		}
		p, label := partAt(names, depth), names[depth]
		if !p.isDir {
			p.as, label = label, strings.TrimSuffix(strings.TrimSuffix(label, path.Ext(label)), ".tar")
		}
		return handIn{label: label}, p, p.isDir || isCode(p.as) || isArchive(p.as)
	}
}

// split finds the platform whose layout most of the files follow, and the hand-ins.
func (d *download) split() {
	d.items = slices.DeleteFunc(d.items, func(item item) bool { return iliasReview.MatchString(item.name) })
	depth, layoutOf := d.wrapperDepth(), layout(nil)
	for _, candidate := range []struct {
		Platform
		layout
	}{{Moodle, moodleLayout}, {Canvas, canvasLayout(depth)}, {ILIAS, iliasLayout(d.iliasDepth())}} {
		if d.follows(candidate.layout) && (candidate.Platform != ILIAS || !d.hasClones) {
			d.platform, layoutOf = candidate.Platform, candidate.layout
			break
		}
	}
	if d.platform == Plain && d.zip == nil { // the folder that was named is the one
		layoutOf = plainLayout(0)
	} else if d.platform == Plain {
		layoutOf = plainLayout(depth)
	}
	handIns, parts := map[[2]string]*handIn{}, map[string]*part{}
	for _, item := range d.items {
		h, p, ok := layoutOf(strings.Split(item.name, "/"))
		if !ok {
			if !strings.HasSuffix(item.name, "/") && !disk.Ignored(path.Base(item.name)) {
				d.strays = append(d.strays, item.name)
			}
			continue
		}
		h.label = norm.NFC.String(h.label)
		key := [2]string{h.label, h.number}
		if handIns[key] == nil {
			handIns[key], d.handIns = &h, append(d.handIns, &h)
		}
		if parts[p.path] == nil {
			parts[p.path], handIns[key].parts = &p, append(handIns[key].parts, &p)
		}
		parts[p.path].items = append(parts[p.path].items, item)
	}
	slices.SortFunc(d.handIns, func(a, b *handIn) int {
		return cmp.Or(cmp.Compare(disk.Fold(a.label), disk.Fold(b.label)), cmp.Compare(len(a.number), len(b.number)), cmp.Compare(a.number, b.number))
	})
}

// wrapperDepth is 1 if one folder holds everything, and else 0.
func (d *download) wrapperDepth() int {
	for _, item := range d.items {
		top, _, _ := strings.Cut(d.items[0].name, "/")
		if !strings.HasPrefix(item.name, top+"/") {
			return 0
		}
	}
	return 1
}

// follows says that at least half of the files fit a layout.
func (d *download) follows(layoutOf layout) bool {
	fitting, others := 0, 0
	for _, item := range d.items {
		if _, _, ok := layoutOf(strings.Split(item.name, "/")); ok {
			fitting++
		} else if !strings.HasSuffix(item.name, "/") {
			others++
		}
	}
	return fitting > 0 && fitting >= others
}
