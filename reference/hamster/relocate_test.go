package hamster

import "testing"

func TestRelocateTakesCommentsAlong(t *testing.T) {
	const drawing = "+---+---+\n|       |\n+---+---+\n"
	m, err := Parse("a.maze", []byte("# title\nmaze 1\n# cellar\nfloor 0 0\n"+drawing+"# attic\nfloor 5 5\n"+drawing+
		"# nest\nhome 1 5 5 E\n# crumbs\ncorn 0 1 0 1 1\n# store\ncorn 1 6 5 7 2\n# stairs\nbeamer 0 0 0 1 5 5\n"))
	if err != nil {
		t.Fatal(err)
	}
	m.Relocate(func(p Place) (Place, bool) { return Place{p.Floor - 1, p.X - 10, p.Y}, p.Floor == 1 })
	want := "# title\nmaze 1\n# attic\nfloor -5 5\n" + drawing +
		"# nest\nhome 0 -5 5 E\n# store\ncorn 0 -4 5 7 2\n# cellar\n# crumbs\n# stairs\n"
	if got := string(m.Format()); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if m.Relocate(func(p Place) (Place, bool) { return p, p != m.Home }); m.Contains(m.Home) {
		t.Errorf("a home that is gone is at %v", m.Home)
	}
}
