package sandbox

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	plainAdvice = "Windows has none, so judge a round in WSL2"
	plainGaps   = "Windows does not check scratch files, processes or open files, and takes the stack's size from the program"

	// killedStatus is the exit status of the processes that the judge kills.
	killedStatus = 0xE0DEAD00
)

// faults gives Windows's exceptions the names of the signals that they would be elsewhere.
var faults = map[windows.NTStatus]string{
	windows.STATUS_ACCESS_VIOLATION:       "SIGSEGV",
	windows.STATUS_STACK_OVERFLOW:         "SIGSEGV",
	windows.STATUS_INTEGER_DIVIDE_BY_ZERO: "SIGFPE",
	windows.STATUS_ILLEGAL_INSTRUCTION:    "SIGILL",
	windows.STATUS_STACK_BUFFER_OVERRUN:   "SIGABRT",
	killedStatus:                          "SIGKILL",
}

// A processGroup is a Job Object, which kills its processes when the judge ends.
type processGroup struct {
	main  *os.Process
	job   windows.Handle
	start time.Time
}

// nonblockingWriter writes nothing, since a write to these pipes may block.
func nonblockingWriter(*os.File) func([]byte) int { return func([]byte) int { return 0 } }

func launch(spec Spec, scratch, work string, child streams) (*processGroup, error) {
	env := environment(spec, scratch)
	path, err := findCommand(spec.Command[0], work, env)
	if err != nil {
		return nil, err
	}
	f := &processGroup{}
	if f.job, err = windows.CreateJobObject(nil, nil); err != nil {
		return nil, fmt.Errorf("make a job object: %w", err)
	}
	// It starts suspended, so that it is in the job before it can have children.
	f.main, err = os.StartProcess(path, spec.Command, &os.ProcAttr{
		Dir: work, Env: env, Files: []*os.File{child.in, child.out, child.err},
		Sys: &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP},
	})
	if err != nil {
		f.close()
		return nil, execError(spec.Command[0], err)
	}
	if err := f.assign(spec); err != nil {
		_ = f.main.Kill()
		_, _ = f.main.Wait()
		f.close()
		return nil, fmt.Errorf("put the program into a job object: %w", err)
	}
	return f, nil
}

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func (f *processGroup) assign(spec Spec) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	basic := &limits.BasicLimitInformation
	basic.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
	if spec.Pin {
		basic.LimitFlags |= windows.JOB_OBJECT_LIMIT_AFFINITY
		basic.Affinity = 1
	}
	if _, err := windows.SetInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	var failed error
	err := f.main.WithHandle(func(process uintptr) {
		if failed = windows.AssignProcessToJobObject(f.job, windows.Handle(process)); failed != nil {
			return
		}
		f.start = time.Now()
		if status, _, _ := resumeProcess.Call(process); status != 0 {
			failed = windows.NTStatus(status)
		}
	})
	return errors.Join(err, failed)
}

func (f *processGroup) kill() { _ = windows.TerminateJobObject(f.job, killedStatus) } // close kills as well

// accounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION. Its times count 100 ns.
type accounting struct {
	user, kernel int64
	_            [2]int64
	_            [2]uint32
	active       uint32
	_            uint32
}

func (f *processGroup) accounting() (a accounting) {
	_ = windows.QueryInformationJobObject(f.job, windows.JobObjectBasicAccountingInformation, uintptr(unsafe.Pointer(&a)), uint32(unsafe.Sizeof(a)), nil)
	return a
}

func (f *processGroup) measure(usage *Usage) {
	a := f.accounting()
	usage.CPU = max(usage.CPU, time.Duration(a.user+a.kernel)*100)
	// The job's own figure is of committed memory, of which Java takes far more than it uses.
	var members struct {
		_, count uint32
		pids     [256]uintptr
	}
	_ = windows.QueryInformationJobObject(f.job, windows.JobObjectBasicProcessIdList, uintptr(unsafe.Pointer(&members)), uint32(unsafe.Sizeof(members)), nil)
	var sum uintptr
	for _, pid := range members.pids[:min(int(members.count), len(members.pids))] {
		counters := memoryOf(uint32(pid))
		sum += counters.workingSet
		usage.Memory = max(usage.Memory, int64(sum), int64(counters.peakWorkingSet))
	}
}

// memoryCounters is PROCESS_MEMORY_COUNTERS.
type memoryCounters struct {
	_                          [2]uint32
	peakWorkingSet, workingSet uintptr
	_                          [6]uintptr
}

var processMemory = windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo")

// memoryOf gives zeros for a process that has ended.
func memoryOf(pid uint32) (counters memoryCounters) {
	if process, err := windows.OpenProcess(windows.PROCESS_QUERY_INFORMATION|windows.PROCESS_VM_READ, false, pid); err == nil {
		_, _, _ = processMemory.Call(uintptr(process), uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters))
		_ = windows.CloseHandle(process)
	}
	return counters
}

// close kills what is left and waits for it, since a dying process still holds its files.
func (f *processGroup) close() {
	f.kill()
	for deadline := time.Now().Add(2 * time.Second); f.accounting().active > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	_ = windows.CloseHandle(f.job)
}

// ending notes how the main process ended, and reports whether it was killed.
func (f *processGroup) ending(state *os.ProcessState, usage *Usage) (killed bool) {
	usage.CPU = max(usage.CPU, state.UserTime()+state.SystemTime())
	usage.Exit = state.ExitCode()
	status := windows.NTStatus(usage.Exit)
	if usage.Signal = faults[status]; usage.Signal != "" {
		usage.Exit = -1
	}
	return status == killedStatus
}
