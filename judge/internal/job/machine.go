package job

import (
	"fmt"
	"os"
	"runtime"
	"strings"
)

// Machine names the system, the processor and the number of cores. It is
// published, so it holds no name of a host or a user.
func Machine() string {
	parts := []string{runtime.GOOS + "/" + runtime.GOARCH}
	info, _ := os.ReadFile("/proc/cpuinfo") // other systems go without the model
	for line := range strings.Lines(string(info)) {
		if key, model, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			parts = append(parts, strings.Join(strings.Fields(model), " "))
			break
		}
	}
	cores := fmt.Sprintf("%d cores", runtime.NumCPU())
	if runtime.NumCPU() == 1 {
		cores = "1 core"
	}
	return strings.Join(append(parts, cores), ", ")
}
