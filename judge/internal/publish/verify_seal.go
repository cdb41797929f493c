package publish

import (
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/store"
)

// checkSeal takes the levels as they were before any amendment.
func (v *verifier) checkSeal(sealed *level.Seal, all []game.Level) string {
	own, isSealed := sealed.Contest(v.contest.Name)
	switch {
	case !isSealed && v.proof.Salt != "":
		v.differs("it was sealed, and its commitment is missing from %s", level.FileName)
	case !isSealed:
		v.cannotProve("it was not sealed, so nothing shows when its hidden levels were chosen")
		return ""
	case level.Commit(v.proof.Salt, v.round, v.contest.Name, all) != own.Commitment:
		v.differs("the hidden levels do not match the commitment in %s", level.FileName)
	}
	if v.contest.SealedLate {
		v.cannotProve("that its levels were chosen before the entries were seen: it was sealed after the deadline")
	}
	if slices.Contains(v.kept, own.Commitment) {
		return "the hidden levels match the commitment that you kept, so they were chosen before you got it"
	}
	v.cannotProve("that the seal dates from %s; to prove that, give the commitment that was announced then, with --commitment", own.At.Format(time.RFC3339))
	return "the hidden levels match the commitment " + own.Commitment
}

// checkAmendments follows the amendments back from the levels that were judged, and returns them.
func (v *verifier) checkAmendments(all []game.Level) (amendments []level.Amendment, confirmed string) {
	if len(v.proof.Amendments) != len(v.contest.Amendments) {
		v.differs("results.json states %d amendments, and %s has %d", len(v.contest.Amendments), fileName, len(v.proof.Amendments))
		return nil, ""
	}
	amendments = make([]level.Amendment, len(v.proof.Amendments))
	for i, proven := range slices.Backward(v.proof.Amendments) {
		stated, was := v.contest.Amendments[i], proven.Was
		if data, err := v.read(was.File); err != nil || store.Hash(data) != was.Hash {
			v.differs("the file %s is not the level that was amended", was.File)
		}
		var now string // the hash of the level after this amendment
		if at := slices.IndexFunc(all, func(l game.Level) bool { return l.Name == was.Name }); at >= 0 {
			now = all[at].Hash
		}
		if stated.Level != was.Name || now != proven.Now || (stated.Action == "void") != (now == "") || !was.Hidden {
			v.differs("the amendment of %s is not the one that was made", stated.Level)
		}
		amendments[i] = level.Amendment{Was: was.Level}
		all = level.Unamend(all, amendments[i:i+1])
	}
	if len(amendments) == 0 {
		return nil, ""
	}
	v.cannotProve("that the reasons for its amendments are true; the levels as they were lie in %s/amended/", contestDir(v.contest.Name))
	return amendments, "the levels were changed by the stated amendments and in no other way"
}

// checkKept holds the commitments that a contestant kept against the published seal.
func (f *Findings) checkKept(kept []string, sealed *level.Seal) {
	for _, commitment := range kept {
		if !slices.ContainsFunc(sealed.Contests, func(c level.SealedContest) bool { return c.Commitment == commitment }) {
			f.Differences = append(f.Differences, "the commitment that you kept, "+commitment+", is that of no contest in this round, so its levels or its seal were changed")
		}
	}
}
