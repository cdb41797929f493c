package check

import (
	"errors"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/source"
	"github.com/podium/podium/judge/internal/store"
)

var (
	// linterSettings could switch a style check off. Only the organizer's count.
	linterSettings = regexp.MustCompile(`(?i)^(cpplint\.cfg|[._]clang-(tidy|format)|\.flake8|\.?pylintrc|\.?ruff\.toml|\.golangci\.\w+)$`)
	// testSettings could do the same to the organizer's tests.
	testSettings = regexp.MustCompile(`^(conftest\.py|\.?pytest\.(ini|toml))$`)
	// testFile matches the files that a test runner finds by itself.
	testFile = regexp.MustCompile(`_test\.(go|py)$|^test_.*\.py$|\wTests?\.java$`)
)

// isTestFile knows that unittest also finds tests.py, a name that need not be a test's.
func isTestFile(name, text string) bool {
	base := path.Base(name)
	return testFile.MatchString(base) || strings.HasPrefix(base, "test") && path.Ext(base) == ".py" && strings.Contains(text, "TestCase")
}

// projectFile matches the files that mark the top of a project.
var projectFile = regexp.MustCompile(`(?i)^((gnu)?makefile|cmakelists\.txt|go\.mod|cargo\.toml|pom\.xml|build\.gradle(\.kts)?|pyproject\.toml)$`)

// projectFolder returns the subfolder that holds an entry's project with all of its sources, as
// a src/ beside a README may. It returns "" if there is none, or if the organizer's check names it.
func projectFolder(tree *source.Tree, command string, files store.Tree) string {
	marks := source.Filter(tree.Files, func(f *source.File) bool { return projectFile.MatchString(path.Base(f.Path)) })
	if len(marks) == 0 {
		return ""
	}
	folder := path.Dir(slices.MinFunc(marks, func(a, b *source.File) int { return strings.Count(a.Path, "/") - strings.Count(b.Path, "/") }).Path)
	first, _, _ := strings.Cut(folder, "/")
	outside := func(f *source.File) bool {
		return f.Text != "" && f.Form != source.Script && f.Ext() != ".sh" && !strings.HasPrefix(f.Path, folder+"/")
	}
	namesIt := func(f store.File) bool { return source.Mentions(f.Path+" "+string(f.Data), first) }
	if folder == "." || slices.ContainsFunc(tree.Files, outside) || source.Mentions(command, first) || slices.ContainsFunc(files, namesIt) {
		return ""
	}
	return folder
}

// layOver puts the organizer's files and folders in the place of the entry's of the
// same name, and removes what could pass for the outcome of the command.
func layOver(tree *source.Tree, files store.Tree) error {
	top := func(name string) string {
		first, _, _ := strings.Cut(name, "/")
		if (&source.File{Path: first}).IsMakefile() {
			return "makefile" // make prefers some spellings to others
		}
		return disk.Fold(first)
	}
	replaced := map[string]bool{}
	for _, file := range files {
		replaced[top(file.Path)] = true
	}
	// An entry's own tests would dilute the organizer's.
	ownTest := func(file *source.File) bool {
		return isTestFile(file.Path, file.Text) && slices.ContainsFunc(files, func(given store.File) bool {
			return isTestFile(given.Path, string(given.Data)) && path.Ext(given.Path) == path.Ext(file.Path)
		})
	}
	var emptied []string
	err := tree.Remove(func(file *source.File) bool {
		if first, _, nested := strings.Cut(file.Path, "/"); nested && replaced[top(first)] {
			emptied = append(emptied, first)
		}
		base := path.Base(file.Path)
		return replaced[top(file.Path)] || file.Form.Binary() || file.Ext() == ".class" ||
			linterSettings.MatchString(base) || len(files) > 0 && testSettings.MatchString(base) || ownTest(file) ||
			mayBeReport(file.Path) && isReport(readSmall(os.DirFS(tree.Dir), file.Path, longestOutput))
	})
	for _, dir := range emptied {
		err = errors.Join(err, os.RemoveAll(tree.Abs(dir)))
	}
	for _, file := range files {
		laid := &source.File{Path: file.Path, Form: source.FormOf(file.Data[:min(len(file.Data), source.HeadSize)])}
		if file.Executable && laid.Form == source.Data {
			laid.Form = source.Script
		}
		tree.Files = append(tree.Files, laid)
		err = errors.Join(err, tree.Rewrite(laid, string(file.Data)))
	}
	return err
}

// suppression matches the words with which a comment switches a linter off.
var suppression = regexp.MustCompile(`\b(NOLINT[A-Z]*|nolint|(?i:noqa)|NOPMD|cppcheck-suppress|pylint: *(disable|skip-file)|CHECKSTYLE[:.]OFF|clang-format off)\b`)

// dropSuppressions overwrites those words in an entry's sources, and keeps the length of each line.
func dropSuppressions(tree *source.Tree) (err error) {
	for _, file := range tree.Files {
		if suppression.MatchString(file.Text) {
			err = errors.Join(err, tree.Rewrite(file, suppression.ReplaceAllStringFunc(file.Text, func(word string) string { return strings.Repeat("x", len(word)) })))
		}
	}
	return err
}

// linted has the endings of the sources that some linters read.
var linted = map[string]string{
	"cpplint cppcheck clang-tidy clang-format": ".c .cc .cpp .cxx .c++ .h .hh .hpp",
	"flake8 pylint ruff mypy pycodestyle":      ".py",
	"golangci-lint staticcheck gofmt":          ".go",
	"checkstyle":                               ".java",
}

// lintsNothing says that a command calls known linters, and that none of them reads the entry's language.
func lintsNothing(command string, tree *source.Tree) bool {
	var endings []string
	for linters, read := range linted {
		if slices.ContainsFunc(strings.Fields(linters), func(linter string) bool { return source.Mentions(command, linter) }) {
			endings = append(endings, strings.Fields(read)...)
		}
	}
	return len(endings) > 0 && !slices.ContainsFunc(tree.Files, func(file *source.File) bool { return slices.Contains(endings, strings.ToLower(file.Ext())) })
}
