package hamster

// Relocate renumbers, moves or drops the parts of a maze, each with its comments.
// to gives the new place of a field, or false if it is gone. A floor goes where
// its top left field goes, and a beamer pair is dropped with either end. The
// floors that stay must be numbered in their old order.
//
// A home that is gone ends up on no floor, which [Maze.Contains] tells.
func (m *Maze) Relocate(to func(Place) (Place, bool)) {
	old := *m
	m.Floors, m.Corn, m.Beamers = nil, map[Place]Grains{}, map[Place]Place{}
	anchors := map[string]string{"": "", homeAnchor: homeAnchor}
	for i, floor := range old.Floors {
		if corner, kept := to(Place{i, floor.X, floor.Y}); kept {
			floor.X, floor.Y = corner.X, corner.Y
			m.Floors, anchors[floorAnchor(i)] = append(m.Floors, floor), floorAnchor(corner.Floor)
		}
	}
	for p, pile := range old.Corn {
		if moved, kept := to(p); kept {
			m.Corn[moved] = pile
			for i, count := range pile {
				if count > 0 {
					anchors[cornAnchor(p, i+1)] = cornAnchor(moved, i+1)
				}
			}
		}
	}
	for p, partner := range old.Beamers {
		one, kept := to(p)
		if other, both := to(partner); kept && both {
			m.Beamers[one], anchors[beamerAnchor(p, partner)] = other, beamerAnchor(one, other)
		}
	}
	var kept bool
	if m.Home, kept = to(m.Home); !kept {
		m.Home = Place{Floor: -1}
	}
	for i, comment := range m.Comments {
		if m.Comments[i].anchor, kept = anchors[comment.anchor]; !kept {
			m.Comments[i].anchor = endAnchor
		}
	}
}
