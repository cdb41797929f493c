package cluster

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
)

// A workerList is what the organizer knows of the workers. It serves for messages and
// for the number of tasks to keep out; who does what is up to the server.
type workerList struct {
	byKey map[string]seenWorker
	// told has the refusals that the user has seen, and the reasons to wait since a worker last came.
	told map[string]bool
}

type seenWorker struct {
	status
	at time.Time
}

// Workers describes each worker that is present in one line, without asking the server.
// One that falls silent is gone after some seconds. There are none until the queue is open.
func (q *Queue) Workers() []string {
	n, present := q.presentWorkers()
	var lines []string
	for _, worker := range present {
		line := fmt.Sprintf("%s: up to %s at once, sandbox %s", worker.Name, count(worker.Slots, "job"), worker.Sandbox)
		if refusal := n.refusal(worker); refusal != "" {
			line = worker.Name + " takes no job: " + refusal
		} else if missing := worker.Lacks[n.ID]; len(missing) > 0 {
			line += ", lacks " + strings.Join(missing, " and ")
		}
		lines = append(lines, human.SafeLine(line))
	}
	slices.Sort(lines)
	return lines
}

func (q *Queue) followWorkers(updates <-chan kvUpdate[status]) {
	for {
		select {
		case <-q.running.Done():
			return
		case update := <-updates:
			q.noteWorker(update)
		}
	}
}

func (q *Queue) noteWorker(update kvUpdate[status]) {
	q.mu.Lock()
	defer q.mu.Unlock()
	_, known := q.workers.byKey[update.key]
	if delete(q.workers.byKey, update.key); update.value != nil {
		q.workers.byKey[update.key] = seenWorker{*update.value, time.Now()}
	}
	if known || update.value == nil {
		return
	}
	maps.DeleteFunc(q.workers.told, func(message string, _ bool) bool { return strings.HasPrefix(message, waitingFor) })
	for _, batch := range q.batches {
		batch.notify()
	}
}

func (q *Queue) presentWorkers() (n notice, present []status) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for key, worker := range q.workers.byKey {
		if time.Since(worker.at) < statusTTL {
			present = append(present, worker.status)
		} else {
			delete(q.workers.byKey, key)
		}
	}
	return q.notice, present
}

// slots counts the jobs of a mode that the round's workers do at once.
func (q *Queue) slots(mode job.Mode) (slots int) {
	n, present := q.presentWorkers()
	for _, worker := range present {
		switch {
		case n.refusal(worker) != "":
		case mode == job.Shared:
			slots += worker.Slots
		default:
			slots++
		}
	}
	return slots
}

// refusalFor says why a worker takes no task with these needs, or is empty.
func (n notice) refusalFor(worker status, needs []string) string {
	refusal := n.refusal(worker)
	for _, need := range needs {
		if refusal == "" && slices.Contains(worker.Lacks[n.ID], need) {
			refusal = "it lacks " + need + "; install that, and start the worker again"
		}
	}
	return refusal
}

func (b *batchRun) showProgress() {
	b.meter.Note(fmt.Sprintf("%s left, %s", count(len(b.index), "job"), count(b.slots(job.Alone), "worker")))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// explainWait says once what tasks are waiting for, and which workers stay out.
func (b *batchRun) explainWait() {
	if !b.Connected() {
		return
	}
	n, present := b.presentWorkers()
	waiting := ""
	for _, consumer := range slices.Compact(slices.Sorted(maps.Values(b.out))) {
		if needs, known := n.Consumers[consumer]; known && waiting == "" {
			waiting = b.waitMessage(needs)
		}
	}
	if waiting != "" && b.isNews(waiting) {
		b.meter.Say("%s", waiting)
	}
	for _, worker := range present {
		if refusal := n.refusal(worker); refusal != "" && b.isNews(worker.Name+refusal) && waiting == "" {
			b.meter.Warn("the worker %s takes no job: %s", human.SafeLine(worker.Name), human.SafeLine(refusal))
		}
	}
}

func (q *Queue) isNews(message string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	told := q.workers.told[message]
	q.workers.told[message] = true
	return !told
}

const waitingFor = "Waiting for "

// waitMessage words the wait for a worker that meets some needs. It is empty if there is one.
func (q *Queue) waitMessage(needs []string) string {
	n, present := q.presentWorkers()
	var reasons []string
	for _, worker := range present {
		refusal := n.refusalFor(worker, needs)
		if refusal == "" {
			return ""
		}
		reasons = append(reasons, human.SafeLine(fmt.Sprintf("  not %s: %s", worker.Name, refusal)))
	}
	slices.Sort(reasons)
	wanted := "a worker"
	if len(needs) > 0 {
		wanted += " with " + strings.Join(needs, " and ")
	}
	head := fmt.Sprintf("%s%s. Start one with: podium worker --queue %s", waitingFor, wanted, q.Address)
	return strings.Join(append([]string{head}, reasons...), "\n")
}
