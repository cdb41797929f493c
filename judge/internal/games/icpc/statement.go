package icpc

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	statementName = regexp.MustCompile(`(?i)^problem(\.[a-z]{2,3}([-_]\w+)?)?\.(md|pdf|tex|html|txt)$`)
	// The first group of each is text that only looks as if it held a comment.
	latexComment = regexp.MustCompile(`(?s)\\begin\{comment\}.*?\\end\{comment\}|(\\begin\{(?:[vV]erbatim|lstlisting|minted|alltt)\*?\}.*?\\end\{(?:[vV]erbatim|lstlisting|minted|alltt)\*?\}|` +
		`\\(?:url|href|lstinline)\{[^}]*\}|\\(?:verb\*?|lstinline)(?:\|[^|]*\||![^!]*!|\+[^+]*\+|"[^"]*"|'[^']*'|#[^#]*#|/[^/]*/|@[^@]*@|=[^=]*=)|\\.)|(%)[^\n]*`)
	markupComment = regexp.MustCompile("(?s)(```.*?```|~~~.*?~~~|`[^`\n]*`)|<!--.*?-->")
	// latexInclusion is a command that may name a file without its ending.
	latexInclusion = regexp.MustCompile(`\\(?:input|include|subfile|illustration|\w*(?:image|graphic))\w*\*?(?:\s*(?:\[[^\]]*\]|\{[^{}]*\}))+`)
)

// statementDir is the folder of the problem statement, which may have the other version's name.
func (p *problemPackage) statementDir() string {
	own, other := "statement", "problem_statement"
	if p.Legacy {
		own, other = other, own
	}
	if len(p.under(own)) == 0 && len(p.under(other)) > 0 {
		return other
	}
	return own
}

// statement returns the statements and the files that they name, since setters keep
// solutions in the same folder. DOMjudge keeps a statement at the top.
func (p *problemPackage) statement() (map[string][]byte, error) {
	dir, files := p.statementDir(), map[string][]byte{}
	waiting := []string{"problem.pdf", "problem.html", "problem.txt"}
	for _, name := range p.under(dir) {
		if statementName.MatchString(name[len(dir)+1:]) {
			waiting = append(waiting, name)
		}
	}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		name := waiting[0]
		if _, taken := files[name]; taken || !p.has(name) || p.broken(name) {
			continue
		}
		data, err := p.read(name)
		if err != nil {
			return nil, err
		}
		if files[name] = p.forContestants(name, data); binary(data) || strings.EqualFold(path.Ext(name), ".pdf") {
			continue
		}
		page := bytes.ReplaceAll(bytes.ToLower(files[name]), []byte("%20"), []byte(" "))
		for _, other := range p.under(dir) {
			if namesFile(page, strings.ToLower(other[len(dir)+1:])) {
				waiting = append(waiting, other)
			}
		}
	}
	return files, nil
}

// forContestants cuts the comments of a statement's file, and fills in its constants.
func (p *problemPackage) forContestants(name string, data []byte) []byte {
	switch strings.ToLower(path.Ext(name)) {
	case ".tex":
		return []byte(p.latexConstants.Replace(latexComment.ReplaceAllString(string(data), "$1$2")))
	case ".md":
		return []byte(p.constants.Replace(markupComment.ReplaceAllString(string(data), "$1")))
	case ".html":
		return markupComment.ReplaceAll(data, []byte("$1"))
	}
	return data
}

// namesFile says that a page names a file, and its folder if it has one. Both are in lower case.
func namesFile(page []byte, name string) bool {
	folder, base := path.Split(name)
	ext := path.Ext(base)
	stem := strings.TrimSuffix(base, ext)
	if !bytes.Contains(page, []byte(folder)) || !bytes.Contains(page, []byte(stem)) {
		return false
	}
	whole, err := regexp.Compile(`(^|[^\w.-])` + regexp.QuoteMeta(base) + `\.?($|[^\w.-])`)
	if err == nil && ext != "" && whole.Match(page) {
		return true
	}
	return slices.Contains([]string{"", ".tex", ".pdf", ".png", ".jpg", ".jpeg", ".eps", ".svg"}, ext) &&
		slices.ContainsFunc(latexInclusion.FindAll(page, -1), func(command []byte) bool {
			return bytes.Contains(command, []byte("{"+stem+"}")) || bytes.Contains(command, []byte("/"+stem+"}"))
		})
}
