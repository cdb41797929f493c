// A module of its own keeps `go test ./...` away from entrants' code.
module results

go 1.26
