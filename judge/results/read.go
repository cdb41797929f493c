package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// Read decodes a results.json of this format or an earlier one.
func Read(r io.Reader) (Round, error) {
	var round Round
	if err := json.NewDecoder(r).Decode(&round); err != nil {
		return Round{}, fmt.Errorf("not a results file: %w", err)
	}
	if round.Format < 1 {
		return Round{}, errors.New(`not a results file: it has no "format"`)
	}
	if round.Format > Format {
		return Round{}, fmt.Errorf("the results have format %d and this podium reads up to %d; install a newer one", round.Format, Format)
	}
	return round, nil
}
