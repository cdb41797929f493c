package cluster

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
)

// A roster is what the organizer knows of the workers. It serves for messages and
// for the number of tasks to keep out; who does what is up to the server.
type roster struct {
	workers map[string]sighting
	// told has the refusals that the user has seen, and waiting the last reason to wait.
	told    map[string]bool
	waiting string
}

type sighting struct {
	status
	at time.Time
}

func (r *roster) note(p posting[status]) {
	if delete(r.workers, p.key); p.value != nil {
		r.workers[p.key] = sighting{*p.value, time.Now()}
	}
}

func (r *roster) present() iter.Seq[status] {
	return func(yield func(status) bool) {
		for _, worker := range r.workers {
			if time.Since(worker.at) < statusLife && !yield(worker.status) {
				return
			}
		}
	}
}

// seats counts the jobs of a mode that a round's workers do at once.
func (r *roster) seats(n notice, mode job.Mode) (seats int) {
	for worker := range r.present() {
		switch {
		case n.refusal(worker) != "":
		case mode == job.Shared:
			seats += worker.Slots
		default:
			seats++
		}
	}
	return seats
}

// obstacle says why a worker takes no task with these needs, or is empty.
func (n notice) obstacle(worker status, needs []string) string {
	refusal := n.refusal(worker)
	for _, need := range needs {
		if refusal == "" && slices.Contains(worker.Lacks[n.ID], need) {
			refusal = "it lacks " + need + "; install that, and start the worker again"
		}
	}
	return refusal
}

func (d *dispatch) show() {
	d.meter.Note(fmt.Sprintf("%s left, %s", count(len(d.index), "job"), count(d.roster.seats(d.notice, job.Alone), "worker")))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// explainWait says once what tasks are waiting for, and which workers stay out.
func (d *dispatch) explainWait() {
	if !d.nc.IsConnected() {
		return
	}
	waiting := ""
	for _, lane := range slices.Compact(slices.Sorted(maps.Values(d.out))) {
		if needs, known := d.notice.Lanes[lane]; known && waiting == "" {
			waiting = d.waitFor(needs)
		}
	}
	if waiting != "" && waiting != d.roster.waiting {
		d.meter.Say("%s", waiting)
	}
	d.roster.waiting = waiting
	for worker := range d.roster.present() {
		refusal := d.notice.refusal(worker)
		if refusal != "" && !d.roster.told[worker.Name+refusal] && waiting == "" {
			d.meter.Warn("the worker %s takes no job: %s", human.SafeLine(worker.Name), refusal)
		}
		d.roster.told[worker.Name+refusal] = true
	}
}

// waitFor words the wait for a worker that meets some needs. It is empty if there is one.
func (d *dispatch) waitFor(needs []string) string {
	var reasons []string
	for worker := range d.roster.present() {
		obstacle := d.notice.obstacle(worker, needs)
		if obstacle == "" {
			return ""
		}
		reasons = append(reasons, human.SafeLine(fmt.Sprintf("  not %s: %s", worker.Name, obstacle)))
	}
	slices.Sort(reasons)
	wanted := "a worker"
	if len(needs) > 0 {
		wanted += " with " + strings.Join(needs, " and ")
	}
	head := fmt.Sprintf("Waiting for %s. Start one with: podium worker --queue %s", wanted, d.Address)
	return strings.Join(append([]string{head}, reasons...), "\n")
}
