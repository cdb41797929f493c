// Package games is the list of games. Each has its referee in a package beneath this one.
package games

import (
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/games/hamster"
	"github.com/podium/podium/judge/internal/games/hashi"
	"github.com/podium/podium/judge/internal/games/icpc"
	"github.com/podium/podium/judge/internal/games/sokoslide"
)

// All has every game, by the name that contests.yaml uses.
var All = game.List{
	"sokoslide": sokoslide.New,
	"hashi":     hashi.New,
	"hamster":   hamster.New,
	"package":   icpc.New,
}
