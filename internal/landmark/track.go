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
)

// FrameSize returns the size at which Track needs the frames of a film.
func (m *Model) FrameSize(full image.Point) image.Point {
	return detailed(full, max(m.detail(), 1.5*diagonal(wholeGrid(full))*encoder.PatchSize))
}

// Track yields the guesses for each of a run of consecutive frames, in pixels of the film's full size.
// A nil frame gets none. It uses one core, and its memory does not grow with the run.
func (m *Model) Track(ctx context.Context, enc *encoder.Model, full image.Point, frames iter.Seq2[*image.NRGBA, error]) iter.Seq2[[]question.Guess, error] {
	return func(yield func([]question.Guess, error) bool) {
		if m.Empty() {
			for _, err := range frames {
				if !yield(nil, err) {
					break
				}
			}
			return
		}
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
