package landmark

import (
	"context"
	"image"
	"iter"

	"labeler/internal/encoder"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

const (
	// Context is how many frames on each side of one have a say in its points.
	Context = 6
	// window is how many frames are decided at a time.
	window = 64
	// The animal is looked for afresh when its score falls below this share of what is usual for the film.
	lostBelow = 0.6
	// After a search that finds nothing better, the next waits twice as many frames, up to longestWait.
	longestWait = 16
	// Every checkEvery frames a look that does not convince is compared with the animal facing the other way.
	checkEvery = 12
)

// FrameSize returns the size at which Track needs the frames of a film.
func (m *Model) FrameSize(full image.Point) image.Point {
	return detailed(full, max(m.detail(), 1.5*diagonal(wholeGrid(full))*encoder.PatchSize))
}

// Track yields the guesses for each of a run of consecutive frames, in pixels of the film's full size.
// A nil frame gets none. It uses one core, and its memory does not grow with the run.
func (m *Model) Track(ctx context.Context, enc *encoder.Model, full image.Point, frames iter.Seq2[*image.NRGBA, error]) iter.Seq2[[]question.Guess, error] {
	return func(yield func([]question.Guess, error) bool) {
		if err := m.checkEncoder(enc); err != nil {
			yield(nil, err)
			return
		}
		t := newTracker(m, enc, full)
		for frame, err := range frames {
			if err == nil && frame != nil {
				err = t.add(ctx, frame)
			}
			switch {
			case err != nil:
				yield(nil, err)
				return
			case frame == nil:
				if !t.emit(0, yield) || !yield(nil, nil) {
					return
				}
				t = newTracker(m, enc, full)
			case t.pending == window+Context && !t.emit(Context, yield):
				return
			}
		}
		t.emit(0, yield)
	}
}

// tracker follows every question through an unbroken run of frames.
type tracker struct {
	encoder   *encoder.Model
	size      image.Point
	followers []*follower
	matcher   *matcher
	// pending counts the latest frames, whose guesses have not been given.
	pending int
}

func newTracker(m *Model, enc *encoder.Model, size image.Point) *tracker {
	t := &tracker{encoder: enc, size: size, matcher: newMatcher()}
	for _, p := range m.predictors {
		t.followers = append(t.followers, &follower{predictor: p, usual: 1})
	}
	return t
}

func (t *tracker) add(ctx context.Context, frame *image.NRGBA) error {
	var whole *sight
	for _, f := range t.followers {
		s := search{f.predictor, t.encoder, scene{frame, t.size}}
		l, found := f.follow(s)
		if !found {
			if whole == nil {
				var err error
				if whole, err = seeWhole(ctx, t.encoder, imagefile.FromPixels(frame), t.size); err != nil {
					return err
				}
			}
			l = f.recover(s, whole, l)
		}
		f.keep(l)
	}
	t.pending++
	return ctx.Err()
}

// emit gives the guesses for the pending frames, but for the last few.
func (t *tracker) emit(hold int, yield func([]question.Guess, error) bool) bool {
	guesses := make([][]question.Guess, t.pending-hold)
	for _, f := range t.followers {
		looks := alongTime(f.looks)[len(f.looks)-t.pending:]
		for i := range guesses {
			guesses[i] = append(guesses[i], f.predictor.guess(t.matcher, looks[i]))
		}
		f.looks = append([]look(nil), f.looks[max(0, len(f.looks)-hold-Context):]...)
	}
	t.pending = hold
	for _, g := range guesses {
		if !yield(g, nil) {
			return false
		}
	}
	return true
}

// follower keeps a crop on the animal from one frame to the next.
type follower struct {
	predictor *predictor
	looks     []look
	// usual is a running mean of the scores of frames in which the animal was not lost.
	usual float64
	// wait is the frames until another search is allowed, and waited how many that was last time.
	wait, waited int
	unchecked    int
}

// follow looks where the animal was. If that will not do, the whole frame must be searched.
func (f *follower) follow(s search) (l look, found bool) {
	if s.Framing == nil || len(f.looks) == 0 {
		return look{}, false
	}
	last := f.looks[len(f.looks)-1]
	l = s.through(s.Framing.over(last.pose, last.size))
	if next := s.Framing.over(l.pose, l.size); f.wait == 0 && s.Framing.apart(l.view, next) > 3*settled {
		l = s.through(next)
	}
	if f.unchecked++; f.unchecked >= checkEvery && l.score < convincing {
		f.unchecked = 0
		if other := s.through(s.reversed(l.view)); s.beats(other, l) {
			l = s.converge(other)
		}
	}
	if l.score >= lostBelow*f.usual {
		f.wait = 0
		f.waited = 0
		return l, true
	}
	f.wait--
	return l, f.wait >= 0
}

func (f *follower) recover(s search, whole *sight, followed look) look {
	found := s.find(whole)
	f.waited = min(2*f.waited+1, longestWait)
	f.wait = f.waited
	if followed.beliefs == nil || s.beats(found, followed) {
		return found
	}
	return followed
}

func (f *follower) keep(l look) {
	f.looks = append(f.looks, l)
	// The mean has a floor, so that an empty scene never becomes what is usual.
	f.usual = max(0.5, f.usual+(min(l.score, 1)-f.usual)/30)
}
