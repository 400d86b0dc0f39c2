// Package split deals images to train, validation and test, so that those which belong together stay on one side.
//
// Each group's part follows from the seed and the group's own name. So it stays the same as other images and labels come and go.
package split

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math"

	"labeler/internal/question"
	"labeler/internal/unionfind"
)

// ErrTooFewGroups says that some part would be left empty.
var ErrTooFewGroups = errors.New("there are too few groups")

// Groups collects which images belong together.
type Groups struct {
	sets unionfind.Sets
}

// NewGroups starts with each of the images from 1 to last by itself.
func NewGroups(last question.ImageID) Groups { return Groups{unionfind.New(int(last) + 1)} }

// Join keeps two images on one side, with all that are kept with either. An image that came after the last is passed over.
func (g Groups) Join(a, b question.ImageID) {
	if int(max(a, b)) < len(g.sets) {
		g.sets.Join(int(a), int(b))
	}
}

// Of returns the oldest image of an image's group, which stands for it. An image that joins later thus moves no other.
func (g Groups) Of(id question.ImageID) question.ImageID {
	return question.ImageID(g.sets.First(int(id)))
}

// Deal is all that decides the parts.
type Deal struct {
	Groups
	Shares Shares
	Seed   uint64
	// Name names the group that an image stands for.
	Name func(question.ImageID) string
	// Tests are an imported test set. Their groups go to Test.
	Tests []question.ImageID
	// Labelled are the images of which each part with a share needs at least one.
	Labelled []question.ImageID
}

// Split gives every image its part.
type Split struct {
	deal Deal
	// placed holds the part of each group that has been asked for, or that does not follow its draw.
	placed map[question.ImageID]Part
	// Groups counts those with a labelled image, by part.
	Groups [3]int
}

// Split deals the groups. A part that the draws leave empty takes the group whose draw came nearest.
func (d Deal) Split() (*Split, error) {
	s := &Split{deal: d, placed: map[question.ImageID]Part{}}
	for _, id := range d.Tests {
		s.placed[d.Of(id)] = Test
	}
	var movable []question.ImageID
	counted := map[question.ImageID]bool{}
	for _, id := range d.Labelled {
		group := d.Of(id)
		if counted[group] {
			continue
		}
		if _, held := s.placed[group]; !held {
			movable = append(movable, group)
		}
		counted[group] = true
		s.Groups[s.Part(group)]++
	}
	for part := Train; part <= Test; part++ {
		if d.Shares[part] > 0 && s.Groups[part] == 0 && !s.fill(part, movable) {
			return s, ErrTooFewGroups
		}
	}
	return s, nil
}

func (s *Split) fill(empty Part, movable []question.ImageID) bool {
	var nearest question.ImageID
	least := math.Inf(1)
	for _, group := range movable {
		if distance := math.Abs(s.deal.draw(group) - s.deal.Shares.middle(empty)); distance < least && s.Groups[s.Part(group)] > 1 {
			nearest = group
			least = distance
		}
	}
	if nearest == 0 {
		return false
	}
	s.Groups[s.Part(nearest)]--
	s.Groups[empty]++
	s.placed[nearest] = empty
	return true
}

// Part returns an image's part. It is not safe for concurrent use.
func (s *Split) Part(id question.ImageID) Part {
	group := s.deal.Of(id)
	part, known := s.placed[group]
	if !known {
		part = s.deal.Shares.of(s.deal.draw(group))
		s.placed[group] = part
	}
	return part
}

// draw is uniform in [0, 1). People publish their seeds, so it must stay the same from release to release.
func (d Deal) draw(group question.ImageID) float64 {
	sum := sha256.Sum256(binary.BigEndian.AppendUint64([]byte(d.Name(group)), d.Seed))
	return float64(binary.BigEndian.Uint64(sum[:])>>11) / (1 << 53)
}
