package cluster

import (
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/results"
)

// A reply is a worker's answer to a task.
type reply struct {
	// Report is nil if the task is handed back. Needs then names its next consumer.
	Report *job.Report `json:"report,omitempty"`
	Needs  []string    `json:"needs,omitempty"`
	// Attached has what the JSON of each result leaves out.
	Attached []attachment `json:"attached,omitempty"`
}

type attachment struct {
	Transcript, Log []byte
	Feedback        map[string][]byte `json:",omitempty"`
}

func replyWith(report job.Report) reply {
	r := reply{Report: &report}
	for _, result := range report.Results {
		r.Attached = append(r.Attached, attachment{result.Transcript, result.Log, result.Feedback})
	}
	return r
}

// report returns the whole report on a job.
func (r reply) report(j job.Job) job.Report {
	report := *r.Report
	if j.Level != nil && len(report.Results) != len(j.Programs) || len(r.Attached) != len(report.Results) ||
		j.Check != nil && report.Check == nil && report.Tools == nil && report.Failure == "" {
		return j.Failed("the worker's report does not fit the job", report.Host)
	}
	for i, attached := range r.Attached {
		report.Results[i].Transcript, report.Results[i].Log = attached.Transcript, attached.Log
		report.Results[i].Feedback = attached.Feedback
	}
	return report
}

// failed says that the judge failed on any part of a job.
func failed(report job.Report) bool {
	for _, result := range report.Results {
		if result.Verdict == results.JudgeError {
			return true
		}
	}
	return report.Failure != ""
}
