package icpc

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

func (t *task) Grade(ctx context.Context, in game.GradeInput) (grades rank.Grades, err error) {
	if !in.Root.HasGrader() || firstWith(in.Runs, results.JudgeError) != nil {
		return nil, nil
	}
	grades = rank.Grades{}
	in.Root.Scores(in.Runs, func(g rank.Group, members []rank.Grade) rank.Grade {
		if err == nil {
			grades[g.Name], err = t.grade(ctx, in, g.GraderArgs, members)
		}
		return grades[g.Name]
	})
	return grades, err
}

// grade asks the grader, unless it has been asked the same before.
func (t *task) grade(ctx context.Context, in game.GradeInput, args []string, members []rank.Grade) (grade rank.Grade, err error) {
	var input []byte
	for _, member := range members {
		input = fmt.Appendf(input, "%s %v\n", cmp.Or(verdicts[member.Verdict], WA), member.Score)
	}
	key := store.HashOf(args, input)
	if known, asked := t.grades.Load(key); asked {
		return known.(rank.Grade), nil
	}
	grader := ownProgram{Path: graderTool}
	for _, file := range in.Assets {
		if name, own := strings.CutPrefix(file.Path, graderTool+"/"); own {
			file.Path = name
			grader.Files = append(grader.Files, file)
		}
	}
	err = t.locally(func(l localRunner) error {
		l.languages = in.Languages
		program, err := l.buildOwn(ctx, grader)
		if err != nil {
			return err
		}
		output, err := l.output(ctx, "the grader", program, args, input)
		if err == nil {
			grade, err = parseGrade(output)
		}
		return err
	})
	if err == nil {
		t.grades.Store(key, grade)
	}
	return grade, err
}

func parseGrade(output []byte) (rank.Grade, error) {
	if said := strings.Fields(string(output)); len(said) == 2 {
		score, isNumber := parseNumber([]byte(said[1]))
		if verdict := spelled[formatVerdict(said[0])]; verdict != "" && isNumber && max(score, -score) <= largestScore {
			return rank.Grade{Verdict: verdict, Score: score}, nil
		}
	}
	return rank.Grade{}, fmt.Errorf("the grader failed: it printed %s, where AC, WA, TLE or RTE and then a score must come", quote(output))
}
