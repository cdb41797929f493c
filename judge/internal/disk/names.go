package disk

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/podium/podium/reference/text"
)

// Ignored says that a name among levels or entries is neither: a hidden file,
// an editor's backup, a system's leftover, or a README.
func Ignored(name string) bool {
	name = strings.ToLower(name)
	ext := filepath.Ext(name)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~") ||
		strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#") ||
		slices.Contains([]string{".bak", ".swp", ".orig", ".tmp"}, ext) ||
		slices.Contains([]string{"readme", "license", "licence"}, strings.TrimSuffix(name, ext)) ||
		slices.Contains([]string{"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "go.mod", "go.sum"}, name)
}

// Fold returns the same string for names that differ only in case or Unicode
// form, which some file systems cannot keep apart.
func Fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(name) // the same, and many times as fast
	}
	return norm.NFC.String(cases.Fold().String(norm.NFD.String(name)))
}

// CheckName refuses a name that cannot be that of a folder on every system.
func CheckName(name string) error {
	const longest = 100
	odd := func(r rune) bool { return strings.ContainsRune(`/\:*?"<>|`, r) || !unicode.IsGraphic(r) }
	if name == "" || len(name) > longest || strings.ContainsFunc(name, odd) || strings.Trim(name, " .") != name || Ignored(name) {
		return fmt.Errorf("%s cannot be the name of a folder; use up to %d letters, digits and dashes, as in round-1", text.Quote(name), longest)
	}
	return nil
}
