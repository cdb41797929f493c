//go:build !unix

package build

// private holds here, where each user has a temporary folder of their own.
func private(string) bool { return true }
