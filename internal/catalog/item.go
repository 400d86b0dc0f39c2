package catalog

import (
	"image"
	"iter"
	"time"

	"labeler/internal/db"
	"labeler/internal/features"
	"labeler/internal/question"
)

// standing says whether an item is on offer.
type standing uint8

const (
	withdrawn standing = iota // not asked about
	lost                      // no file holds it
	offered
)

// item is what is known of a source, which is all that a file holds, or of a part of one.
type item struct {
	// hash is the key of its features: for a source, the hash of the first file that held it the way up that it is.
	hash          features.Hash
	draw          float64
	width, height int32
	row           int32
	// part is its place in the index's parts, or none for a source.
	part     int32
	standing standing

	// The rest is for sources.
	present, isVideo, hasClip, isStack bool
	orientation                        uint8
	sequence                           uint8
	// file holds it, or was the last to.
	file       int32
	capturedAt int64
	picture    features.Hash
	// samePicture is the next older source that had the same picture.
	samePicture int32
	// camera is its place in the index's cameras.
	camera int32
}

// keyOf returns the hash of a part of the source with the given hash.
func keyOf(source features.Hash, part question.Part) features.Hash {
	if part.Suffix() == "" {
		return source
	}
	return features.HashOf(append(source[:], part.Suffix()...))
}

func (x *index) has(id question.ImageID) bool { return id >= 1 && int(id) <= len(x.images) }

func (x *index) item(id int32) *item { return &x.images[id-1] }

// partOf describes a source as the zero part of itself.
func (x *index) partOf(id int32) db.PartRow {
	if part := x.item(id).part; part != none {
		return x.parts[part]
	}
	return db.PartRow{Image: question.ImageID(id), Source: question.ImageID(id)}
}

func (x *index) sourceOf(id int32) *item {
	if part := x.item(id).part; part != none {
		id = int32(x.parts[part].Source)
	}
	return x.item(id)
}

// family yields a source and then its parts.
func (x *index) family(source int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		if !yield(source) {
			return
		}
		for _, id := range x.partsOf[source] {
			if !yield(id) {
				return
			}
		}
	}
}

func (x *index) describe(id question.ImageID) question.Image {
	img := x.item(int32(id))
	part := x.partOf(int32(id))
	source := x.item(int32(part.Source))
	out := question.Image{
		ID: id, Source: part.Source, Part: part.Part, Width: int(img.width), Height: int(img.height), Camera: x.cameras[source.camera],
		Sequence: int(source.sequence), Draw: img.draw, Missing: img.standing != offered, Withdrawn: img.standing == withdrawn,
	}
	if part.IsBox() {
		out.WholeSize = image.Pt(int(source.width), int(source.height))
		out.Detection = question.Detection{Category: part.Category, Confidence: part.Confidence}
	}
	if img.isStack {
		out.Kind = question.Page
	}
	if source.file != none {
		out.Path = x.pathOf(&x.files[source.file])
	}
	if source.capturedAt != 0 {
		out.CapturedAt = time.UnixMilli(source.capturedAt).UTC().Add(part.Time)
	}
	return out
}

// imageRow returns what the database holds for an item.
func (x *index) imageRow(id int32) db.ImageRow {
	img := x.item(id)
	return db.ImageRow{
		ID: question.ImageID(id), Hash: img.hash, Picture: img.picture, Alias: x.aliases[id], Width: int64(img.width), Height: int64(img.height),
		CapturedAt: img.capturedAt, Draw: img.draw, Orientation: int64(img.orientation), Sequence: int64(img.sequence),
		Camera: x.cameras[img.camera], Warning: x.warnings[id],
	}
}

// applyImage adds an item, or changes one.
func (x *index) applyImage(r *db.ImageRow) {
	id := int32(r.ID)
	if !x.has(r.ID) {
		x.images = append(x.images, item{file: none, row: none, part: none})
	}
	img := x.item(id)
	if img.hash != r.Hash {
		x.byHash.Put(features.Hash(r.Hash).Short(), id, x.hasHash(r.Hash))
		if img.row != none {
			x.outdated[id] = true
		}
	}
	if img.picture != r.Picture {
		img.samePicture, _ = x.byPicture.Put(features.Hash(r.Picture).Short(), id, x.hasPicture(r.Picture))
	}
	img.hash = r.Hash
	img.picture = r.Picture
	img.draw = r.Draw
	img.width = int32(r.Width)
	img.height = int32(r.Height)
	img.capturedAt = r.CapturedAt
	img.orientation = uint8(r.Orientation)
	img.sequence = uint8(r.Sequence)
	img.camera = x.cameraNumber(r.Camera)
	x.metadata.Camera = x.metadata.Camera || r.Camera != ""
	x.metadata.Time = x.metadata.Time || r.CapturedAt != 0
	x.metadata.Sequence = x.metadata.Sequence || r.Sequence != 0
	setUnlessZero(x.aliases, id, r.Alias)
	setUnlessZero(x.warnings, id, r.Warning)
}

func setUnlessZero[T comparable](values map[int32]T, id int32, value T) {
	var zero T
	if value == zero {
		delete(values, id)
	} else {
		values[id] = value
	}
}

func (x *index) cameraNumber(name string) int32 {
	number, known := x.byCamera[name]
	if !known {
		number = int32(len(x.cameras))
		x.cameras = append(x.cameras, name)
		x.byCamera[name] = number
	}
	return number
}

func (x *index) applyPart(r db.PartRow) {
	x.metadata.Detection = x.metadata.Detection || r.Category != ""
	img := x.item(int32(r.Image))
	if img.part != none {
		x.parts[img.part] = r
		return
	}
	source := int32(r.Source)
	img.part = int32(len(x.parts))
	x.parts = append(x.parts, r)
	x.partsOf[source] = append(x.partsOf[source], int32(r.Image))
	whole := x.item(source)
	whole.hasClip = whole.hasClip || r.Kind == question.Clip
	whole.isStack = whole.isStack || r.Kind == question.Page
	if r.Kind == question.Frame || r.Kind == question.Clip {
		whole.isVideo = true
		x.hasVideos = true
	}
}

// restand brings up to date the standing of a source and its parts, and the counts.
func (x *index) restand(source int32) {
	for id := range x.family(source) {
		img := x.item(id)
		x.count(img, -1)
		switch {
		case img.isVideo || !x.asks(x.partOf(id)) || !x.suitsVideoMode(x.partOf(id)):
			img.standing = withdrawn
		case x.item(source).present:
			img.standing = offered
		default:
			img.standing = lost
		}
		x.count(img, 1)
	}
}

func (x *index) count(img *item, change int) {
	switch img.standing {
	case withdrawn:
	case lost:
		x.lost += change
	case offered:
		x.offered += change
		if img.row != none {
			x.embedded += change
		}
	}
}
