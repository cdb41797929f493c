package build

func (j *job) checkGoRules(plan, string, string) {}

func (b *cBuild) checkRules() (bool, error) { return false, nil }
