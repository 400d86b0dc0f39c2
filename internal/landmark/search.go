package landmark

import (
	"math"
	"math/cmplx"

	"labeler/internal/encoder"
)

const (
	// A look that scores convincing ends the search.
	convincing = 0.85
	// A crop is laid again while it moves by more than settled, up to mostMoves times.
	settled   = 0.04
	mostMoves = 2
	// From above, an animal's mirror image is as good as itself, with left and right swapped. So it must do clearly better.
	mirrorHandicap = 0.8
)

// search looks for the animal in one scene.
type search struct {
	*predictor
	encoder *encoder.Model
	scene   scene
}

// find starts from the whole image. If what the finder saw does not convince, it tries the animal turned other ways.
func (s search) find(whole *sight) look {
	if s.Framing == nil {
		return s.Placer.look(whole)
	}
	rough := s.Finder.look(whole).pose
	first := s.Framing.over(rough, s.scene.size, false)
	best := s.converge(s.through(first))
	if s.merit(best) >= convincing {
		return best
	}
	usual := complex(s.Framing.Step*diagonal(s.scene.size)/first.step(), 0)
	if other := s.converge(s.bestOf(s.alternatives(first.turned(middle(s.Framing.Grid), usual)))); s.beats(other, best) {
		return other
	}
	return best
}

func (s search) through(v view) look { return s.Placer.look(s.scene.see(s.encoder, v, s.Framing.Grid)) }

// converge lays the crop over the points that it gave, and looks again.
func (s search) converge(l look) look {
	for range mostMoves {
		next := s.Framing.next(l)
		if s.Framing.apart(l.view, next) < settled {
			break
		}
		l = s.through(next)
	}
	return l
}

// alternatives returns the crop with the animal facing other ways.
func (s search) alternatives(v view) (views []view) {
	centre := middle(s.Framing.Grid)
	const turns = 6
	for i := range turns {
		views = append(views, v.turned(centre, cmplx.Rect(1, 2*math.Pi*float64(i)/turns)))
	}
	if s.Framing.Upright {
		level := view{across: complex(v.step(), 0), down: complex(0, v.step())}
		level.origin = v.toImage(centre) - level.toImage(centre)
		views = append(views, level, level.flipped(centre))
	}
	return views
}

func (s search) bestOf(views []view) look {
	best := s.through(views[0])
	for _, v := range views[1:] {
		if l := s.through(v); s.beats(l, best) {
			best = l
		}
	}
	return best
}

func (s search) beats(a, b look) bool { return s.merit(a) > s.merit(b) }

func (s search) merit(l look) float64 {
	if l.view.mirrored() && !s.Framing.Mirrors {
		return mirrorHandicap * l.score
	}
	return l.score
}

// reversals returns the crop with the animal facing the opposite way.
func (s search) reversals(v view) []view {
	flipped, turned := v.flipped(middle(s.Framing.Grid)), v.turned(middle(s.Framing.Grid), -1)
	switch {
	case s.Framing.Mirrors:
		return []view{flipped}
	case s.Framing.Upright:
		return []view{flipped, turned, flipped.turned(middle(s.Framing.Grid), -1)}
	}
	return []view{turned}
}
