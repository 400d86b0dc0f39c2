package catalog

import (
	"labeler/internal/db"
	"labeler/internal/features"
	"labeler/internal/question"
)

// samePictureLimit bounds the search among sources with one picture, such as a broken camera's black frames.
const samePictureLimit = 64

// shot is a picture with the metadata that matters: files of one shot are copies, whatever else they say.
type shot struct {
	picture                 features.Hash
	orientation, capturedAt int64
	camera                  string
}

func shotOf(r db.ImageRow) shot { return shot{r.Picture, r.Orientation, r.CapturedAt, r.Camera} }

// match returns the source that file n holds, given what was seen in it, or 0 if that is new.
// Sources that are taken have been matched with other files just now.
func (x *index) match(n int32, seen db.ImageRow, taken map[int32]bool) int32 {
	if id := x.sourceWithHash(seen.Hash); id != 0 || seen.Picture == (features.Hash{}) {
		return id
	}
	// Its own source comes first, since format 1 told copies apart by their metadata.
	var candidates []int32
	own := x.files[n].image
	if own != 0 && x.item(own).picture == seen.Picture {
		candidates = append(candidates, own)
	}
	latest, _ := x.byPicture.Find(features.Hash(seen.Picture).Short(), x.hasPicture(seen.Picture))
	for id := latest; id != 0 && len(candidates) < samePictureLimit; id = x.item(id).samePicture {
		if x.item(id).picture == seen.Picture {
			candidates = append(candidates, id)
		}
	}
	for _, id := range candidates {
		if shotOf(x.imageRow(id)) == shotOf(seen) {
			return id
		}
	}
	for _, id := range candidates {
		if (id == own && !x.isTurned(id, seen)) || (!taken[id] && x.isFree(id, n)) {
			return id
		}
	}
	return 0
}

// isFree says that no file other than n is known to hold a source as it was.
func (x *index) isFree(id, n int32) bool {
	source := x.item(id)
	if !source.present {
		return true
	}
	for holder := source.file; holder == n || x.files[holder].stale; {
		if holder = x.files[holder].next; holder == source.file {
			return true
		}
	}
	return false
}

// isTurned says that a source was seen with another orientation than it had.
func (x *index) isTurned(id int32, seen db.ImageRow) bool {
	before := int64(x.item(id).orientation)
	return before != 0 && before != seen.Orientation
}

// revised returns a source's row as it should be now that file n holds it.
func (x *index) revised(id, n int32, seen db.ImageRow) db.ImageRow {
	before := x.imageRow(id)
	row := before
	if before.Picture == (features.Hash{}) || x.isFree(id, n) {
		row = seen
		row.ID = before.ID
		row.Draw = before.Draw
		row.Hash = before.Hash
		row.Alias = before.Alias
	}
	row.Redrawn = false
	switch {
	case seen.Redrawn && before.Picture == (features.Hash{}):
		row.Hash = features.HashOf(append(before.Hash[:], "redrawn"...))
		row.Alias = before.Hash
	case row.Orientation != before.Orientation && before.Orientation != 0:
		row.Hash = seen.Hash // it needs new features
		row.Alias = before.Hash
	case seen.Hash != before.Hash:
		row.Alias = seen.Hash
	}
	return row
}

// turnOf returns the turn that takes an item to the orientation of its source's new row.
func (x *index) turnOf(id int32, source db.ImageRow) question.Turn {
	return question.Turn{
		Image: question.ImageID(id), From: int(x.sourceOf(id).orientation), To: int(source.Orientation),
		Width: int(x.item(id).width), Height: int(x.item(id).height),
	}
}

// turnedPart returns a part as it lies in the picture of its source's new row.
func (x *index) turnedPart(id int32, source db.ImageRow) db.PartRow {
	part := x.partOf(id)
	if part.IsBox() && x.isTurned(int32(part.Source), source) {
		part.Box = x.turnOf(int32(part.Source), source).Box(part.Box)
	}
	return part
}
