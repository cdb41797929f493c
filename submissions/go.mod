// A module of its own keeps `go test ./...` away from entrants' code.
module submissions

go 1.26
