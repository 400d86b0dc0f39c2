package predict

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"labeler/internal/catalog"
	"labeler/internal/fields"
	"labeler/internal/imagefile"
	"labeler/internal/labelfile"
	"labeler/internal/question"
)

const (
	// outlinedAtOnce keeps a bucket or a network drive busy.
	outlinedAtOnce = 16
	// Every shard reads the headers of all files, so shards give up on events beyond so many photos or videos.
	mostShardedPhotos = 20_000
	mostShardedVideos = 200
)

// survey is what must be known of the files before the first row. It covers all shards, so that each writes the same columns.
type survey struct {
	// files counts those of this shard, and photos and videos are those of all.
	files, photos int
	videos        []string
	// depth is the most folders that any file lies in.
	depth int
	// partial says that some headers were not read, so that events cannot be told.
	partial bool

	mu       sync.Mutex
	stacks   bool
	metadata fields.Metadata
	// outlines has the files that can be in an event.
	outlines []catalog.Outline
}

func (j *Job) survey(ctx context.Context) (*survey, error) {
	s := &survey{}
	var reading errgroup.Group
	reading.SetLimit(outlinedAtOnce)
	err := j.reader.Walk(ctx, func(entry imagefile.Entry) {
		if imagefile.KindOf(entry.Path) == imagefile.Video {
			s.videos = append(s.videos, entry.Path)
		} else {
			s.photos++
		}
		if j.wanted(entry.Path) {
			s.files++
		}
		s.depth = max(s.depth, strings.Count(entry.Path, "/"))
		tooMany := j.Shard != nil && (s.photos > mostShardedPhotos || len(s.videos) > mostShardedVideos)
		if tooMany || !j.reader.CanOutline(entry.Path) {
			s.partial = true
			if !catalog.IsTIFF(entry.Path) {
				return // any TIFF may be a stack, which needs the column frame
			}
		}
		reading.Go(func() error {
			// A file's fault is reported when it is predicted.
			if outline, err := j.reader.Outline(ctx, entry.Path); err == nil {
				s.add(outline)
			}
			return nil
		})
	})
	_ = reading.Wait() // none fails
	if err == nil && s.photos+len(s.videos) == 0 {
		err = fmt.Errorf("there are no images in %s", j.reader.Location())
	}
	return s, err
}

func (s *survey) add(outline catalog.Outline) {
	s.mu.Lock()
	defer s.mu.Unlock()
	timed := !outline.CapturedAt.IsZero()
	s.stacks = s.stacks || outline.Stack
	s.metadata.Camera = s.metadata.Camera || outline.Camera != ""
	s.metadata.Time = s.metadata.Time || timed
	s.metadata.Sequence = s.metadata.Sequence || outline.Sequence != 0
	if timed || outline.HasParts {
		s.outlines = append(s.outlines, outline)
	}
}

// chooseColumns lists the columns that an export of the same files would have, in its order.
func (j *Job) chooseColumns(s *survey, settings fields.Settings, tables []fields.Column) {
	if len(s.videos) > 0 || s.stacks {
		j.columns = labelfile.FrameColumns()
	}
	if j.reader.HasBoxes() {
		j.columns = append(j.columns, labelfile.BoxColumns()...)
	}
	categories, doubts := j.reader.Detections()
	s.metadata.Detection = categories
	set := fields.NewSet(settings, tables, s.metadata)
	switch {
	case !s.metadata.Time && len(s.videos) == 0:
	case s.partial:
		j.Notes.Addf("There is no column event: it takes the time of every file, which is not read of videos in a bucket, nor by the shards of a large folder.")
	default:
		events := s.events(set)
		j.columns = append(j.columns, labelfile.EventColumn(func(e *labelfile.Entry) int { return events[e.Path] }))
	}
	for _, field := range set.All() {
		j.columns = append(j.columns, labelfile.FieldColumn(set, field))
	}
	if doubts {
		j.columns = append(j.columns, labelfile.DetectionConfidenceColumn())
	}
}

// fieldSettings takes from the model what the options leave open. Its levels are those of another folder, so the user is told.
func (j *Job) fieldSettings(taught fields.Settings, depth int) fields.Settings {
	settings := j.Fields
	if settings.EventGap == 0 {
		settings.EventGap = taught.EventGap
	}
	switch levels := strings.Join(taught.Levels, "/"); {
	case len(settings.Levels) > 0 || levels == "":
	case depth < len(taught.Levels):
		j.Notes.Addf("The project's folder levels (%s) are left out, since these images do not lie so deep. Name theirs with --fields.", levels)
	default:
		settings.Levels = taught.Levels
		j.Notes.Addf("The folder levels are read as %s, as in the project. If these differ, name them with --fields.", levels)
	}
	return settings
}

// events returns the event of each path that is in one, numbered as a project of these files would.
func (s *survey) events(set *fields.Set) map[string]int {
	// Each file is an item, followed by one that stands for its last part.
	sourceOf := func(i int) question.ImageID { return question.ImageID(2*i + 1) }
	events := set.Events(func(yield func(question.Image) bool) {
		for i, outline := range s.outlines {
			item := outline.Image()
			item.ID = sourceOf(i)
			item.Source = item.ID
			last := item
			last.ID++
			last.CapturedAt = item.CapturedAt.Add(outline.Length)
			if !yield(item) || !yield(last) {
				return
			}
		}
	})
	byPath := make(map[string]int, len(s.outlines))
	for i, outline := range s.outlines {
		byPath[outline.Path] = events.Of(sourceOf(i))
	}
	return byPath
}
