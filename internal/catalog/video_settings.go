package catalog

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"labeler/internal/db"
	"labeler/internal/question"
)

// VideoMode says how short videos are asked about. Long ones are always sampled.
type VideoMode string

// The modes. Auto is Clips, but for a folder of only a few files.
const (
	AutoVideos VideoMode = "auto"
	Frames     VideoMode = "frames"
	Clips      VideoMode = "clips"
)

const (
	// clipSeconds is the longest clip, a little over what trail cameras record. Under Clips it is longClipSeconds.
	clipSeconds     = 65
	longClipSeconds = 300
	// fewestClips is the least number of files in which whole clips leave something to learn.
	fewestClips = 5

	videosDocument = "videos"
)

// videoSettings is what a project remembers.
type videoSettings struct {
	Mode VideoMode `json:"mode,omitempty"`
	// Guess is what Auto came to when the first video was read. It stays, so that new files withdraw nothing.
	Guess VideoMode `json:"guess,omitempty"`
}

// longestClip returns the seconds up to which a video is one item, or 0 if all are sampled.
func (s videoSettings) longestClip(questions question.Questions) float64 {
	switch {
	case s.Mode == Frames || slices.ContainsFunc(questions, func(q question.Question) bool { return q.Traits().HasPoints }):
		return 0
	case s.Mode == Clips:
		return longClipSeconds
	case s.Guess == Clips:
		return clipSeconds
	}
	return 0
}

// VideoMode returns the mode that was chosen, and whether short videos are now clips.
func (c *Catalog) VideoMode(ctx context.Context) (mode VideoMode, clips bool, err error) {
	settings, err := db.Document[videoSettings](ctx, c.db, videosDocument)
	return cmp.Or(settings.Mode, AutoVideos), c.isClip(0), err
}

// SetVideoMode stores the mode. The labels of items that it withdraws are kept.
func (c *Catalog) SetVideoMode(ctx context.Context, mode VideoMode) error {
	if mode != AutoVideos && mode != Frames && mode != Clips {
		return question.Invalidf("videos", "must be %s, %s or %s", AutoVideos, Frames, Clips)
	}
	_, err := db.ChangeDocument(ctx, c.db, videosDocument, func(s *videoSettings) error {
		s.Mode = mode
		return nil
	})
	return errors.Join(err, c.RefreshVideos(ctx))
}

func (c *Catalog) applyVideoMode(ctx context.Context) error {
	if mode := c.options.Items.Videos; mode != "" {
		return c.SetVideoMode(ctx, mode)
	}
	return c.RefreshVideos(ctx)
}

// guessVideoMode settles Auto before the first video is cut into items.
func (c *Catalog) guessVideoMode(ctx context.Context) error {
	settings, err := db.Document[videoSettings](ctx, c.db, videosDocument)
	if err == nil && settings.Guess == "" {
		guess := Clips
		if c.Progress().Files < fewestClips {
			guess = Frames
		}
		_, err = db.ChangeDocument(ctx, c.db, videosDocument, func(s *videoSettings) error {
			s.Guess = cmp.Or(s.Guess, guess)
			return nil
		})
	}
	return errors.Join(err, c.RefreshVideos(ctx))
}

// RefreshVideos takes in a change of the mode or of the questions: landmarks need frames.
func (c *Catalog) RefreshVideos(ctx context.Context) error {
	settings, errSettings := db.Document[videoSettings](ctx, c.db, videosDocument)
	questions, errQuestions := c.db.Questions(ctx)
	if err := errors.Join(errSettings, errQuestions); err != nil {
		return err
	}
	longest := settings.longestClip(questions)
	c.mu.RLock()
	same := c.index.longestClip == longest
	c.mu.RUnlock()
	if same {
		return nil
	}
	c.change(func(x *index) {
		x.longestClip = longest
		for source := range x.partsOf {
			if item := x.item(source); item.isVideo {
				x.restand(source)
				x.admit(item.file)
			}
		}
	})
	if c.films.serving.Load() && len(c.Videos()) > 0 {
		c.Rescan()
	}
	return nil
}

// isClip says whether a video whose last frame shows after so many seconds is one item.
func (c *Catalog) isClip(seconds float64) bool {
	if c.index == nil {
		return false
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	return seconds < c.index.longestClip
}

// suitsVideoMode says whether a part of a video is of the kind that is asked about. A frame that a person chose always is.
func (x *index) suitsVideoMode(part db.PartRow) bool {
	switch {
	case part.Kind == question.Clip:
		return x.longestClip > 0
	case part.Kind != question.Frame || part.IsBox() || part.Source == 0 || x.item(int32(part.Image)).draw == chosenDraw:
		return true
	}
	return x.longestClip == 0 || !x.item(int32(part.Source)).hasClip
}

// lacksParts says that a video has yet to be sampled, or to be made a clip.
func (x *index) lacksParts(source int32) bool {
	if item := x.item(source); !item.isVideo || item.hasClip && x.longestClip > 0 {
		return false
	}
	sampled := 0
	seconds := 0.0
	for _, id := range x.partsOf[source] {
		if part := x.partOf(id); part.Kind == question.Frame && x.item(id).draw != chosenDraw {
			sampled++
			seconds = max(seconds, part.Time.Seconds())
		}
	}
	return sampled <= 1 || seconds < x.longestClip
}
