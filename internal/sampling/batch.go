// Package sampling says which images the audits speak for: the batches in which images joined
// the project, and the chance with which each audit was drawn. It is plain data, with no SQL or clock.
package sampling

import (
	"slices"
	"sort"
	"time"

	"labeler/internal/question"
)

const (
	// minLabelled is how many labelled images make a batch one that people have worked on.
	// Until then there is no claim that new images could make untrue.
	minLabelled = 10
	// Fewer images than minDelivery at once are a trickle, which gathers in one batch until that has trickleBatch.
	minDelivery  = 50
	trickleBatch = 200
)

// Batch is the images that joined the project together: those from First up to the next batch's First.
type Batch struct {
	First question.ImageID `json:"first"`
	// Added is zero if it is not known.
	Added time.Time `json:"added,omitzero"`
}

// Batches divides a project's images. The zero value has them all in one batch.
type Batches struct {
	// Later lists the batches after the first, which starts at image 1.
	Later []Batch `json:"later,omitempty"`
	// Seen is the last image that has been given a batch.
	Seen question.ImageID `json:"seen"`
	// Complete says that the folder had been read to its end at Seen, so that further images are new ones.
	Complete bool `json:"complete"`
}

// Len returns the number of batches.
func (b Batches) Len() int { return 1 + len(b.Later) }

// At returns a batch by its index.
func (b Batches) At(index int) Batch {
	if index == 0 {
		return Batch{First: 1}
	}
	return b.Later[index-1]
}

// Of returns the index of an image's batch.
func (b Batches) Of(id question.ImageID) int {
	return sort.Search(len(b.Later), func(i int) bool { return b.Later[i].First > id })
}

// Size returns how many images a batch has had, those that are gone included.
func (b Batches) Size(index int) int {
	if index < len(b.Later) {
		return int(b.Later[index].First - b.At(index).First)
	}
	return int(b.Seen + 1 - b.At(index).First)
}

// Folder is how far the image folder has been read.
type Folder struct {
	// Last is the highest image id, and Unread counts the files that have none yet.
	Last   question.ImageID
	Unread int
	// Busy says that more images may be on their way.
	Busy bool
}

// Extend gives the images beyond Seen a batch. Labelled counts the labelled images from one id to another.
func (b Batches) Extend(folder Folder, labelled func(first, last question.ImageID) int, now time.Time) Batches {
	if folder.Last > b.Seen {
		last := len(b.Later)
		trickles := last > 0 && b.Size(last) < trickleBatch && int(folder.Last-b.Seen)+folder.Unread < minDelivery
		if b.Complete && !trickles && labelled(b.At(last).First, b.Seen) >= minLabelled {
			b.Later = append(slices.Clip(b.Later), Batch{First: b.Seen + 1, Added: now})
		}
		b.Seen = folder.Last
		b.Complete = false
	}
	b.Complete = b.Complete || !folder.Busy && folder.Unread == 0
	return b
}
