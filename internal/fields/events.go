package fields

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"labeler/internal/question"
)

// Events groups items into visits. They are numbered from 1, by camera and then by time, so the numbers
// change as images join. It never changes.
type Events struct {
	// of is by id - 1. The items of event e are items[starts[e-1]:starts[e]].
	of     []int32
	items  []question.ImageID
	starts []int32
}

// recording is a source: a photo, or a video from its start to its last part. Its times are Unix milliseconds.
type recording struct {
	id         question.ImageID
	camera     int32
	sequence   int32
	start, end int64
	timed      bool
	path       string
	parts      []question.ImageID
}

// Events groups a project's items, which come in the order of their ids. An event lasts while no pause between a camera's
// files is longer than the gap. The parts of a file are never split up, and a photo with no time and no parts is in no event.
func (s *Set) Events(items iter.Seq[question.Image]) *Events {
	e := &Events{starts: []int32{0}}
	var offered []bool
	recordings := s.recordings(func(yield func(question.Image) bool) {
		for item := range items {
			offered = append(offered, !item.Missing)
			if !yield(item) {
				return
			}
		}
	})
	e.of = make([]int32, len(offered))
	gap := s.settings.Gap().Milliseconds()
	var end int64
	for i, r := range recordings {
		if i == 0 || !r.timed || !recordings[i-1].timed || r.camera != recordings[i-1].camera || r.start-end > gap {
			e.starts = append(e.starts, int32(len(e.items)))
			end = r.end
		}
		end = max(end, r.end)
		for _, id := range append([]question.ImageID{r.id}, r.parts...) {
			e.of[id-1] = int32(e.Len())
			if offered[id-1] {
				e.items = append(e.items, id)
			}
		}
		e.starts[e.Len()] = int32(len(e.items))
	}
	return e
}

// recordings returns those that can be in an event, by camera and then by time.
func (s *Set) recordings(items iter.Seq[question.Image]) []recording {
	var recordings []recording
	cameras := map[string]int32{}
	for item := range items {
		at := item.CapturedAt.UnixMilli()
		if item.Source != item.ID {
			i, _ := slices.BinarySearchFunc(recordings, item.Source, func(r recording, id question.ImageID) int { return cmp.Compare(r.id, id) })
			recordings[i].parts = append(recordings[i].parts, item.ID)
			recordings[i].end = max(recordings[i].end, at)
			continue
		}
		camera := s.Camera(item)
		if _, known := cameras[camera]; !known {
			cameras[camera] = int32(len(cameras))
		}
		recordings = append(recordings, recording{
			id: item.ID, camera: cameras[camera], sequence: int32(item.Sequence), start: at, end: at, timed: !item.CapturedAt.IsZero(), path: item.Path,
		})
	}
	recordings = slices.DeleteFunc(recordings, func(r recording) bool { return !r.timed && len(r.parts) == 0 })
	ranks := make([]int, len(cameras))
	for rank, name := range slices.Sorted(maps.Keys(cameras)) {
		ranks[cameras[name]] = rank
	}
	slices.SortFunc(recordings, func(a, b recording) int {
		if order := cmp.Or(ranks[a.camera]-ranks[b.camera], cmp.Compare(a.start, b.start), int(a.sequence-b.sequence)); order != 0 {
			return order
		}
		return cmp.Compare(a.path, b.path)
	})
	return recordings
}

// Len returns the number of events.
func (e *Events) Len() int { return len(e.starts) - 1 }

// Of returns an item's event, or 0 if it is in none.
func (e *Events) Of(id question.ImageID) int {
	if id < 1 || int(id) > len(e.of) {
		return 0
	}
	return int(e.of[id-1])
}

// Items lists the items on offer of an event, in the order of capture. The caller must not change the list.
func (e *Events) Items(event int) []question.ImageID {
	if event < 1 || event > e.Len() {
		return nil
	}
	return slices.Clip(e.items[e.starts[event-1]:e.starts[event]])
}
