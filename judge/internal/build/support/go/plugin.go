package host

import (
	"os"
	"plugin"
)

// Load returns a function of the plugin that the first argument names.
func Load(name string) any {
	entry, err := plugin.Open(os.Args[1])
	if err != nil {
		quit(unloadable, err)
	}
	function, err := entry.Lookup(name)
	if err != nil {
		quit(wrongSignature, err)
	}
	return function
}
