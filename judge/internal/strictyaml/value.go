package strictyaml

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/reference/text"
)

// An Unmarshaler reads itself from a value of any shape.
type Unmarshaler interface {
	UnmarshalNode(Node) error
}

// UnmarshalNode makes a field of type Node keep its value unread.
func (n *Node) UnmarshalNode(value Node) error {
	*n = value
	return nil
}

// Decode reads the value into what target points to. An empty value changes
// nothing, but is refused for a bool.
func (n Node) Decode(target any) error {
	return n.decode(reflect.ValueOf(target).Elem())
}

func (n Node) decode(v reflect.Value) error {
	target := v.Addr().Interface()
	if custom, ok := target.(Unmarshaler); ok && n.yaml != nil {
		return custom.UnmarshalNode(n)
	}
	if n.IsNull() {
		// A bare key reads like a switch that is on.
		if n.Given() && v.Kind() == reflect.Bool {
			return n.Errorf("the value is missing; write `%s: true` or `%[1]s: false`", n.key)
		}
		return nil
	}
	if err := n.decodeByKind(v); err != nil {
		return err
	}
	return n.validate(target)
}

func (n Node) validate(target any) error {
	if v, ok := target.(interface{ Validate() error }); ok {
		return n.place(v.Validate())
	}
	return nil
}

// place gives an error the value's place, unless it has one.
func (n Node) place(err error) error {
	if err == nil || errors.As(err, new(*text.Error)) {
		return err
	}
	return n.Errorf("%v", err)
}

func (n Node) decodeByKind(v reflect.Value) error {
	target := v.Addr().Interface()
	scalar, isScalar := n.Scalar()
	if short, ok := target.(encoding.TextUnmarshaler); ok && isScalar {
		return n.place(short.UnmarshalText([]byte(scalar)))
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		return n.decode(v.Elem())
	case reflect.Struct:
		return n.fill(fieldsOf([]any{target}))
	case reflect.Slice:
		return n.decodeList(v)
	case reflect.Map:
		return n.decodeMap(v)
	}
	if !isScalar {
		return n.mismatch("a single value")
	}
	return n.place(setScalar(v, scalar))
}

func (n Node) decodeList(v reflect.Value) error {
	if line, _ := n.Scalar(); v.Type().Elem().Kind() == reflect.String && strings.Contains(line, ", ") {
		return n.Errorf("%s could be one value or several; put a list in brackets, as in [a, b]", text.Quote(line))
	}
	items := n.items()
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		if item.IsNull() {
			return item.Errorf("this item of the list is empty; fill it in or remove it")
		}
		if err := item.decode(v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (n Node) decodeMap(v reflect.Value) error {
	pairs, err := n.Pairs()
	if err != nil {
		return err
	}
	v.Set(reflect.MakeMap(v.Type()))
	for _, pair := range pairs {
		value := reflect.New(v.Type().Elem()).Elem()
		if err := pair.Value.decode(value); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(pair.Name).Convert(v.Type().Key()), value)
	}
	return nil
}

func setScalar(v reflect.Value, s string) error {
	switch target := v.Addr().Interface().(type) {
	case *time.Duration:
		d, err := human.ParseDuration(s)
		*target = d
		return err
	case interface{ Choices() []string }:
		choices := target.Choices()
		at := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, s) })
		if at < 0 {
			return fmt.Errorf("%s is not valid; %s", text.Quote(s), human.Suggest(s, choices))
		}
		s = choices[at]
	}
	switch {
	case v.Kind() == reflect.String:
		v.SetString(s)
	case v.Kind() == reflect.Bool:
		word := strings.ToLower(s)
		yes := slices.Contains([]string{"true", "yes", "on"}, word)
		if !yes && !slices.Contains([]string{"false", "no", "off"}, word) {
			return fmt.Errorf("expected true or false, found %s", text.Quote(s))
		}
		v.SetBool(yes)
	default:
		return setNumber(v, s)
	}
	return nil
}

func setNumber(v reflect.Value, s string) error {
	digits := strings.ReplaceAll(s, "_", "")
	if v.CanFloat() {
		if human.AmbiguousNumber(s) {
			return fmt.Errorf("%s could be a fraction or thousands; write it like 3000 or 3.0", text.Quote(s))
		}
		f, err := strconv.ParseFloat(digits, 64)
		if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
			return fmt.Errorf("expected a number such as 2.5, found %s", text.Quote(s))
		}
		v.SetFloat(f)
		return nil
	}
	i, err := strconv.ParseInt(digits, 10, 64)
	switch {
	case err != nil && !errors.Is(err, strconv.ErrRange):
		return fmt.Errorf("expected a whole number, found %s", text.Quote(s))
	case err == nil && v.CanInt() && !v.OverflowInt(i):
		v.SetInt(i)
	case err == nil && v.CanUint() && i >= 0 && !v.OverflowUint(uint64(i)):
		v.SetUint(uint64(i))
	default:
		return fmt.Errorf("the number %s is out of range", text.Quote(s))
	}
	return nil
}

func (n Node) mismatch(expected string) error {
	found := "keys with values"
	if scalar, ok := n.Scalar(); ok {
		found = text.Quote(scalar)
	} else if n.yaml.Kind == yaml.SequenceNode {
		found = "a list"
	}
	return n.Errorf("expected %s, found %s", expected, found)
}
