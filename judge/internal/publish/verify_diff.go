package publish

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
)

// near allows for the last digit that results keep, which processors round differently.
func near(a, b float64) bool {
	return math.Abs(a-b) <= 2e-6+1e-12*math.Abs(a)
}

// diff names each field in which a stated value differs from the one that was found.
func diff(name string, found, stated any) []string {
	return diffJSON(name, asJSON(found), asJSON(stated))
}

func asJSON(value any) (generic any) {
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, &generic)
	}
	if err != nil {
		return err.Error() // which then differs from any value
	}
	return generic
}

func diffJSON(name string, found, stated any) (differences []string) {
	switch a := found.(type) {
	case float64:
		if b, ok := stated.(float64); ok && near(a, b) {
			return nil
		}
	case map[string]any:
		if b, ok := stated.(map[string]any); ok {
			keys := slices.Concat(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b)))
			slices.Sort(keys)
			for _, key := range slices.Compact(keys) {
				differences = append(differences, diffJSON(name+", "+key, a[key], b[key])...)
			}
			return differences
		}
	case []any:
		if b, ok := stated.([]any); ok && len(a) == len(b) {
			for i := range a {
				label := any(i + 1)
				if run, ok := a[i].(map[string]any); ok && run["level"] != nil {
					label = run["level"]
				}
				differences = append(differences, diffJSON(fmt.Sprintf("%s, %v", name, label), a[i], b[i])...)
			}
			return differences
		}
	}
	if reflect.DeepEqual(found, stated) {
		return nil
	}
	return []string{fmt.Sprintf("%s: stated as %s, but is %s", name, brief(stated), brief(found))}
}

func brief(value any) string {
	switch v := value.(type) {
	case nil:
		return "none"
	case float64:
		return fmt.Sprintf("%.10g", v)
	}
	return fmt.Sprintf("%.60s", fmt.Sprint(value))
}
