package cli

import (
	"os"
	"testing"
	"time"
)

// BenchmarkSixteenWorkers has 16 workers do 320 runs that sleep for a second each.
// The ideal is 20 s for the whole command. What this machine reaches with
// --jobs 16 and no queue shows how much of the rest is the queue's.
func BenchmarkSixteenWorkers(b *testing.B) {
	const workers, entries, mazes = 16, 16, 20
	l := newLab(b)
	for range workers {
		l.worker("sleeper").awaitWords("is ready")
	}
	share := func(judge func(dir string) *member) float64 {
		dir, begun := patientEvent(b, entries, mazes, "sleep 1"), time.Now()
		judge(dir).judged(exitDone)
		return 100 * entries * mazes / workers / time.Since(begun).Seconds()
	}
	for b.Loop() {
		b.ReportMetric(share(func(dir string) *member { return l.organizer(dir) }), "%-of-ideal")
		b.ReportMetric(share(func(dir string) *member { return judgeHere(b, dir, "--jobs", "16") }), "%-without-queue")
	}
}

// BenchmarkQueueCost does 1,000 instant runs one at a time, here and through the
// queue. The CPU time is that of organizer, server and worker together.
func BenchmarkQueueCost(b *testing.B) {
	const entries, mazes = 25, 40
	event := func() string { return patientEvent(b, entries, mazes, "echo forward; exit") }
	perJob := func(d time.Duration) float64 { return d.Seconds() * 1000 / (entries * mazes) }
	cpu := func(ended *os.ProcessState) time.Duration { return ended.UserTime() + ended.SystemTime() }
	for b.Loop() {
		dir, begun := event(), time.Now()
		local := judgeHere(b, dir, "--jobs", "1")
		local.judged(exitDone)
		localWall := time.Since(begun)

		l := newLab(b)
		worker := l.worker("quick")
		worker.awaitWords("is ready")
		dir, begun = event(), time.Now()
		organizer := l.organizer(dir)
		organizer.judged(exitDone)
		wall := time.Since(begun)
		worker.stop(os.Interrupt)
		all := cpu(organizer.ProcessState) + cpu(worker.ProcessState) + cpu(l.Stop(os.Interrupt))

		b.ReportMetric(perJob(localWall), "local-ms/job")
		b.ReportMetric(perJob(wall-localWall), "added-ms/job")
		b.ReportMetric(perJob(all-cpu(local.ProcessState)), "added-cpu-ms/job")
	}
}
