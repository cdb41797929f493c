package check

import (
	"debug/dwarf"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/build"
)

// readProgram reads the entry as it was linked with -O0 and -g. Where the linker put
// a variable tells a constant from state, however it was declared.
func (c *cCheck) readProgram(file io.ReaderAt) (err error) {
	defer func() { // these packages are not hardened against what an entry's assembler can emit
		if cause := recover(); cause != nil {
			err = fmt.Errorf("reading the program: %v", cause)
		}
	}()
	program, err := elf.NewFile(file)
	if err != nil {
		return err
	}
	c.checkCalls(program)
	data, err := program.DWARF()
	if err != nil {
		return err
	}
	variables, err := staticVariables(data, c.mainRuns)
	for _, v := range variables {
		if own := c.own(v.file); own != nil {
			c.checkVariable(place{own.Path, v.line}, v, sectionOf(program, v))
		}
	}
	return err
}

// checkCalls reports the suspects that the linker confirms.
func (c *cCheck) checkCalls(program *elf.File) {
	symbols, _ := program.Symbols() // a program without any calls nothing
	imported, _ := program.ImportedSymbols()
	isLinked := func(part string) bool {
		return slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return strings.Contains(s.Name, part) })
	}
	threads := slices.ContainsFunc(threadSymbols, isLinked)
	for name, places := range c.suspects {
		switch {
		case slices.Contains(threadNames, name) && threads:
			c.report(places[0], "threads, by %s", name)
		case slices.Contains(systemCalls, name) && slices.ContainsFunc(imported, func(s elf.ImportedSymbol) bool { return s.Name == name }):
			c.report(places[0], "%s goes beyond the standard library", name)
		}
	}
}

func (c *cCheck) checkVariable(at place, v variable, section *elf.Section) {
	// Constants with addresses in them are written once, by the loader.
	if !v.perThread && (section == nil || section.Flags&elf.SHF_WRITE == 0 || strings.HasPrefix(section.Name, ".data.rel.ro")) {
		return
	}
	const advice = "make it constexpr, a plain const array or local"
	switch {
	case v.text && !v.perThread && section.Type != elf.SHT_NOBITS:
		// `const char *names[] = {...}` is how most people write a constant.
	case v.constant && !v.local:
		c.report(at, "the constant %s is computed by code that runs before `ready`; %s", v.name, advice)
	case v.constant:
		c.report(at, "the static constant %s is computed once and kept between calls; %s", v.name, advice)
	case v.local:
		c.report(at, "the static variable %s keeps state between calls; make it const or automatic", v.name)
	default:
		c.report(at, "the global variable %s keeps state between calls; make it const or local", v.name)
	}
}

func sectionOf(program *elf.File, v variable) *elf.Section {
	var address uint64
	switch len(v.address) {
	case 4:
		address = uint64(program.ByteOrder.Uint32(v.address))
	case 8:
		address = program.ByteOrder.Uint64(v.address)
	}
	for _, section := range program.Sections {
		if section.Flags&(elf.SHF_ALLOC|elf.SHF_TLS) == elf.SHF_ALLOC && section.Addr <= address && address < section.Addr+section.Size {
			return section
		}
	}
	return nil
}

// A variable is one that lives as long as the program or its thread.
type variable struct {
	name, file string
	line       int
	address    []byte
	// local says that a function declares it, and text that it points to const char.
	perThread, local, constant, text bool
}

// The DWARF operations that begin and end the location of a static variable.
const (
	opAddress          = 0x03
	opThreadAddress    = 0x9b
	opGNUThreadAddress = 0xe0
)

func staticVariables(data *dwarf.Data, mainRuns bool) ([]variable, error) {
	var variables []variable
	var parents []*dwarf.Entry
	var files []*dwarf.LineFile
	for reader := data.Reader(); ; {
		entry, err := reader.Next()
		switch {
		case entry == nil || err != nil:
			return variables, err
		case entry.Tag == 0:
			parents = parents[:len(parents)-1]
			continue
		case entry.Tag == dwarf.TagCompileUnit:
			if files, err = filesOf(data, entry); err != nil {
				return nil, err
			}
		// A member of a class or a namespace lies deeper, or has its name in a declaration that does.
		case !mainRuns && entry.Tag == dwarf.TagSubprogram && len(parents) == 1 && entry.Val(dwarf.AttrName) == build.OwnMain:
			reader.SkipChildren()
			continue
		case entry.Tag == dwarf.TagVariable:
			if v, ok := staticVariable(data, entry, files); ok {
				v.local = slices.ContainsFunc(parents, func(parent *dwarf.Entry) bool { return parent.Tag == dwarf.TagSubprogram })
				variables = append(variables, v)
			}
		}
		if entry.Children {
			parents = append(parents, entry)
		}
	}
}

// filesOf returns a unit's source files, named from the folder that it was compiled in.
func filesOf(data *dwarf.Data, unit *dwarf.Entry) ([]*dwarf.LineFile, error) {
	lines, err := data.LineReader(unit)
	if lines == nil {
		return nil, errors.Join(err, errors.New("a unit has no table of lines"))
	}
	folder, _ := unit.Val(dwarf.AttrCompDir).(string)
	for _, file := range lines.Files() {
		if file != nil {
			file.Name = strings.TrimPrefix(path.Clean(file.Name), path.Clean(folder)+"/")
		}
	}
	return lines.Files(), nil
}

func staticVariable(data *dwarf.Data, entry *dwarf.Entry, files []*dwarf.LineFile) (v variable, ok bool) {
	location, _ := entry.Val(dwarf.AttrLocation).([]byte)
	if len(location) < 5 {
		return v, false
	}
	last := location[len(location)-1]
	if location[0] == opAddress {
		v.address = location[1:]
	} else if v.perThread = last == opThreadAddress || last == opGNUThreadAddress; !v.perThread {
		return v, false
	}
	file, _ := attributeOf(data, entry, dwarf.AttrDeclFile).(int64)
	line, _ := attributeOf(data, entry, dwarf.AttrDeclLine).(int64)
	if file < 0 || file >= int64(len(files)) || files[file] == nil {
		return v, false
	}
	v.name, _ = attributeOf(data, entry, dwarf.AttrName).(string)
	v.file, v.line = files[file].Name, int(line)
	inner, constant := peel(data, follow(data, entry, dwarf.AttrType))
	if v.constant = constant; inner != nil && inner.Tag == dwarf.TagPointerType {
		target, constant := peel(data, follow(data, inner, dwarf.AttrType))
		v.text = constant && target != nil && target.Val(dwarf.AttrName) == "char"
	}
	return v, true
}

// longestChain bounds the references that are followed, which may form a circle.
const longestChain = 32

// peel returns what is left of a type without aliases, arrays and const.
func peel(data *dwarf.Data, entry *dwarf.Entry) (inner *dwarf.Entry, constant bool) {
	wrappers := []dwarf.Tag{dwarf.TagTypedef, dwarf.TagArrayType, dwarf.TagConstType}
	for i := 0; i < longestChain && entry != nil && slices.Contains(wrappers, entry.Tag); i++ {
		constant = constant || entry.Tag == dwarf.TagConstType
		entry = follow(data, entry, dwarf.AttrType)
	}
	return entry, constant
}

// attributeOf also looks at the declaration that a definition completes.
func attributeOf(data *dwarf.Data, entry *dwarf.Entry, attribute dwarf.Attr) any {
	for i := 0; i < longestChain && entry != nil; i++ {
		if value := entry.Val(attribute); value != nil {
			return value
		}
		origin := entry.Val(dwarf.AttrSpecification)
		if origin == nil {
			origin = entry.Val(dwarf.AttrAbstractOrigin)
		}
		entry = entryAt(data, origin)
	}
	return nil
}

func follow(data *dwarf.Data, entry *dwarf.Entry, attribute dwarf.Attr) *dwarf.Entry {
	return entryAt(data, attributeOf(data, entry, attribute))
}

func entryAt(data *dwarf.Data, reference any) *dwarf.Entry {
	offset, ok := reference.(dwarf.Offset)
	if !ok {
		return nil
	}
	reader := data.Reader()
	reader.Seek(offset)
	entry, _ := reader.Next() // a reference that leads nowhere is as good as none
	return entry
}
