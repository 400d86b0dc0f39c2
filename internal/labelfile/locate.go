package labelfile

import (
	"context"
	"iter"
	"maps"
	"slices"

	"labeler/internal/question"
)

// Folder is the image folder, as rows are matched to its items. A catalog is one.
type Folder interface {
	Location() string
	// Files lists each file with its source, which is 0 until Identify has read it.
	Files() iter.Seq[question.File]
	Identify(ctx context.Context, paths []string) error
	Image(id question.ImageID) (question.Image, bool)
	Parts(source question.ImageID) []question.Image
	FrameCount(ctx context.Context, source question.ImageID) (int, error)
	AddFrames(ctx context.Context, source question.ImageID, numbers ...int) ([]question.ImageID, error)
}

// Locate finds the items that the rows are about: those that they label, and those whose fields they give.
// It adds the rows that it cannot keep to Unfound or LeftOut.
func (f *File) Locate(ctx context.Context, folder Folder) (labels, fields []Placed, err error) {
	var paths []string
	for file := range folder.Files() {
		paths = append(paths, file.Path)
	}
	f.readFrameNames(paths)
	indices := f.match(folder.Location(), paths)
	if len(f.Unfound) > 0 && len(f.Unfound) == len(indices) {
		first := f.Unfound[0]
		return nil, nil, invalid("no row matches an image in %s; %s %d names %.200q: %s", folder.Location(), f.Unit, first.Line, first.Path, first.Reason)
	}
	sources := make(map[string]question.ImageID, len(indices))
	for _, index := range indices {
		if index >= 0 {
			sources[paths[index]] = 0
		}
	}
	if err := folder.Identify(ctx, slices.Collect(maps.Keys(sources))); err != nil {
		return nil, nil, err
	}
	for file := range folder.Files() {
		if _, ok := sources[file.Path]; ok {
			sources[file.Path] = file.Image
		}
	}
	err = f.addFrames(ctx, folder, func(row int) question.ImageID {
		if indices[row] < 0 {
			return 0
		}
		return sources[paths[indices[row]]]
	})
	if err != nil {
		return nil, nil, err
	}
	var last items // the rows of a film come together, and it has many parts
	itemsOf := func(index int) items {
		if source := sources[paths[index]]; source != last.whole.ID {
			last = itemsIn(folder, source)
		}
		return last
	}
	for i, index := range indices {
		if row := &f.Rows[i]; index >= 0 && row.Fields != nil {
			if id := row.described(itemsOf(index)); id != 0 {
				fields = append(fields, Placed{row, paths[index], id})
			}
		}
	}
	labels, err = f.place(indices, paths, itemsOf)
	return labels, fields, err
}

// items is what one file of the image folder holds.
type items struct {
	// whole is the photo or the video itself.
	whole question.Image
	// parts are what is labelled: the photo again, its boxes, or frames.
	parts []question.Image
}

func itemsIn(folder Folder, source question.ImageID) items {
	whole, readable := folder.Image(source)
	if !readable {
		return items{}
	}
	parts := append(folder.Parts(source), whole)
	return items{whole, slices.DeleteFunc(parts, func(part question.Image) bool { return part.Missing })}
}

// described returns what a row's fields are about: the frame or the box that it names, or else the whole file.
func (r *Row) described(in items) question.ImageID {
	if r.frame != nil || r.box != nil {
		if item, err := r.chooseItem(in); err == nil {
			return item.ID
		}
	}
	return in.whole.ID
}
