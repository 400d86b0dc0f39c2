package landmark

import (
	"image"

	"labeler/internal/encoder"
)

const (
	// The animal is looked for afresh when its score falls below this share of what is usual for the film.
	lostBelow = 0.5
	// After a search that finds nothing better, the next waits twice as many frames, up to longestWait.
	longestWait = 32
	// Every checkEvery frames a look that does not convince is compared with the animal facing the other way.
	checkEvery = 12
	// Something has moved if a pixel of a small copy of the frame changes by so many grey levels.
	movedLevels = 24
)

// follower keeps a crop on the animal from one frame to the next.
type follower struct {
	predictor *predictor
	looks     []look
	// usual is a running mean of the scores of frames in which the animal was not lost.
	usual float64
	// wait is the frames until another search is allowed, and waited how many that was last time.
	wait, waited int
	unchecked    int
	// small is the last frame in which the animal was lost, and still says that nothing moved in it.
	small greyImage
	still bool
}

// follow looks where the animal was. If that will not do, the whole frame must be searched.
func (f *follower) follow(s search) (l look, found bool) {
	if s.Framing == nil || len(f.looks) == 0 {
		return look{}, false
	}
	last := f.looks[len(f.looks)-1]
	l = s.through(s.Framing.next(last))
	if next := s.Framing.next(l); f.wait == 0 && s.Framing.apart(l.view, next) > 3*settled {
		l = s.through(next)
	}
	if f.unchecked++; f.unchecked >= checkEvery && s.merit(l) < convincing {
		f.unchecked = 0
		if other := s.bestOf(s.reversals(l.view)); s.beats(other, l) {
			l = s.converge(other)
		}
	}
	if l.score >= lostBelow*f.usual {
		f.wait = 0
		f.waited = 0
		f.small = greyImage{}
		return l, true
	}
	if f.stirred(s.scene) {
		f.wait = 0
		f.waited = 0
	}
	f.wait--
	return l, f.wait >= 0
}

func (f *follower) recover(s search, whole *sight, followed look) look {
	best := s.find(whole)
	if followed.beliefs != nil && !s.beats(best, followed) {
		best = followed
	}
	f.wait = 0
	if best.score < lostBelow*f.usual {
		f.waited = min(2*f.waited+1, longestWait)
		f.wait = f.waited
	}
	return best
}

func (f *follower) keep(l look) {
	f.looks = append(f.looks, l)
	// The mean has a floor, so that an empty scene never becomes what is usual.
	f.usual = max(0.5, f.usual+(min(l.score, 1)-f.usual)/30)
}

// stirred says that something has begun to move in a scene that was still. It may be the animal coming back.
func (f *follower) stirred(s scene) bool {
	grid := image.Pt(encoder.InputSize(s.size.X, s.size.Y, 24)).Div(encoder.PatchSize)
	small, moved := greyOf(s.render(wholeView(s.size, grid), grid)), false
	for i, before := range f.small.Levels {
		moved = moved || max(before, small.Levels[i])-min(before, small.Levels[i]) > movedLevels
	}
	wasStill := f.still
	f.still = !moved
	f.small = small
	return moved && wasStill
}
